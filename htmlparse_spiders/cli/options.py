"""Options that several commands share, and the Scrapy settings that they stand for."""

import argparse
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, Protocol

from htmlparse_spiders.errors import UsageError
from htmlparse_spiders.formats import DEFAULT_FORMATS, FORMATS, read_formats

if TYPE_CHECKING:
    from scrapy.settings import Settings

# Scrapy imports a component in order to learn that it is switched off.
_SLOW_TO_IMPORT = {
    "REMOTE_CONTROL_ENABLED": ("EXTENSIONS_BASE", "scrapy.extensions.remote_control.RemoteControl"),
    "TELNETCONSOLE_ENABLED": ("EXTENSIONS_BASE", "scrapy.extensions.telnet.TelnetConsole"),
    "COOKIES_ENABLED": (
        "DOWNLOADER_MIDDLEWARES_BASE",
        "scrapy.downloadermiddlewares.cookies.CookiesMiddleware",
    ),
}


class Parser(argparse.ArgumentParser):
    def __init__(self, **arguments: Any) -> None:
        # Abbreviations would break when options are added.
        super().__init__(allow_abbrev=False, **arguments)
        self.set_defaults(verbose=False, set=[], command=self.prog)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")

    def parse_options(self, arguments: Sequence[str]) -> argparse.Namespace:
        """Like `parse_args`, but inputs may come after options as well as before them."""
        options, rest = self.parse_known_args(arguments)
        takes_inputs = hasattr(options, "urls")
        if unknown := [word for word in rest if not takes_inputs or re.match("-.", word)]:
            raise UsageError(f"unknown option {unknown[0]} (see {options.command} --help)")
        if rest:
            options.urls += rest
        return options


class _Once(argparse.Action):
    """For an option whose last value must not silently win."""

    def __call__(self, parser: Any, options: Any, value: Any, name: str | None = None) -> None:
        if getattr(options, self.dest) is not None:
            parser.error(f"{name} can be given only once")
        setattr(options, self.dest, value)


class Commands(Protocol):
    def add_parser(self, name: str, *, help: str, description: str) -> Parser: ...


class Group(Protocol):
    def add_argument(self, *names: str, **options: Any) -> argparse.Action: ...


def add_parser(commands: Commands, name: str, summary: str, run: Any = None) -> Parser:
    """`run` takes the parsed options, and gives the exit status or None."""
    parser = commands.add_parser(
        name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
    )
    parser.set_defaults(run=run)
    return parser


def add_input_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("inputs")
    add = group.add_argument
    add(
        "urls",
        nargs="*",
        metavar="INPUT",
        help="a URL; a list of URLs or of HTML (text, CSV, TSV, JSON, .xlsx, Parquet; - for "
        "standard input); a saved page; a WARC file; or a folder of pages or WARC files",
    )
    add("--sitemap", action="append", default=[], metavar="URL", help="crawl a sitemap's pages")
    add(
        "--feed",
        action="append",
        default=[],
        metavar="URL",
        help="crawl an RSS, Atom or JSON feed's pages",
    )
    add(
        "--since",
        metavar="WHEN",
        help="skip feed and sitemap entries older than this: 2026-01-31, 7d or 36h",
    )
    add("--url-column", metavar="NAME", help="the list's column that holds the URLs")
    add = parser.add_argument_group("sites").add_argument
    add(
        "--discover",
        action="store_true",
        help="treat each URL as a site, and crawl the pages in its feeds and sitemaps",
    )
    add("--follow", action="store_true", help="follow links within each URL's host and folder")
    patterns: dict[str, Any] = {
        "action": "append",
        "default": [],
        "type": _pattern,
        "metavar": "REGEX",
    }
    add("--include", **patterns, help="follow only URLs that match, in any folder of the host")
    add("--exclude", **patterns, help="do not follow URLs that match")
    add(
        "--max-depth",
        type=_at_least(0),
        metavar="N",
        help="go at most N links away from a start URL",
    )
    add(
        "--max-pages",
        type=_at_least(1),
        metavar="N",
        help="write at most N records for each start URL",
    )


def input_arguments(options: argparse.Namespace) -> dict[str, Any]:
    if not (options.urls or options.sitemap or options.feed):
        raise UsageError("name an input: a URL, a list file, a saved page or a folder")
    names: tuple[str, ...] = (
        "urls",
        "sitemap",
        "feed",
        "since",
        "url_column",
        "discover",
        "follow",
    )
    names += ("include", "exclude", "max_depth", "max_pages")
    return {name: getattr(options, name) for name in names}


