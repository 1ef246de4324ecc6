"""Long lists, long runs and a host that hangs: python -m benchmarks.long_crawls"""

from benchmarks.corpora import load_corpora
from benchmarks.loopback import Sites, serving
from benchmarks.processes import crawl

_NO_REFRESH = ("-s", "METAREFRESH_ENABLED=0")  # the pages' targets are on the web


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


if __name__ == "__main__":
    with serving([page["html"] for page in load_corpora()["snippets"]]) as all_sites:
        million(all_sites)
        hanging_host(all_sites)
