"""`htmlparse crawl`."""

import argparse

from htmlparse_spiders.cli.parser import Commands, add_parser, read_options
from htmlparse_spiders.options import Options
from htmlparse_spiders.support.garbage import collector_paused
from htmlparse_spiders.workers.launch import early_worker


def add_command(commands: Commands) -> None:
    summary = "turn URLs, lists and saved pages into records"
    add_parser(commands, "crawl", summary, run).add_options()


def run(parsed: argparse.Namespace) -> int:
    with early_worker([parsed.formats or str(Options.formats.default)]), collector_paused():
        options = read_options(parsed)
        from htmlparse_spiders.cli.runner import run_spider
        from htmlparse_spiders.cli.settings import crawl_settings
        from htmlparse_spiders.spiders.pages import PagesSpider

        return run_spider(PagesSpider, crawl_settings(options), **options.arguments)
