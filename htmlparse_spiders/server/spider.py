"""The crawl that stays open behind the server: a page in, its record out."""

import asyncio
from contextvars import ContextVar
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler

from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.server.refusals import Refusal
from htmlparse_spiders.spiders.base import RecordSpider

# One answer for both, or a caller could learn which private names exist.
_UNREACHABLE = Problem(
    Code.BLOCKED_ADDRESS,
    "The host has no public address. An operator can open a network with --allow-network.",
)
_SAMPLE = "<title>Ready</title><h1>Ready</h1><p>A first page, which loads the model."
_records: ContextVar[list[Record]] = ContextVar("records")


class ServerSpider(RecordSpider):
    name = "server"

    def __init__(self, *, ready: asyncio.Event, **others: Any) -> None:
        super().__init__(**others)
        self._ready = ready

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._hand_over, signals.item_scraped)
        return spider

    async def work(self) -> None:
        await self.workers.warm_up(Page(url="http://localhost/", html=_SAMPLE))
        self._ready.set()
        await asyncio.Future()

    async def record(self, page: Page) -> Record:
        if page.html is None:
            await self.fetch(page)
        if page.error and page.error.code in (Code.BLOCKED_ADDRESS, Code.DNS):
            page.error = _UNREACHABLE
        await self.extract(page)
        records: list[Record] = []
        _records.set(records)
        if not await self.emit(page) or not records:
            raise Refusal("upstream_error", "The pipelines gave no record for the page.")
        return records[0]

    def _hand_over(self, item: Any) -> None:
        _records.get().append(item)
