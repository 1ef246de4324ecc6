"""The first of our spiders' pipelines, which sees that each page gets a record."""

from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from htmlparse_spiders.formats.loading import extraction_failed
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.pipelines.documents import record_for
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.frontier import frontier_of
from htmlparse_spiders.runs.ledger import page_in_hand


class IntakePipeline(Component):
    """It is made after the feed exporter, so it hears of an item only once that is stored."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.connect(self._count, signals.item_scraped)
        crawler.signals.connect(self._raised, signals.item_error)

    def process_item(self, item: Any) -> Any:
        page = item if isinstance(item, Page) else None
        page_in_hand.set(page)
        if page:
            frontier_of(self._crawler).ledger.note_safe(page)
        return item

    def _count(self, item: Any) -> None:
        if isinstance(item, Record) and not self._run.fault:
            self._run.count(item)

    async def _raised(self, item: Any, response: object, failure: Failure) -> None:
        if isinstance(item, Page):
            extraction_failed(f"a pipeline raised {failure.value!r}"[:300]).fill(item)
            await self._crawler.signals.send_catch_log_async(
                signals.item_scraped,
                item=record_for(item),
                response=response,
                spider=self._crawler.spider,
            )
