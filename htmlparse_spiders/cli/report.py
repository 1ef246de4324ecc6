"""`htmlparse report`."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from htmlparse_spiders.cli.options import add_parser
from htmlparse_spiders.errors import RunError, UsageError

if TYPE_CHECKING:
    from htmlparse_spiders.cli.options import Commands


def add_command(commands: "Commands") -> None:
    parser = add_parser(commands, "report", "write one self-contained page about a crawl", run)
    parser.add_argument("records", type=Path, metavar="FILE", help=".jsonl or .json, also gzipped")
    parser.add_argument("-o", "--output", type=Path, help="default: out.report.html, for out.jsonl")


def run(options: argparse.Namespace) -> None:
    from htmlparse_spiders.output.files import write_atomically
    from htmlparse_spiders.report.page import report_page
    from htmlparse_spiders.report.tally import tally_file

    source = options.records
    tally = tally_file(source)
    output = options.output or Path(str(source).removesuffix(".gz")).with_suffix(".report.html")
    if output.resolve() == source.resolve():
        raise UsageError(f"{output} is both the input and the output")
    page = report_page(tally, source.name).encode(errors="replace")
    try:
        if str(output) == "-":
            sys.stdout.buffer.write(page)
        else:
            write_atomically(output, page)
            print(output)
    except OSError as error:
        raise RunError(f"cannot write {output}: {error.strerror}") from None
