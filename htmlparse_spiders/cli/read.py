"""`htmlparse read`."""

import argparse
import sys

from htmlparse_spiders.cli.parser import Commands, add_parser, read_options
from htmlparse_spiders.errors import UsageError
from htmlparse_spiders.support.garbage import collector_paused
from htmlparse_spiders.workers.launch import early_worker


def add_command(commands: Commands) -> None:
    parser = add_parser(commands, "read", "print one page or document as Markdown", run)
    parser.add_argument(
        "page",
        nargs="*",
        metavar="URL_OR_FILE",
        help="without it, or with -, the page is read from standard input",
    )
    parser.add_argument(
        "--base-url", metavar="URL", help="where a file or standard input came from, for its links"
    )
    parser.add_options()


def run(parsed: argparse.Namespace) -> int:
    name, *others = parsed.page or ["-"]
    if others:
        raise UsageError("name one page; `htmlparse crawl` reads many")
    if name == "-" and (not sys.stdin or (sys.stdin.isatty() and not parsed.page)):
        raise UsageError("name a URL or a file, or pipe a page in (see htmlparse read --help)")
    with early_worker(["markdown"]), collector_paused():
        options = read_options(parsed)
        from htmlparse_spiders.cli.read_spider import ReadSpider, page_named
        from htmlparse_spiders.cli.runner import run_crawl, set_up
        from htmlparse_spiders.cli.settings import scrapy_settings

        page = page_named(name, parsed.base_url)
        # Only scrapy-playwright needs Twisted's reactor.
        settings = scrapy_settings(options, TWISTED_REACTOR_ENABLED=options.renders)
        process, crawler = set_up(ReadSpider, settings, has_progress=False)
        return run_crawl(process, crawler, options.arguments | {"page": page})
