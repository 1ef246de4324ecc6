"""`htmlparse report`."""

import argparse
import re
import sys
from collections.abc import Iterable
from contextlib import chdir
from pathlib import Path
from urllib.parse import quote

from htmlparse_spiders.cli.parser import Commands, add_parser
from htmlparse_spiders.errors import UsageError, failing_to
from htmlparse_spiders.output.standard_output import print_texts

# They would end the line, or act on a terminal.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def add_command(commands: Commands) -> None:
    summary = "write an HTML report on a crawl, or list its URLs by outcome"
    add = add_parser(commands, "report", summary, run).add_argument
    add(
        "records",
        type=Path,
        metavar="FILE",
        help="a crawl's .jsonl or .json output, plain or gzipped",
    )
    add(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="write here (default: out.report.html for out.jsonl)",
    )
    add(
        "--summary",
        type=Path,
        metavar="FILE",
        help="the crawl's --summary file, if `htmlparse crawl -o` did not write the output",
    )
    add(
        "--broken-links",
        action="store_true",
        help="instead of the report, print each broken link and a page that holds it, with a tab",
    )
    add(
        "--urls",
        action="append",
        metavar="OUTCOME",
        help="instead of the report, print the URLs with this outcome, such as failed, timeout, "
        "http_404, script_shell or changed; repeat the option, or use commas",
    )


def run(options: argparse.Namespace) -> None:
    from htmlparse_spiders.output.page_files import PageFiles
    from htmlparse_spiders.report.findings import Findings
    from htmlparse_spiders.report.page import Report
    from htmlparse_spiders.report.past_run import PastRun

    source = options.records
    if options.urls or options.broken_links:
        findings = Findings(source)
        outcomes = map(str.strip, ",".join(options.urls or ()).lower().split(","))
        rows = zip(findings.sources(outcomes)) if options.urls else findings.broken_links()
        if findings.skipped_lines:
            print(f"warning: unreadable lines left out: {findings.skipped_lines}", file=sys.stderr)
        _write(map(_line, rows), options.output or Path("-"), source)
        return
    past, records = PastRun(source, options.summary), source.absolute()
    if (folder := past.value("output_dir")) and past.folder.is_dir():
        with chdir(past.folder):  # a saved page's files are named by its full path
            findings = Findings(records, PageFiles(Path(folder)))
    else:
        findings = Findings(source)
    output = options.output or Path(str(source).removesuffix(".gz")).with_suffix(".report.html")
    _write([Report(findings, source, past).html()], output, source)


def _line(cells: Iterable[str]) -> str:
    return "\t".join(_CONTROLS.sub(lambda found: quote(found[0]), cell) for cell in cells) + "\n"


def _write(texts: Iterable[str], output: Path, source: Path) -> None:
    if output.resolve() == source.resolve():
        raise UsageError(f"{output} is both the input and the output")
    if str(output) == "-":
        print_texts(texts)
        return
    with failing_to(f"write {output}"):
        output.parent.mkdir(parents=True, exist_ok=True)
        with output.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(texts)
    print(output)
