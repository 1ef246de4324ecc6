"""Following sites and reading feeds: python -m benchmarks.sites [manual] [cost] [large] [feeds]

`manual` and `cost` need Debian's python3.11-doc, and `manual` needs wget.
"""

import asyncio
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from aiohttp import web

from benchmarks.loopback import hosting
from benchmarks.processes import Run, crawl

MANUAL = Path("/usr/share/doc/python3.11/html")
CHEAP = ("--formats", "html_parser")


def manual() -> None:
    """A crawl with a kill on the way, beside wget's; then an edit, an addition and a deletion."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Unlike most servers, ours would answer the broken link to changelog.html with its .gz.
        left_out = shutil.ignore_patterns("*.gz")
        site = shutil.copytree(
            MANUAL, folder / "site", ignore=left_out, ignore_dangling_symlinks=True
        )
        with hosting(web.static("/", site)) as sites:
            root = f"{sites.roots[0]}/"
            start = [f"{root}index.html"]
            options = ("--follow", "--formats", "markdown", "--state", f"{name}/state.db")
            options += ("--output-dir", f"{name}/pages", "--changed-only")
            resumed = (*options, "--resume")
            killed = crawl(start, *resumed, stop_at=200, output=folder / "first.jsonl")
            before_kill = killed.output.read_bytes().count(b"\n")
            records = list(crawl(start, *resumed, output=killed.output).records())
            ours = Counter(r["url"].removeprefix(root) for r in records if not r["error"])
            theirs = _wget(start[0], folder / "wget")
            print(f"Killed after {before_kill} records, then resumed: {ours.total()} pages")
            print(f"  {len(ours)} distinct; wget -r saves {len(theirs)} HTML pages")
            print(f"  only ours: {sorted(ours.keys() - theirs)}")
            print(f"  only wget's: {sorted(theirs - ours.keys())}")
            for record in (each for each in records if each["error"]):
                print(
                    f"  {record['error']['code']}: {record['url']}, on {record['origin']['from']}"
                )

            edited, link = site / "library/json.html", '<a href="added.html">A new page</a>. '
            edited.write_text(edited.read_text().replace("exposes an API", f"{link}exposes an API"))
            added = (site / "library/csv.html").read_text().replace("CSV", "Added")
            (site / "library/added.html").write_text(added)
            (site / "library/turtle.html").unlink()
            second = crawl(start, *options)
            changes = {r["url"].removeprefix(root): r["change"] for r in second.records()}
            print(
                f"After editing, adding and deleting a page, in {second.seconds:.1f} s: {changes}"
            )
            print(f"  Markdown files: {len(list(folder.glob('pages/markdown/*')))}")


def _wget(url: str, folder: Path) -> set[str]:
    subprocess.run(["wget", "-q", "-r", "-l", "inf", "-nH", "--no-proxy", "-P", folder, url])
    return {str(path.relative_to(folder)) for path in folder.rglob("*.html")}


def _generated(size: int) -> web.RouteDef:
    """Tiny pages. Each links to ten more, to its neighbours, and to a menu of ten."""

    async def answer(request: web.Request) -> web.Response:
        n = int(request.match_info["number"])
        targets = (*range(10), n - 1, n + 1, *range(10 * n + 1, 10 * n + 11))
        links = "".join(f'<a href="/p/{k}">Page {k}</a> ' for k in targets if 0 <= k < size)
        name = "".join(chr(ord("a") + int(digit)) for digit in str(n))
        body = f"<!doctype html><title>Page {n}</title><nav>{links}</nav><p>This is page {name}."
        return web.Response(text=body, content_type="text/html")

    return web.get(r"/p/{number:\d+}", answer)


def _timed(urls: list[str], *options: str) -> tuple[float, Run]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = crawl(urls, *options)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(after[:2]) - sum(before[:2]), run


def cost() -> None:
    with hosting(_generated(3000), web.static("/manual", MANUAL)) as sites:
        for name, path, options in (
            ("The manual, default formats", "manual/index.html", ()),
            ("3,000 tiny pages, default formats", "p/0", ()),
            ("3,000 tiny pages, html_parser", "p/0", CHEAP),
        ):
            cpu, followed = _timed([f"{sites.roots[0]}/{path}"], "--follow", *options)
            urls = [record["url"] for record in followed.records()]
            list_cpu, listed = _timed(urls, *options)
            print(f"{name}: {len(urls):,} records, followed and listed")
            for unit, ours, theirs in (
                ("CPU", cpu, list_cpu),
                ("wall", followed.seconds, listed.seconds),
            ):
                print(f"  {unit}: {ours:.1f} and {theirs:.1f} s ({ours / theirs - 1:+.0%})")


def large() -> None:
    with hosting(_generated(200_000)) as sites:
        run = crawl([f"{sites.roots[0]}/p/0"], "--follow", *CHEAP)
    urls = Counter(record["url"] for record in run.records() if not record["error"])
    print(f"A site of 200,000 pages: {urls.total():,} records, {len(urls):,} distinct")
    print(
        f"  {run.seconds:.0f} s; main process at most {max(s.main_mb for s in run.samples):.0f} MB"
    )
    print(f"  link store: {Path(f'{run.output}.links').stat().st_size / 1e6:.0f} MB")


def feeds() -> None:
    async def feed(request: web.Request) -> web.Response:
        await asyncio.sleep(0.3)
        item = f"<item><link>/p/{request.match_info['number']}</link></item>"
        return web.Response(text=f"<rss><channel>{item}</channel></rss>", content_type="text/xml")

    with hosting(web.get(r"/{number:\d+}", feed), _generated(300)) as sites:
        run = crawl(sites.urls(300), *CHEAP)
    pages = sum(not record["error"] for record in run.records())
    print(f"300 feeds at 300 ms on 20 hosts, and their {pages} pages: {run.seconds:.1f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (manual, cost, large, feeds)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
