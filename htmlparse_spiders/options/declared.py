"""Every option and setting, in the order of `--help`."""

from typing import TYPE_CHECKING, Any

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.options import readers as read
from htmlparse_spiders.options.option import Group, Option, Switch, Values
from htmlparse_spiders.support.parts import Part

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

SERVER = Group(None, ("serve",), is_for_spider=False)
MCP = Group(None, ("mcp",), is_for_spider=False)
QUEUE_WORK = Group(None, ("queue work",), is_for_spider=False)
INPUTS = Group("inputs", ("crawl", "queue add"))
SITES = Group("sites", INPUTS.commands)
OUTPUT = Group("output", ("crawl", "export", "queue export"), is_for_spider=False)
MARKDOWN = Group("output", (*OUTPUT.commands, "read"), is_for_spider=False)
EXPORT = Group("output", ("export",), is_for_spider=False)
QUEUE_EXPORT = Group("output", ("queue export",), is_for_spider=False)
FORMATS = Group("output", INPUTS.commands)
CHUNKS = Group("output", ("crawl", "queue work", "serve"))
RUN = Group("output", ("crawl",))
FETCHING = Group(
    "fetching and extraction", ("crawl", "queue add", "queue work", "serve", "read", "mcp")
)
SCRAPY = Group(None, (*FETCHING.commands, "export"), is_for_spider=False)
RENDERING = Group("rendering", ("crawl", "queue work", "serve", "read", "mcp"))
_ADDON_PRIORITY = 15  # Scrapy's, which is slow to import


def _formats_help() -> str:
    """Late, since the formats are slow to import."""
    from htmlparse_spiders.formats import FORMATS

    return f"a choice of {','.join(FORMATS)}"


