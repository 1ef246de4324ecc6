"""Finding out which page, if any, is what ends a queue's workers."""

import asyncio
from typing import Any, Self, cast

from scrapy import signals
from scrapy.crawler import Crawler

from htmlparse_spiders.items import Page
from htmlparse_spiders.runs.ledger import Unfinished
from htmlparse_spiders.runs.meta import pages_of
from htmlparse_spiders.shared_queue.frontier import RedisFrontier
from htmlparse_spiders.shared_queue.spiders import WorkSpider

_DEATHS_UNTIL_SUSPECT = 2


class SuspectsPipeline:
    """Notes in Redis that a page has begun the pipelines, where its markup could do harm.

    A page that is still downloading when its worker dies is not blamed, however slow it is.
    Suspects go one at a time, so that only the guilty one gets the failure.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._spider = cast(WorkSpider, crawler.spider)
        self._one_suspect = asyncio.Lock()
        self._suspect: int | None = None
        for end in (signals.item_scraped, signals.item_dropped):
            crawler.signals.connect(self._clear, end)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        held = cast(RedisFrontier, self._crawler.engine.scheduler).held
        if not isinstance(item, Page) or not (taken := held.get(item.ticket)):
            return item
        if taken.starts >= _DEATHS_UNTIL_SUSPECT:
            await self._one_suspect.acquire()
            self._suspect = item.ticket
        if not self._spider.run.fault:
            with self._spider.stopping_on_faults():
                await self._spider.queue.begin(taken)
                return item
        raise Unfinished

    def _clear(self, response: Any) -> None:
        """`response` is a failure for an errback's item; both kinds have their request."""
        pages = pages_of(response.request) if response else []
        if any(page.ticket == self._suspect for page in pages):
            self._suspect = None
            self._one_suspect.release()
