"""The last pipeline of a crawl that `crawl()` started: it hands each record to the caller."""

import asyncio
import os
import signal
import socket
from collections import deque
from contextlib import suppress
from typing import Any, ClassVar, cast

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler

from htmlparse_spiders.output.files import record_bytes
from htmlparse_spiders.pipelines.extraction import ExtractionPipeline
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.ledger import Unfinished
from htmlparse_spiders.settings.defaults import Components
from htmlparse_spiders.spiders.pages import PagesSpider


class RelayedSpider(PagesSpider):
    components: ClassVar[Components] = {"ITEM_PIPELINES": {f"{__name__}.RelayPipeline": 10**6}}

    def __init__(self, *, caller: socket.socket, has_output: bool, **others: Any) -> None:
        super().__init__(**others)
        self.caller, self.has_output = caller, has_output


class RelayPipeline(Component):
    """A record is stored only once the caller has taken it, so a resumed crawl yields the others.

    A slow caller holds up the pipelines, and so new fetches, but not those in progress.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._spider = cast(RelayedSpider, crawler.spider)
        self._untaken: deque[asyncio.Future[bool]] = deque()
        self._loop, self._writing = asyncio.get_event_loop(), asyncio.Lock()
        self._taken: set[int] = set()
        crawler.signals.connect(self._stored, signals.item_scraped)

    async def open_spider(self) -> None:
        self._spider.caller.setblocking(False)
        self._listening = asyncio.create_task(self._listen())

    async def close_spider(self) -> None:
        self._listening.cancel()

    async def process_item(self, item: Any) -> Any:
        if not await self._hand_over(item):
            raise Unfinished
        self._taken.add(id(item))
        return item

    async def _stored(self, item: Any) -> None:
        if id(item) in self._taken:
            self._taken.remove(id(item))
        else:  # a pipeline raised, so its failure record did not come this far
            await self._hand_over(item)

    async def _hand_over(self, item: Any) -> bool:
        if self._listening.done():
            return False
        record = item if isinstance(item, dict) else ItemAdapter(item).asdict()
        is_taken: asyncio.Future[bool] = self._loop.create_future()
        self._untaken.append(is_taken)
        # Not through a stream, which would drop its unread receipts when a write fails.
        async with self._writing:
            with suppress(ConnectionError):
                await self._loop.sock_sendall(self._spider.caller, record_bytes(record) + b"\n")
        return await is_taken

    async def _listen(self) -> None:
        """The caller sends a byte for each record that it takes, and hangs up to stop the crawl."""
        with suppress(ConnectionError):
            while receipts := await self._loop.sock_recv(self._spider.caller, 4096):
                for _ in receipts:
                    self._untaken.popleft().set_result(True)
        self._run.is_cut_short = True
        while self._untaken:
            self._untaken.popleft().set_result(False)
        # A browser has to be closed, and an output left whole. Nothing else is worth the wait.
        if self._spider.has_output or self._spider.options.renders:
            signal.raise_signal(signal.SIGTERM)
            return
        if extraction := self._crawler.get_item_pipeline(ExtractionPipeline):
            extraction.workers.kill()
        os._exit(0)
