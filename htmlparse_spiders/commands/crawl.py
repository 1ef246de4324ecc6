"""`scrapy crawl`, with .gz outputs, one-line errors, and an exit status that tells the truth."""

import argparse
from typing import Any

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError

from htmlparse_spiders.cli.runner import run_crawl
from htmlparse_spiders.errors import RunError
from htmlparse_spiders.options import Options
from htmlparse_spiders.output.feed_options import feed
from htmlparse_spiders.workers.launch import early_worker


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        added, replaced = opts.output or [], opts.overwrite_output or []
        opts.output = opts.overwrite_output = None
        super().process_options(args, opts)
        assert self.settings is not None
        exporters = self.settings.getwithbase("FEED_EXPORTERS")
        feeds: dict[str, Any] = {}
        try:
            for output in (*added, *replaced):
                feeds |= feed(output, exporters, overwrite=output in replaced)
        except RunError as error:
            raise UsageError(str(error), print_help=False) from None
        if feeds:
            self.settings.set("FEEDS", feeds | self.settings.getdict("FEEDS"), priority="cmdline")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1 or not isinstance(self.crawler_process, AsyncCrawlerProcess):
            super().run(args, opts)
        else:
            crawler = self.crawler_process.create_crawler(args[0])
            with early_worker([opts.spargs.get("formats", Options.formats.default)]):
                self.exitcode = run_crawl(self.crawler_process, crawler, opts.spargs)
