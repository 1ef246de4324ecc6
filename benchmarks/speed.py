"""Speed beside the peers: python -m benchmarks.speed [cpu] [crawl] [growth] [degenerate] [start]"""

import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import monotonic, process_time

import pagesift

from benchmarks.corpora import load_corpora, scorer
from benchmarks.growth import print_growth
from benchmarks.loopback import serving
from benchmarks.parsel_fields import parsel_fields
from benchmarks.processes import HTMLPARSE, crawl, watch
from htmlparse_spiders import extract
from htmlparse_spiders.extraction.page.assembly import parse_page

_PAGES_A_TURN = 25


def print_cpu() -> None:
    def ours(formats: str) -> Callable[[str, str], object]:
        return lambda html, url: extract(html, url=url, formats=formats)

    runs = {
        "trafilatura": scorer().run_trafilatura,
        "parse": ours("parse"),
        "both formats": ours("parse,html_parser"),
        "html_parser": ours("html_parser"),
        "parsel": parsel_fields,
        "pagesift": lambda html, url: pagesift.convert(
            html, url=url or None, only_main_content=True
        ),
        "resiliparse": scorer().run_resiliparse,
        "bare tree": lambda html, _: parse_page(html),
    }
    print(f"\n| CPU ms a page | {' | '.join(runs)} | trafilatura ÷ parse | both ÷ parse |")
    print("|---" * (len(runs) + 3) + "|")

    def print_row(name: str, among: list[str]) -> None:
        spent = sum((by_corpus[corpus] for corpus in among), Counter[str]())
        count = sum(len(corpora[corpus]) for corpus in among)
        cells = [f"{1000 * spent[run] / count:.1f}" for run in runs]
        cells += [f"{spent[run] / spent['parse']:.2f}" for run in ("trafilatura", "both formats")]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    corpora, by_corpus = load_corpora(), {}
    for name, pages in corpora.items():
        spent = by_corpus[name] = Counter[str]()
        for run in runs.values():
            run(pages[0]["html"], pages[0]["url"])
        # In turns, so that a busy moment falls on all alike. The two runs that share our caches
        # swap places, so that neither always finds them filled.
        for turn, first in enumerate(range(0, len(pages), _PAGES_A_TURN)):
            for label in reversed(runs) if turn % 2 else runs:
                started = process_time()
                for page in pages[first : first + _PAGES_A_TURN]:
                    runs[label](page["html"], page["url"])
                spent[label] += process_time() - started
        print_row(name, [name])
    print_row("wcxb, news and snippets", ["wcxb", "news", "snippets"])
    print_row("all", list(corpora))


def print_crawl() -> None:
    corpora = load_corpora()
    pages = [page["html"] for name in ("wcxb", "news") for page in corpora[name]]
    spider = str(Path(__file__).with_name("trafilatura_spider.py"))
    with serving(pages) as sites:
        urls = sites.urls(len(pages))
        ours = crawl(urls, "-s", "METAREFRESH_ENABLED=0")  # the pages' targets are on the web
        command = [sys.executable, "-m", "scrapy", "runspider", spider, "-O", "out.jsonl"]
        theirs = watch([*command, "-L", "ERROR"], urls)
    print(f"\n| {len(urls):,} URLs | records | pages a second | peak MB, main | peak MB, all |")
    print("|---|---|---|---|---|")
    for name, run in (("htmlparse crawl", ours), ("Scrapy with trafilatura", theirs)):
        peaks = (max(s.main_mb for s in run.samples), max(s.all_mb for s in run.samples))
        figures = (sum(1 for _ in run.records()), len(urls) / run.seconds, *peaks)
        print(f"| {name} | {' | '.join(f'{figure:,.0f}' for figure in figures)} |")
    outcomes = Counter((record["error"] or {}).get("code", "ok") for record in ours.records())
    print(f"\n{theirs.seconds / ours.seconds:.1f} times the pages a second; {dict(outcomes)}")


def print_start() -> None:
    page = str(Path(__file__).parents[1] / "examples" / "pages" / "tide-tables.html")
    commands = {
        "htmlparse --help": (*HTMLPARSE, "--help"),
        "one saved page": (*HTMLPARSE, "crawl", page),
        "importing Scrapy, for scale": (sys.executable, "-c", "import scrapy.crawler"),
    }
    print("\n| from start to finish | seconds |\n|---|---|")
    for name, command in commands.items():
        times = []
        for _ in range(7):
            started = monotonic()
            subprocess.run(command, capture_output=True, check=True)
            times.append(monotonic() - started)
        print(f"| {name} | {median(times):.2f} |")


def print_degenerate_apart() -> None:
    """In a process of its own, so that its memory cap and peak are its own."""
    code = "from benchmarks.growth import print_degenerate; print_degenerate()"
    subprocess.run([sys.executable, "-c", code], check=True)


PARTS = {
    "degenerate": print_degenerate_apart,  # first: a child's peak memory starts from its parent's
    "cpu": print_cpu,
    "crawl": print_crawl,
    "growth": print_growth,
    "start": print_start,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
