"""What a user would write, and the yardsticks: python programs.py FUNCTION ARGUMENT...

Each imports only what it needs, since its start is part of its cost, and gives a count.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

NETWORK = "127.0.1.0/24"


def _saved(folder: str) -> Iterator[tuple[str, str]]:
    for path in sorted(Path(folder).glob("*.html")):
        yield f"https://example.com/{path.stem}", path.read_text(encoding="utf-8")


def _spider(urls: str, item: Any, **settings: Any) -> int:
    from scrapy import Spider
    from scrapy.crawler import AsyncCrawlerProcess

    class Listed(Spider):
        name = "listed"
        start_urls = Path(urls).read_text().split()

        def parse(self, response: Any) -> Any:
            return item(response)

    settings |= {"LOG_LEVEL": "ERROR", "METAREFRESH_ENABLED": False, "CONCURRENT_REQUESTS": 100}
    process = AsyncCrawlerProcess(settings | {"FEEDS": {"out.jsonl": {"format": "jsonl"}}})
    process.crawl(Listed)
    process.start()
    return Path("out.jsonl").read_bytes().count(b"\n")


def fetch_only(urls: str) -> int:
    return _spider(urls, lambda response: {"url": response.url, "bytes": len(response.body)})


def add_on(urls: str) -> int:
    from htmlparse_spiders import page_from_response

    addons = {"htmlparse_spiders.Addon": 0}
    return _spider(urls, page_from_response, ADDONS=addons, HTMLPARSE_ALLOW_NETWORKS=NETWORK)


def extract(folder: str) -> int:
    from htmlparse_spiders import extract

    return sum(not extract(html, url=url)["error"] for url, html in _saved(folder))


def crawl(urls: str) -> int:
    from htmlparse_spiders import crawl

    records = crawl(urls, allow_network=[NETWORK], settings={"METAREFRESH_ENABLED": False})
    return sum(not record["error"] for record in records)


def extract_batch(folder: str) -> int:
    import pyarrow as pa

    from htmlparse_spiders import extract_batch

    urls, pages = zip(*_saved(folder), strict=True)
    return extract_batch(pa.table({"url": urls, "html": pages}))["error"].null_count


def server(folder: str, key: str, path: str) -> int:
    """Starts one, and has eight clients post the pages to that path. /extract gives Markdown."""
    import subprocess
    from concurrent.futures import ThreadPoolExecutor
    from http.client import HTTPConnection

    pages, more = _saved(folder), {"formats": ["markdown"]} if path == "/extract" else {}
    bodies = [json.dumps({"url": url, "html": html} | more).encode() for url, html in pages]

    def client(share: list[bytes]) -> int:
        connection, statuses = HTTPConnection(address), []
        for body in share:
            connection.request("POST", path, body, {"Authorization": f"Bearer {key}"})
            with connection.getresponse() as answer:
                answer.read()
                statuses.append(answer.status)
        return statuses.count(200)

    command = sys.executable, "-m", "htmlparse_spiders", "serve", "--port", "0"
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stderr.readline().split("//")[-1].strip(" /\n")
            with ThreadPoolExecutor(8) as clients:
                return sum(clients.map(client, (bodies[n::8] for n in range(8))))
        finally:
            process.terminate()


def agent(urls: str) -> int:
    """Starts `htmlparse mcp`, and has the SDK's client ask for the pages, one at a time."""
    import asyncio

    from mcp import Client, StdioServerParameters

    options = "--allow-network", NETWORK, "-sMETAREFRESH_ENABLED=0"
    arguments = ["-m", "htmlparse_spiders", "mcp", *options]

    async def ask() -> int:
        async with Client(StdioServerParameters(command=sys.executable, args=arguments)) as client:
            asked = ({"url": url} for url in Path(urls).read_text().split())
            answers = [await client.call_tool("read_page", each) for each in asked]
        # A wall is a tool error too. That of a failed fetch ends with its code.
        return sum(not (a.is_error and a.content[0].text.endswith(")")) for a in answers)

    return asyncio.run(ask())


def read_list(name: str) -> int:
    """As a crawl does before it asks for anything."""
    from htmlparse_spiders.inputs.index_files import entry_page
    from htmlparse_spiders.inputs.indexes import index_entries
    from htmlparse_spiders.inputs.sources import Inputs

    inputs = Inputs([name], [], None)
    found = (entry_page(i, e) for i in inputs.indexes for e in index_entries(i.html, None))
    return sum(not page.error for pages in (inputs.pages(), found) for page in pages)


def read_bare(*names: str) -> int:
    """With the usual library for the file's kind."""
    return sum(1 for name in names for _ in _bare_rows(Path(name)))


def _bare_rows(path: Path) -> Iterator[object]:
    if path.suffix == ".xlsx":
        from openpyxl import load_workbook

        yield from load_workbook(path, read_only=True).active.iter_rows(values_only=True)
    elif path.suffix == ".parquet":
        from pyarrow.parquet import ParquetFile

        yield from (row for batch in ParquetFile(path).iter_batches() for row in batch.to_pylist())
    elif path.suffix == ".xml":
        from lxml.etree import iterparse

        for _, entry in iterparse(path, tag="{*}url"):
            yield [part.text for part in entry]
            entry.clear()
    else:
        import csv

        with path.open(encoding="utf-8", newline="") as file:
            if path.suffix == ".json":
                yield from json.load(file)
            else:
                yield from map(json.loads, file) if path.suffix == ".jsonl" else csv.reader(file)


def render_bare(urls: str, name: str) -> int:
    """Playwright alone, four pages at a time, each in its own context and taken once loaded."""
    import asyncio
    import shutil

    from playwright.async_api import async_playwright

    waiting, pages = Path(urls).read_text().split(), []

    async def take_turns(browser: Any) -> None:
        while waiting:
            url, page = waiting.pop(), await browser.new_page()
            await page.goto(url)
            pages.append(await page.content())
            await page.close()

    async def render() -> None:
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=shutil.which(name))
            await asyncio.gather(*(take_turns(browser) for _ in range(4)))
            await browser.close()

    asyncio.run(render())
    return sum("<h1>" in page for page in pages)


if __name__ == "__main__":
    print(f": {globals()[sys.argv[1]](*sys.argv[2:]):,} ok", file=sys.stderr)
