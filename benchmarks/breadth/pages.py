"""Tiny, ordinary and very large pages through each way in, format and output."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks.breadth.costs import Bench, Cost, measure, program
from benchmarks.breadth.material import TINY, large_pages, ordinary_pages
from benchmarks.breadth.programs import NETWORK
from benchmarks.loopback import ALLOW, serving
from benchmarks.processes import HTMLPARSE
from htmlparse_spiders.formats import FORMATS

_NO_REFRESH = "-sMETAREFRESH_ENABLED=0"  # real pages' targets are on the web
_PROJECT = {"SCRAPY_SETTINGS_MODULE": "htmlparse_spiders.settings.project"}
_OUTPUTS = {
    "JSON Lines": "-o out.jsonl",
    "JSON Lines, gzipped": "-o out.jsonl.gz",
    "Standard output": "",
    "JSON": "-o out.json",
    "XML": "-o out.xml",
    "CSV": "-o out.csv",
    "Parquet": "-o out.parquet",
    "JSON Lines and `--output-dir`": "-o out.jsonl --output-dir pages",
    "JSON Lines and `--warc`": "-o out.jsonl --warc pages.warc.gz",
    "JSON Lines and `--state`": "-o out.jsonl --state state.db",
}


@dataclass(frozen=True)
class Job:
    """Pages that are both saved and served."""

    name: str
    count: int
    saved: Path
    urls: Path

    @property
    def all_done(self) -> str:
        return f": {self.count:,} ok"


Way = Callable[[Job, Path], Cost]
"""It does the job in a folder of its own."""


def ways(bench: Bench) -> None:
    with redis_server(bench.folder) as redis:
        rows = {
            "Yardstick: a Scrapy spider that only fetches": _fetching("fetch_only"),
            "`extract`, in a loop": _reading("extract"),
            "`extract_batch`": _reading("extract_batch"),
            "`htmlparse crawl`": partial(_command, "-o out.jsonl"),
            "`htmlparse crawl`, saved pages": _saved_pages,
            "`scrapy crawl pages`": _scrapy_crawl,
            "The add-on, in a spider of one's own": _fetching("add_on"),
            "`crawl()`": _fetching("crawl"),
            "The server's `/parse`, with its clients": partial(_server, "/parse"),
            "The server's `/extract`, for Markdown": partial(_server, "/extract"),
            "`htmlparse mcp`, with its client": _fetching("agent"),
            "The queue: `add`, `work` and `export`": partial(_queue, redis),
        }
        _table(bench, "Way in", rows, with_one_page=True)


def formats(bench: Bench) -> None:
    names = (*FORMATS, ",".join(FORMATS))
    rows = {
        "All" if "," in name else f"`{name}`": partial(_command, f"-o out.jsonl --formats {name}")
        for name in names
    }
    _table(bench, "Format", rows)


def outputs(bench: Bench) -> None:
    _table(bench, "Output", {name: partial(_command, text) for name, text in _OUTPUTS.items()})


def _table(bench: Bench, subject: str, rows: dict[str, Way], with_one_page: bool = False) -> None:
    def costs(way: Way) -> list[object]:
        found: list[object] = []
        for job in jobs:
            with bench.scratch() as folder:
                found.append(way(job, folder).saying(job.all_done))
        return found

    kinds = [
        *[("tiny page", [TINY], 1)] * with_one_page,
        ("tiny pages", [TINY], bench.count(300)),
        ("ordinary pages", ordinary_pages(100), bench.count(100)),
        ("pages of 1.5 MB", large_pages(), 2),
    ]
    with ExitStack() as stack:
        jobs = [stack.enter_context(_job(bench, *kind)) for kind in kinds]
        bench.head(subject, *(job.name for job in jobs))
        for name, way in rows.items():
            bench.row(name, partial(costs, way))


@contextmanager
def _job(bench: Bench, kind: str, pages: list[str], count: int) -> Iterator[Job]:
    with bench.scratch() as folder, serving(pages) as sites:
        for number, html in zip(range(count), cycle(pages)):
            (folder / f"{number}.html").write_text(html, encoding="utf-8", errors="replace")
        (folder / "urls.txt").write_text("\n".join(sites.urls(count)))
        yield Job(f"{count:,} {kind}", count, folder, folder / "urls.txt")


def _fetching(name: str) -> Way:
    return lambda job, folder: measure(folder, *program(name, job.urls))


def _reading(name: str) -> Way:
    return lambda job, folder: measure(folder, *program(name, job.saved))


def _command(options: str, job: Job, folder: Path) -> Cost:
    return measure(folder, *HTMLPARSE, "crawl", job.urls, *ALLOW, _NO_REFRESH, *options.split())


def _saved_pages(job: Job, folder: Path) -> Cost:
    return measure(folder, *HTMLPARSE, "crawl", job.saved, "-o", "out.jsonl")


def _scrapy_crawl(job: Job, folder: Path) -> Cost:
    command = sys.executable, "-m", "scrapy", "crawl", "pages", f"-aurls={job.urls}", "-Oout.jsonl"
    allow = f"-sHTMLPARSE_ALLOW_NETWORKS={NETWORK}"
    return measure(folder, *command, allow, _NO_REFRESH, **_PROJECT)


def _server(path: str, job: Job, folder: Path) -> Cost:
    home = {"HTMLPARSE_HOME": str(folder)}
    measure(folder, *HTMLPARSE, "keys", "create", "--org", "load", "--rate", 10**6, **home)
    key = (folder / "stdout").read_text().strip()
    return measure(folder, *program("server", job.saved, key, path), **home)


def _queue(redis: str, job: Job, folder: Path) -> Cost:
    def step(action: str, *options: object) -> Cost:
        return measure(folder, *HTMLPARSE, "queue", action, folder.name, "--redis", redis, *options)

    return step("add", job.urls) + step("work", *ALLOW, _NO_REFRESH) + step("export", "-oout.jsonl")


@contextmanager
def redis_server(folder: Path) -> Iterator[str]:
    """Gives its URL."""
    if not shutil.which("redis-server"):
        raise SystemExit("the queue's rows need redis-server")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
    command = "redis-server", "--bind", address[0], "--port", str(address[1]), "--appendonly", "yes"
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not _answers(address):
                time.sleep(0.05)
            yield "redis://{}:{}".format(*address)
        finally:
            server.kill()


def _answers(address: tuple[str, int]) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0