class Options(Values):
    host = Option(
        str,
        "127.0.0.1",
        group=SERVER,
        help="the address to listen on (default: 127.0.0.1, this machine only)",
    )
    port = Option(read.whole_from(0), 8000, group=SERVER, help="the port to listen on")
    trust_proxy = Option(
        read.networks,
        (),
        group=SERVER,
        metavar="CIDR",
        help="trust X-Forwarded-For from this reverse proxy, such as 127.0.0.1",
    )
    access_log = Option(
        read.text,
        group=SERVER,
        metavar="FILE",
        alone="-",
        help="write a line of JSON for each request, to this file or else to standard error",
    )
    allow_folder = Option(
        read.folders, (), group=MCP, metavar="FOLDER", help="let the agent read the files in here"
    )
    wait = Switch(QUEUE_WORK, "keep running, and wait for more inputs")

    urls = Option(
        read.texts,
        (),
        group=INPUTS,
        metavar="INPUT",
        help="a URL; a list of URLs or of HTML (text, CSV, TSV, JSON, .xlsx, Parquet; - for "
        "standard input); a saved page or document; a WARC file; or a folder of those",
    )
    sitemap = Option(read.texts, (), group=INPUTS, metavar="URL", help="crawl a sitemap's pages")
    feed = Option(
        read.texts, (), group=INPUTS, metavar="URL", help="crawl an RSS, Atom or JSON feed's pages"
    )
    since = Option(
        read.moment,
        group=INPUTS,
        metavar="WHEN",
        help="skip feed and sitemap entries older than this: 2026-01-31, 7d or 36h",
    )
    url_column = Option(
        read.text, group=INPUTS, metavar="NAME", help="the list's column that holds the URLs"
    )
    join_pages = Switch(INPUTS, "make one record of a story or thread of several pages")
    html_only = Switch(INPUTS, "read no PDF, Word, text, Markdown or MHTML files")

    discover = Switch(
        SITES, "treat each URL as a site, and crawl the pages in its feeds and sitemaps"
    )
    follow = Switch(SITES, "follow links within each URL's host and folder")
    include = Option(
        read.patterns,
        (),
        group=SITES,
        metavar="REGEX",
        help="crawl only links and feed or sitemap entries that match, in any folder of the host",
    )
    exclude = Option(
        read.patterns,
        (),
        group=SITES,
        metavar="REGEX",
        help="skip links and feed or sitemap entries that match",
    )
    max_depth = Option(
        read.whole_from(0),
        group=SITES,
        metavar="N",
        help="go at most N links away from a start URL",
    )
    max_pages = Option(
        read.whole_from(1),
        group=SITES,
        metavar="N",
        help="write at most N records for each start URL",
    )
    keep_noindex = Switch(SITES, "give found pages a record even if they are marked noindex")
    max_joined_pages = Option(read.whole_from(1), 1000, setting="HTMLPARSE_MAX_JOINED_PAGES")
    avoid_traps = Option(read.switch, True, setting="HTMLPARSE_AVOID_TRAPS")
    avoid_actions = Option(read.switch, True, setting="HTMLPARSE_AVOID_ACTIONS")

    output = Option(
        str,
        group=OUTPUT,
        letter="o",
        metavar="FILE",
        help="write the records here: .jsonl, .json, .csv or .xml, each with or without .gz, "
        "or .parquet (default: JSON Lines on standard output)",
    )
    output_dir = Option(
        read.text,
        group=OUTPUT,
        setting="HTMLPARSE_OUTPUT_DIR",
        metavar="FOLDER",
        help="also write a file for each page and format in this folder",
    )
    front_matter = Switch(
        MARKDOWN,
        "start each page's Markdown with its URL, title, author, dates and language, as YAML",
        setting="HTMLPARSE_FRONT_MATTER",
    )
    overwrite = Switch(OUTPUT, "replace the output if it exists")
    rows = Option(
        read.text,
        group=EXPORT,
        metavar="LIST",
        help="write a row for each item of this list: posts, chunks or fields.NAME",
    )
    partial = Switch(QUEUE_EXPORT, "export even if some inputs have no record yet")
    formats = Option(
        read.format_names, "parse,html_parser", group=FORMATS, metavar="LIST", help=_formats_help
    )
    chunk_size = Option(
        read.whole_from(20),
        2000,
        group=CHUNKS,
        setting="HTMLPARSE_CHUNK_SIZE",
        metavar="N",
        help="the most characters in one of the chunks",
    )
    summary = Option(
        read.text,
        group=RUN,
        setting="HTMLPARSE_SUMMARY",
        metavar="FILE",
        help="write the run's counts as JSON",
    )
    warc = Option(
        read.text,
        group=RUN,
        setting="HTMLPARSE_WARC",
        metavar="FILE",
        help="also save every HTTP response in this WARC file",
    )
    resume = Switch(RUN, "skip the inputs that already have a record in the .jsonl output")
    retry_failed = Switch(RUN, "resume, and fetch the failures again")
    state = Option(
        read.text,
        group=RUN,
        metavar="FILE",
        help="remember pages in this file, to tell what changed in the next run",
    )
    changed_only = Switch(RUN, "with --state, leave out the pages that have not changed")
    allow_removals = Switch(RUN, "believe a run in which most of a site is gone")

    timeout = Option(
        read.seconds,
        8,
        group=FETCHING,
        setting="DOWNLOAD_TIMEOUT",
        read_setting=read.positive,
        metavar="SECONDS",
        help="time limit for one attempt at a URL, redirects included",
    )
    max_size = Option(
        read.size,
        "3MiB",
        group=FETCHING,
        setting="DOWNLOAD_MAXSIZE",
        read_setting=read.whole_from(0),
        metavar="SIZE",
        help="size limit for a page, in bytes or like 10MB",
    )
    allow_network = Option(
        read.networks,
        (),
        group=FETCHING,
        setting="HTMLPARSE_ALLOW_NETWORKS",
        metavar="CIDR",
        help="allow a private address or network, such as 127.0.0.1 or 10.0.0.0/8",
    )
    proxy = Option(
        read.proxy_url,
        group=FETCHING,
        setting="HTMLPARSE_PROXY",
        is_given_once=True,
        secret=True,
        metavar="URL",
        help="send every request through this HTTP proxy",
    )
    header = Option(
        read.headers,
        (),
        group=FETCHING,
        setting="HTMLPARSE_HEADERS",
        secret=True,
        metavar="'NAME: VALUE'",
        help="send this header to the origins that you list, and no others; @FILE has one a line",
    )
    cookies = Option(
        read.text,
        group=FETCHING,
        setting="HTMLPARSE_COOKIES",
        is_given_once=True,
        metavar="FILE",
        help="log in with a browser's cookies.txt",
    )
    netrc = Option(
        read.text,
        group=FETCHING,
        setting="HTMLPARSE_NETRC",
        is_given_once=True,
        metavar="FILE",
        help="log in with the names and passwords in a netrc file",
    )
    login_origin = Option(
        read.origins,
        (),
        group=FETCHING,
        setting="HTMLPARSE_LOGIN_ORIGINS",
        metavar="URL",
        help="send your headers to this origin too, such as https://www.example.com",
    )
    rules = Option(
        read.text,
        group=FETCHING,
        setting="HTMLPARSE_RULES",
        metavar="FILE",
        help="a TOML file of CSS or XPath selectors for each host",
    )
    verify_certificates = Option(read.switch, True, setting="DOWNLOAD_VERIFY_CERTIFICATES")
    max_retry_after = Option(read.not_negative, 120, setting="HTMLPARSE_MAX_RETRY_AFTER")
    max_crawl_delay = Option(read.not_negative, 30, setting="HTMLPARSE_MAX_CRAWL_DELAY")
    # Only checked: the add-on leaves these as Scrapy or the project has them.
    requests = Option(read.whole_from(0), setting="CONCURRENT_REQUESTS")
    requests_per_host = Option(read.whole_from(1), setting="CONCURRENT_REQUESTS_PER_DOMAIN")
    delay = Option(read.not_negative, setting="DOWNLOAD_DELAY")
    retries = Option(read.whole_from(0), setting="RETRY_TIMES")
    obey_robots = Option(read.switch, setting="ROBOTSTXT_OBEY")

    content_loader = Option(read.class_path, setting="HTMLPARSE_CONTENT_LOADER")
    metadata_loader = Option(read.class_path, setting="HTMLPARSE_METADATA_LOADER")
    workers = Option(read.whole_from(0), 0, setting="HTMLPARSE_WORKERS")
    spare_workers = Option(read.whole_from(0), 0, setting="HTMLPARSE_SPARE_WORKERS")
    extraction_timeout = Option(read.positive, 30, setting="HTMLPARSE_EXTRACTION_TIMEOUT")
    worker_memory = Option(read.whole_from(1), 4 * 1024**3, setting="HTMLPARSE_WORKER_MEMORY")

    set = Option(
        read.assignments,
        (),
        group=SCRAPY,
        letter="s",
        secret=True,
        metavar="NAME=VALUE",
        help="set any Scrapy setting",
    )
    verbose = Switch(SCRAPY, "show Scrapy's log", letter="v")

    render = Option(
        read.one_of("never", "auto", "always"),
        "never",
        group=RENDERING,
        metavar="{never,auto,always}",
        alone="auto",
        help="run pages' scripts in Chromium; auto, or no value, does so only for pages that are "
        "empty without them",
    )
    wait_for = Option(
        read.selector,
        group=RENDERING,
        metavar="CSS",
        help="wait until a rendered page has this element",
    )
    browser = Option(read.text, setting="HTMLPARSE_BROWSER")
    render_timeout = Option(read.positive, 20, setting="HTMLPARSE_RENDER_TIMEOUT")
    render_maxsize = Option(read.whole_from(1), 30 * 1024**2, setting="HTMLPARSE_RENDER_MAXSIZE")
    render_pages = Option(read.whole_from(1), 4, setting="HTMLPARSE_RENDER_PAGES")

    queue_lease = Option(read.positive, 30, setting="HTMLPARSE_QUEUE_LEASE")
    max_calls = Option(read.whole_from(1), 256, setting="HTMLPARSE_MAX_CALLS")
    job_seconds = Option(read.positive, 24 * 3600, setting="HTMLPARSE_JOB_SECONDS")

    @property
    def arguments(self) -> dict[str, Any]:
        """Those that were given, and are the spider's."""
        return {name: value for name, value in self.given.items() if OPTIONS[name].is_argument}

    @property
    def has_inputs(self) -> bool:
        return bool(self.urls or self.sitemap or self.feed)

    @property
    def resumes(self) -> bool:
        return self.resume or self.retry_failed

    @property
    def renders(self) -> bool:
        return self.render != "never"

    def is_users(self, option: Option[Any]) -> bool:
        """Whether the user or the project has set it, even to its default."""
        priority = self.settings.getpriority(option.setting or "") if self.settings else None
        return option.name in self.given or (priority or 0) > _ADDON_PRIORITY

    def check_together(self) -> None:
        if self.wait_for and not self.renders:
            raise RunError("wait_for needs a browser: add --render auto, or --render always")
        if self.changed_only and not self.state:
            raise RunError("changed_only needs a state file (--state FILE)")
        if (self.max_pages or self.max_depth is not None) and not self.follow:
            raise RunError("max_depth and max_pages need follow (--follow)")


OPTIONS: dict[str, Option[Any]] = {
    name: each for name, each in vars(Options).items() if isinstance(each, Option)
}
RUN_OPTIONS = Part[Options]("options")


def options_of(crawler: "Crawler") -> Options:
    """Under another project's spider, the settings count, and the arguments are the defaults."""
    return RUN_OPTIONS.of(crawler) or Options({}, crawler.settings)
