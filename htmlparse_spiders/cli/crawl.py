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
        from htmlparse_spiders.cli.noting import command_note
        from htmlparse_spiders.cli.runner import run_crawl, set_up
        from htmlparse_spiders.cli.settings import crawl_settings
        from htmlparse_spiders.runs.run import run_of
        from htmlparse_spiders.spiders.pages import PagesSpider

        process, crawler = set_up(PagesSpider, crawl_settings(options))
        run_of(crawler).command = command_note(parsed)
        return run_crawl(process, crawler, options.arguments)
