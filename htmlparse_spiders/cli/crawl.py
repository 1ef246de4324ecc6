"""`htmlparse crawl`."""

import argparse
import sys
from typing import TYPE_CHECKING, Any

from htmlparse_spiders.cli.options import (
    add_formats_option,
    add_input_options,
    add_output_options,
    add_parser,
    add_render_options,
    add_setting_options,
    input_arguments,
    scrapy_settings,
)
from htmlparse_spiders.errors import UsageError
from htmlparse_spiders.output.feed_options import feed
from htmlparse_spiders.support.garbage import collector_paused
from htmlparse_spiders.workers.launch import early_worker

if TYPE_CHECKING:
    from collections.abc import Callable

    from scrapy.crawler import Crawler
    from scrapy.settings import Settings

    from htmlparse_spiders.cli.options import Commands

    Watch = Callable[[Crawler], None]


def add_command(commands: "Commands") -> None:
    add_options(add_parser(commands, "crawl", "turn URLs, lists and saved pages into records", run))


def add_options(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    group = add_output_options(parser)
    add_formats_option(group)
    add = group.add_argument
    add(
        "--summary", dest="HTMLPARSE_SUMMARY", metavar="FILE", help="write the run's counts as JSON"
    )
    add(
        "--warc",
        dest="HTMLPARSE_WARC",
        metavar="FILE",
        help="also save every HTTP response in this WARC file",
    )
    add(
        "--resume",
        action="store_true",
        help="skip the inputs that already have a record in the .jsonl output",
    )
    add("--retry-failed", action="store_true", help="resume, and fetch the failures again")
    add(
        "--state",
        metavar="FILE",
        help="remember pages in this file, to tell what changed in the next run",
    )
    add(
        "--changed-only",
        action="store_true",
        help="with --state, leave out the pages that have not changed",
    )
    add(
        "--allow-removals",
        action="store_true",
        help="believe a run in which most of a site is gone",
    )
    add_setting_options(parser)
    add_render_options(parser)


def run(
    options: argparse.Namespace,
    spider: str = "spiders.pages.PagesSpider",
    watch: "Watch | None" = None,
    **more: Any,
) -> int:
    arguments = spider_arguments(options) | more
    with early_worker(options.formats), collector_paused():
        return run_spider(spider, output_settings(options), arguments, watch)


def spider_arguments(options: argparse.Namespace) -> dict[str, Any]:
    names = (
        "formats",
        "resume",
        "retry_failed",
        "state",
        "changed_only",
        "allow_removals",
        "render",
        "wait_for",
    )
    return input_arguments(options) | {name: getattr(options, name) for name in names}


def output_settings(options: argparse.Namespace) -> "Settings":
    """The command's settings, with its output as a feed."""
    settings, output = scrapy_settings(options), options.output
    exporters = settings.getwithbase("FEED_EXPORTERS")
    feeds = feed(output, exporters, overwrite=options.overwrite, keep=True)
    if "://" in output and not output.startswith("file:") and not options.overwrite:
        raise UsageError(f"{output} may already hold results; pass --overwrite to write there")
    settings["FEEDS"].update(feeds, priority="cmdline")
    return settings


def run_spider(
    spider: str, settings: "Settings", arguments: dict[str, Any], watch: "Watch | None" = None
) -> int:
    """`watch` is given the crawler before it starts."""
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.utils.misc import load_object

    from htmlparse_spiders.cli.runner import run_crawl

    settings.set("SPIDER_MODULES", [])  # the others' imports would only slow the start
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(load_object(f"htmlparse_spiders.{spider}"))
    records_on_screen = "stdout:" in settings["FEEDS"] and sys.stdout.isatty()
    if sys.stderr.isatty() and not records_on_screen:
        from htmlparse_spiders.cli.progress import show_progress

        show_progress(crawler)
    if watch:
        watch(crawler)
    return run_crawl(process, crawler, arguments)