def add_output_options(parser: argparse.ArgumentParser) -> Group:
    group = parser.add_argument_group("output")
    group.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="FILE",
        help="write the records here: .jsonl, .json, .csv or .xml, each with or without .gz, "
        "or .parquet (default: JSON Lines on standard output)",
    )
    group.add_argument(
        "--output-dir",
        dest="HTMLPARSE_OUTPUT_DIR",
        metavar="FOLDER",
        help="also write a file for each page and format in this folder",
    )
    group.add_argument(
        "--front-matter",
        dest="HTMLPARSE_FRONT_MATTER",
        action="store_true",
        default=None,
        help="start each Markdown file with its URL, title, author, dates and language, as YAML",
    )
    group.add_argument("--overwrite", action="store_true", help="replace the output if it exists")
    return group


def add_formats_option(group: Group) -> None:
    group.add_argument(
        "--formats",
        type=_formats,
        default=DEFAULT_FORMATS,
        metavar="LIST",
        help=f"a choice of {','.join(FORMATS)} (default: {','.join(DEFAULT_FORMATS)})",
    )


def add_setting_options(parser: argparse.ArgumentParser) -> None:
    """Each is stored under the name of its setting."""
    group = parser.add_argument_group("fetching and extraction")
    add = group.add_argument
    add(
        "--timeout",
        dest="DOWNLOAD_TIMEOUT",
        type=_seconds,
        metavar="SECONDS",
        help="time limit for one attempt at a URL, redirects included (default: 8)",
    )
    add(
        "--max-size",
        dest="DOWNLOAD_MAXSIZE",
        type=_size,
        metavar="SIZE",
        help="size limit for a page, in bytes or like 10MB (default: 3MiB)",
    )
    add(
        "--allow-network",
        dest="HTMLPARSE_ALLOW_NETWORKS",
        action="append",
        metavar="CIDR",
        help="allow a private address or network, such as 127.0.0.1 or 10.0.0.0/8",
    )
    add(
        "--proxy",
        dest="HTMLPARSE_PROXY",
        action=_Once,
        metavar="URL",
        help="send every request through this HTTP proxy",
    )
    add(
        "--rules",
        dest="HTMLPARSE_RULES",
        metavar="FILE",
        help="a TOML file of CSS or XPath selectors for each host",
    )
    add_scrapy_options(group)


def add_scrapy_options(group: Group) -> None:
    add = group.add_argument
    add(
        "-s",
        "--set",
        action="append",
        default=[],
        type=_setting,
        metavar="NAME=VALUE",
        help="set any Scrapy setting",
    )
    add("-v", "--verbose", action="store_true", help="show Scrapy's log")


def scrapy_settings(options: argparse.Namespace, **own: Any) -> "Settings":
    """The project's settings, then the command's `own`, then the user's."""
    from scrapy.settings import Settings

    settings = Settings()
    settings.setmodule("htmlparse_spiders.settings.project")
    settings.set("LOG_LEVEL", "INFO" if options.verbose else "ERROR")
    settings.setdict(own)
    given = {name: v for name, v in vars(options).items() if name.isupper() and v is not None}
    for name, value in (given | dict(options.set)).items():
        try:
            settings.set(name, value, priority="cmdline")
        except ValueError as error:
            raise UsageError(f"{name} takes a JSON object: {error}") from None
    has_files = settings["HTMLPARSE_OUTPUT_DIR"] and "markdown" in vars(options).get(
        "formats", FORMATS
    )
    if given.get("HTMLPARSE_FRONT_MATTER") and not has_files:
        raise UsageError("--front-matter needs --output-dir, and markdown among the --formats")
    for switch, (group, component) in _SLOW_TO_IMPORT.items():
        if not settings.getbool(switch):
            settings[group].pop(component, None)
    return settings


def add_render_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("rendering").add_argument
    add(
        "--render",
        choices=("never", "auto", "always"),
        default="never",
        help="run pages' scripts in Chromium; auto does so only for pages that are empty "
        "without them (default: never)",
    )
    add("--wait-for", metavar="CSS", help="wait until a rendered page has this element")


def _formats(text: str) -> tuple[str, ...]:
    try:
        return read_formats(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _pattern(text: str) -> str:
    try:
        return re.compile(text).pattern
    except (re.error, OverflowError) as error:
        raise argparse.ArgumentTypeError(f"{text!r} is not a regular expression: {error}") from None


def _at_least(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"expected a whole number from {least}, not {text!r}")
        return int(text)

    return read


def _seconds(text: str) -> float:
    if not re.fullmatch(r"\d*\.?\d+s?", text) or not float(text.rstrip("s")):
        raise argparse.ArgumentTypeError(f"expected a positive number of seconds, not {text!r}")
    return float(text.rstrip("s"))


def _size(text: str) -> int:
    found = re.fullmatch(r"(\d*\.?\d+)\s*(?:([kmg])i?)?b?", text.strip().lower())
    size = int(float(found[1]) * 1024 ** " kmg".index(found[2] or " ")) if found else 0
    if not size:
        raise argparse.ArgumentTypeError(f"expected a size such as 500KB or 10MB, not {text!r}")
    return size


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
    return name, value
