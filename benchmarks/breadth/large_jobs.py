"""Long lists, large stores, files of many records, and rendering."""

import sqlite3
from contextlib import closing
from functools import cache, partial
from pathlib import Path

from benchmarks.breadth.costs import Bench, Cost, measure, program
from benchmarks.breadth.list_files import KINDS, rows_of, sitemap
from benchmarks.breadth.material import SHELL, TINY, ordinary_pages, write_records
from benchmarks.breadth.pages import redis_server
from benchmarks.loopback import ALLOW, Sites, serving
from benchmarks.processes import HTMLPARSE
from htmlparse_spiders.items.record import input_key

_COLUMNS = "Cost", "Yardstick", "Its cost", "CPU time, as a multiple"
_UNVISITED = Sites([f"https://news{n}.example" for n in range(20)])


def _beside(ours: Cost, name: str, yardstick: Cost) -> list[object]:
    return [ours, name, yardstick, f"{ours.cpu / yardstick.cpu:.1f}"]


def _bare(folder: Path, *files: object) -> Cost:
    return measure(folder, *program("read_bare", *files))


def lists(bench: Bench) -> None:
    count, folder = bench.count(100_000), bench.folder
    rows = rows_of(_UNVISITED.urls(count))

    def read(kind: str) -> list[object]:
        name, write = KINDS[kind]
        write(folder / name, rows)
        ours = measure(folder, *program("read_list", name)).saying(f": {count:,} ok")
        return _beside(ours, "Its usual library", _bare(folder, name))

    def enqueue() -> list[object]:
        name, write = KINDS["CSV"]
        write(folder / name, rows)
        with redis_server(folder) as redis:
            ours = measure(folder, *HTMLPARSE, "queue", "add", "q", name, "--redis", redis)
        reading = measure(folder, *program("read_list", name))
        return _beside(ours.saying(f"Added {count:,}"), "Our reading of it", reading)

    bench.head(f"Reading {count:,} rows", *_COLUMNS)
    for kind in KINDS:
        bench.row(kind, partial(read, kind))
    bench.row("CSV, into a queue", enqueue)


def _crawl(folder: Path, *options: object) -> Cost:
    return measure(folder, *HTMLPARSE, "crawl", *ALLOW, *options)


def resuming(bench: Bench) -> None:
    def resume(count: int, kind: str) -> list[object]:
        with bench.scratch() as folder, serving([TINY]) as sites:
            urls = sites.urls(count + 1)
            write_records(folder / "out.jsonl", urls[:-1], _pages(kind))
            (folder / "urls.txt").write_text("\n".join(urls))
            ours = _crawl(folder, "urls.txt", "-oout.jsonl", "--resume")
            ours.saying(f": 1 ok (skipped {count:,} resumed)")
            return _beside(ours, "`json.loads` of each line", _bare(folder, "out.jsonl"))

    bench.head("Resuming, with one URL left", *_COLUMNS)
    for count, kind in ((bench.count(1_000_000), "tiny"), (bench.count(10_000), "ordinary")):
        bench.row(f"{count:,} {kind} records", partial(resume, count, kind))


def state(bench: Bench) -> None:
    known, dated, fetched = bench.count(1_000_000), bench.count(100_000), bench.count(300)
    folder = bench.folder

    def crawl(name: str, unchanged: int = 0) -> Cost:
        cost = _crawl(folder, name, "--state", "state.db", "--changed-only")
        return cost.saying(f"skipped {unchanged:,} unchanged" if unchanged else " ok")

    def fetching() -> list[object]:
        return _beside(crawl("urls.txt", fetched), "The same, knowing only those", with_few)

    def sparing() -> list[object]:
        sitemap(folder / "map.xml", rows)
        reading = measure(folder, *program("read_list", "map.xml"))
        return _beside(crawl("map.xml", dated), "Our reading of the sitemap", reading)

    with serving([TINY]) as sites:
        rows = [{"url": url, "seen": "2026-03-01"} for url in sites.urls(dated)]
        sitemap(folder / "map.xml", rows[:1])
        crawl("map.xml")
        (folder / "urls.txt").write_text("\n".join(sites.urls(fetched, "?listed")))
        crawl("urls.txt")
        with_few = crawl("urls.txt", fetched)
        _add_pages(folder / "state.db", sites.urls(known - fetched)[1:])
        bench.head(f"A state file of {known:,} pages", *_COLUMNS)
        bench.row(f"Fetching {fetched:,} unchanged pages", fetching)
        bench.row(f"A sitemap of {dated:,} unchanged dates", sparing)


def _pages(kind: str) -> list[str]:
    return [TINY] if kind == "tiny" else ordinary_pages(50)


def _add_pages(path: Path, urls: list[str]) -> None:
    """Each is a copy of the state file's page that has a date, under another URL."""
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA cache_size = -500000")
        _, _, *rest = database.execute("SELECT * FROM pages WHERE entry_date").fetchone()
        rows = ((input_key(url, None, None), url, *rest) for url in urls)
        database.executemany(f"INSERT INTO pages VALUES (?, ?{', ?' * len(rest)})", rows)


def records(bench: Bench) -> None:
    counts = {"tiny": bench.count(20_000), "ordinary": bench.count(1000)}

    @cache
    def written(kind: str) -> Path:
        path = bench.folder / f"{kind}.jsonl"
        write_records(path, _UNVISITED.urls(counts[kind]), _pages(kind))
        return path

    def costs(command: str, *options: str) -> list[object]:
        found: list[object] = []
        for kind, count in counts.items():
            with bench.scratch() as folder:
                cost = measure(folder, *HTMLPARSE, command, written(kind), *options)
                if command == "export":
                    cost.saying(f": {count:,} ok")
                elif "--urls" in options:
                    assert (folder / "stdout").read_bytes().count(b"\n") == count
                else:
                    assert f"{count:,}" in (folder / "stdout").read_text()
                found.append(cost)
        return found

    bench.head("Stored records", *(f"{count:,} {kind} records" for kind, count in counts.items()))
    bench.row(
        "Yardstick: `json.loads` of each line",
        lambda: [_bare(bench.folder, written(kind)) for kind in counts],
    )
    bench.row("`report`", partial(costs, "report", "-o-"))
    bench.row("`report --urls`", partial(costs, "report", "--urls", "ok"))
    for ending in ("jsonl", "json", "csv", "xml", "parquet"):
        bench.row(f"`export` to .{ending}", partial(costs, "export", f"-oout.{ending}"))


def rendering(bench: Bench) -> None:
    def render(count: int, browser: str) -> list[object]:
        with bench.scratch() as folder, serving([SHELL]) as sites:
            (folder / "urls.txt").write_text("\n".join(sites.urls(count)))
            options = *ALLOW, "--render", "auto", f"-sHTMLPARSE_BROWSER={browser}"
            ours = measure(folder, *HTMLPARSE, "crawl", "urls.txt", *options)
            assert (folder / "stdout").read_text().count('"rendered": true') == count, ours.printed
            bare = measure(folder, *program("render_bare", "urls.txt", browser))
            return _beside(ours, "Playwright alone", bare.saying(f": {count} ok"))

    bench.head("Rendering", *_COLUMNS)
    for browser in ("chromium-headless-shell", "chromium"):
        for count in (1, bench.count(20)):
            name = f"{count} script shell{'s' * (count > 1)}, in `{browser}`"
            bench.row(name, partial(render, count, browser))
