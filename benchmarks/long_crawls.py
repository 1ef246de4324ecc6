"""Long runs: python -m benchmarks.long_crawls [million] [hanging_host] [slow_hosts]"""

import os
import sys
from datetime import datetime

from benchmarks.corpora import load_corpora
from benchmarks.loopback import Sites, serving
from benchmarks.processes import crawl
from htmlparse_spiders.settings.project import CONCURRENT_REQUESTS

_NO_REFRESH = ("-s", "METAREFRESH_ENABLED=0")  # the pages' targets are on the web
_SHORT_PAGE = (
    "<!doctype html><html lang=en><title>New tide tables</title><article><h1>New tide tables</h1>"
    + "<p>The harbour office has published new tide tables for the coming season." * 3
)


def million(sites: Sites) -> None:
    """Twenty hosts are soon all busy, so the whole list is read, and waits on disk."""
    urls = sorted(sites.urls(1_000_000))
    run = crawl(urls, *_NO_REFRESH, stop_at=21_000)
    early, late = run.at(2000), run.at(20_000)
    with run.output.open("rb") as lines:
        hosts = len({line.split(b"/")[2] for line in lines if line.endswith(b"\n")})
    print(f"A million URLs, sorted by host; {hosts} of 20 hosts reached in {run.seconds:.0f} s")
    print(f"  first record after {run.at(1).seconds:.1f} s")
    print(f"  peak of the main process: {max(s.main_mb for s in run.samples):.0f} MB")
    for name, before, after in (
        ("main process", early.main_mb, late.main_mb),
        ("all processes", early.all_mb, late.all_mb),
    ):
        growth = f"{after / before - 1:+.0%}"
        print(f"  {name} at 2,000 and 20,000 pages: {before:.0f} and {after:.0f} MB ({growth})")


def hanging_host(sites: Sites) -> None:
    healthy = sorted(Sites(sites.roots[1:]).urls(1900, "?delay=0.05"))
    hanging = Sites(sites.roots[:1]).urls(5000, "?delay=600")
    alone, beside = (
        crawl(urls, *_NO_REFRESH, "--timeout", "300", stop_at=len(healthy)).seconds
        for urls in (healthy, hanging + healthy)
    )
    print(
        f"1,900 pages take {alone:.1f} s; listed after 5,000 of a host that hangs, {beside:.1f} s"
    )
    print(f"  {beside / alone:.2f} times as long")


def slow_hosts(hosts: int = 200, delay: float = 0.3, pages_each: int = 50) -> None:
    """A short page, so that the places for downloads are the limit, and not the cores."""
    before = sum(os.times()[2:4])
    with serving([_SHORT_PAGE], hosts, delay) as sites:
        run = crawl(sorted(sites.urls(hosts * pages_each)))
    cpu = sum(os.times()[2:4]) - before
    records = [record for record in run.records() if not record["error"]]
    times = sorted(datetime.fromisoformat(record["fetch"]["fetched_at"]) for record in records)
    tenth, allowed = len(times) // 10, CONCURRENT_REQUESTS / delay
    rates = {
        "from the first tenth to the last": (
            8 * tenth / (times[9 * tenth] - times[tenth]).total_seconds()
        ),
        "with start-up and robots.txt": len(records) / run.seconds,
    }
    print(f"{hosts} hosts that answer in {1000 * delay:.0f} ms: {len(records):,} pages")
    for name, rate in rates.items():
        print(f"  {name}: {rate:.0f} a second, {rate / allowed:.0%} of {allowed:.0f}")
    print(f"  {1000 * cpu / len(records):.1f} ms of CPU time a page, the web server's included")


def main(parts: list[str]) -> None:
    if on_corpus := [part for part in (million, hanging_host) if part.__name__ in parts]:
        with serving([page["html"] for page in load_corpora()["snippets"]]) as sites:
            for part in on_corpus:
                part(sites)
    if "slow_hosts" in parts:
        slow_hosts()


if __name__ == "__main__":
    main(sys.argv[1:] or ["million", "hanging_host", "slow_hosts"])
