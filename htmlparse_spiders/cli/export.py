"""`htmlparse export`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from htmlparse_spiders.cli.crawl import output_settings, run_spider
from htmlparse_spiders.cli.options import add_output_options, add_parser, add_scrapy_options

if TYPE_CHECKING:
    from htmlparse_spiders.cli.options import Commands


def add_command(commands: "Commands") -> None:
    parser = add_parser(commands, "export", "write a crawl's records in another format", run)
    parser.add_argument(
        "records",
        type=Path,
        metavar="FILE",
        help="a crawl's .jsonl or .json output, plain or gzipped",
    )
    add_scrapy_options(add_output_options(parser))


def run(options: argparse.Namespace) -> int:
    arguments = {"records": options.records}
    return run_spider("cli.export_spider.ExportSpider", output_settings(options), arguments)
