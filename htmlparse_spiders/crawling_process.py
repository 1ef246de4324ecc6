"""The process behind `crawl()`: it runs the command, and sends each record to the caller."""

import asyncio
import os
import pickle
import signal
import socket
import sys
from contextlib import suppress
from typing import Any

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler

from htmlparse_spiders.cli import crawl
from htmlparse_spiders.errors import RunError
from htmlparse_spiders.inputs.sources import BulkInput
from htmlparse_spiders.output.files import json_bytes, record_bytes
from htmlparse_spiders.pipelines.extraction import ExtractionPipeline
from htmlparse_spiders.runs.run import run_of


class Relay:
    """A slow caller holds up the pipelines, and so new fetches, but not those in progress."""

    def __init__(self, caller: socket.socket, has_output: bool) -> None:
        self._caller, self._has_output = caller, has_output
        self.crawler: Crawler | None = None
        self._listening: asyncio.Task[None] | None = None
        self._is_closed = False

    def watch(self, crawler: Crawler) -> None:
        self.crawler = crawler
        crawler.signals.connect(self._open, signals.spider_opened)
        crawler.signals.connect(self._send, signals.item_scraped)
        crawler.signals.connect(self._close, signals.spider_closed)

    async def _open(self) -> None:
        self._reader, self._writer = await asyncio.open_connection(sock=self._caller.dup())
        self._listening = asyncio.create_task(self._listen())

    async def _send(self, item: Any) -> None:
        record = item if isinstance(item, dict) else ItemAdapter(item).asdict()
        await self._write(record_bytes(record))

    async def _close(self) -> None:
        if self._listening:
            self._is_closed = True
            await self._write(b"")
            await self._listening
            self._writer.close()

    async def _write(self, line: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(line + b"\n")
            with suppress(ConnectionError):
                await self._writer.drain()

    async def _listen(self) -> None:
        """The caller speaks once, after the last record, unless it has gone."""
        with suppress(ConnectionError):
            if await self._reader.read(1):
                return
        assert self.crawler
        if not self._has_output:
            run_of(self.crawler).fail("the caller stopped it")
            # A browser has to be closed. Otherwise nothing is worth waiting for the downloads.
            if not getattr(self.crawler.spider, "rendering", None):
                if extraction := self.crawler.get_item_pipeline(ExtractionPipeline):
                    extraction.workers.kill()
                os._exit(0)
        elif not self._is_closed:
            signal.raise_signal(signal.SIGTERM)  # as after Ctrl-C, the output is left whole


def _error(relay: Relay) -> str | None:
    """That every input failed is none: the records say so."""
    assert relay.crawler
    run = run_of(relay.crawler)
    return run.fault or run.input_error or (None if run.outcomes else run.summary().error)


def main() -> None:
    caller = socket.socket(fileno=int(sys.argv[1]))
    caller.set_inheritable(False)
    caller.setblocking(True)
    with caller.makefile("rb") as job:
        options, inputs = pickle.load(job)
    options.urls = [name if is_strict else BulkInput(name) for name, is_strict in inputs]
    relay = Relay(caller, has_output=options.output is not None)
    options.output = options.output or f"{os.devnull}:jsonl"
    try:
        if not (options.urls or options.sitemap or options.feed):
            error = None  # an empty list has no records
        else:
            crawl.run(options, relay.watch)
            error = _error(relay)
    except RunError as raised:
        error = str(raised)
    with suppress(ConnectionError):
        caller.setblocking(True)
        caller.sendall(json_bytes(error) + b"\n")


if __name__ == "__main__":
    main()
