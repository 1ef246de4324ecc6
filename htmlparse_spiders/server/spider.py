"""The crawl that stays open behind the server: a page in, its record out."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from typing import Any, ClassVar, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from twisted.python.failure import Failure

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.pipelines.extraction import ExtractionPipeline
from htmlparse_spiders.runs.ledger import on_page_end
from htmlparse_spiders.server.privacy import discreet
from htmlparse_spiders.server.refusals import Refusal
from htmlparse_spiders.settings.defaults import Components
from htmlparse_spiders.spiders.base import RecordSpider


class ServerSpider(RecordSpider):
    name = "server"
    components: ClassVar[Components] = {
        "DOWNLOADER_MIDDLEWARES": {"htmlparse_spiders.server.privacy.DiscreetBrowserMiddleware": 30}
    }

    def __init__(self, *, ready: asyncio.Event, **others: Any) -> None:
        super().__init__(**others)
        self._ready = ready
        self._calls: dict[int, asyncio.Future[Any]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        if spider.options.header and not spider.options.login_origin:
            raise RunError("callers choose the URLs: use --login-origin to say who gets headers")
        on_page_end(crawler, spider._hand_over)
        crawler.signals.connect(spider._stay_open, signals.spider_idle)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        if extraction := self.crawler.get_item_pipeline(ExtractionPipeline):
            await extraction.workers.warm_up()
        if not self.run.fault:
            self._ready.set()
        return
        yield

    async def finished(self, page: Page) -> tuple[Record, Page]:
        """Its record, and the page as the pipelines left it."""
        answer: tuple[Record, Page] | None = None
        if not self.run.is_stopping:
            request = self.request([page])
            call = self._calls[page.ticket] = asyncio.get_running_loop().create_future()
            self.crawler.engine.crawl(request)
            answer = await call
        if answer is None:
            raise Refusal("upstream_error", "The pipelines gave no record for the page.")
        return answer

    def pages_waiting(self) -> int:
        extraction = self.crawler.get_item_pipeline(ExtractionPipeline)
        return extraction.workers.waiting if extraction else 0

    def failed(self, failure: Failure) -> Iterator[Page]:
        for page in super().failed(failure):
            page.error = discreet(page.error)
            yield page

    def closed(self, reason: str) -> None:
        for ticket in list(self._calls):
            self._answer(ticket, None)

    def _hand_over(self, page: Page, item: Any) -> None:
        self._answer(page.ticket, None if item is None else (item, page))

    def _answer(self, ticket: int, answer: tuple[Record, Page] | None) -> None:
        if (call := self._calls.pop(ticket, None)) and not call.cancelled():
            call.set_result(answer)

    def _stay_open(self) -> None:
        if not self.run.fault:
            raise DontCloseSpider
