"""`htmlparse export`."""

import argparse
from pathlib import Path

from htmlparse_spiders.cli.parser import Commands, add_parser, read_options
from htmlparse_spiders.errors import UsageError


def add_command(commands: Commands) -> None:
    parser = add_parser(commands, "export", "write a crawl's records in another format", run)
    parser.add_argument(
        "records",
        type=Path,
        metavar="FILE",
        help="a crawl's .jsonl or .json output, plain or gzipped",
    )
    parser.add_options()


def run(parsed: argparse.Namespace) -> int:
    from htmlparse_spiders.cli.export_spider import ExportSpider
    from htmlparse_spiders.cli.runner import run_spider
    from htmlparse_spiders.cli.settings import output_settings
    from htmlparse_spiders.output.rows import Table

    options = read_options(parsed)
    if options.rows and options.output_dir:
        raise UsageError("--rows writes one table, so it cannot go with --output-dir")
    table = Table(options.rows) if options.rows else None
    return run_spider(ExportSpider, output_settings(options), records=parsed.records, table=table)
