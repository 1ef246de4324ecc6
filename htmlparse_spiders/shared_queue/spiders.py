"""The spiders behind `htmlparse queue`: one fills the queue, one works on it, one exports it."""

import logging
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from htmlparse_spiders.crawl.frontier import frontier_of
from htmlparse_spiders.crawl.meta import pages_of
from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.requests import request_for
from htmlparse_spiders.inputs.index_files import Index
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.settings.defaults import Components
from htmlparse_spiders.shared_queue.store import SharedQueue, as_run_errors
from htmlparse_spiders.spiders.base import RecordSpider
from htmlparse_spiders.spiders.pages import PagesSpider

logger = logging.getLogger(__name__)

_BATCH = 500
_NOT_DURABLE = "warning: Redis has appendonly off; if it stops, work is lost"


class QueueSpider(RecordSpider):
    def __init__(self, *, queue: SharedQueue, **others: Any) -> None:
        super().__init__(**others)
        self.queue = queue

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider.queue.close, signals.engine_stopped)
        return spider

    @contextmanager
    def stopping_on_faults(self) -> Iterator[None]:
        """A fault in the queue is the run's, and no page's."""
        try:
            with as_run_errors():
                yield
        except Exception as error:
            if not isinstance(error, RunError):
                logger.exception("The queue met a fault")
            self.run.fail(str(error) or repr(error))


class AddSpider(QueueSpider, PagesSpider):
    """It reads the inputs as `pages` does, sitemaps and feeds too, and fetches no page."""

    name = "queue-add"
    how_to_go_on = "To go on, run the same command again."

    def __init__(self, **others: Any) -> None:
        super().__init__(**others)
        self._found: list[Page] = []
        self._added = self._known = 0

    async def start(self) -> AsyncIterator[Any]:
        with self.stopping_on_faults():
            await self.queue.open(create=True)
            if await self.queue.may_lose_work():
                print(_NOT_DURABLE, file=sys.stderr)
            for index in self.inputs.indexes:
                for request in self.index_requests(index):
                    yield request
            async for pages in self.listed():
                self._found += pages
                if len(self._found) >= _BATCH:
                    await self._store()
            await self._store()

    def page_requests(self, url: str) -> Iterator[Request]:
        if self.admit(page := Page(url=url)):
            self._found.append(page)
        return iter(())

    async def parse_index(self, response: Response, index: Index) -> AsyncIterator[Any]:  # type: ignore[override]
        for request in await self._storing_failures(super().parse_index(response, index)):
            yield request

    async def index_failed(self, failure: Failure) -> None:  # type: ignore[override]
        await self._storing_failures(super().index_failed(failure))

    async def _storing_failures(self, output: Iterator[Any]) -> list[Request]:
        """An index that cannot be read is an entry too, so that it has its record."""
        requests = []
        for each in output:
            if isinstance(each, Page):
                frontier_of(self.crawler).ledger.note_safe(each)
                self._found.append(each)
            else:
                requests.append(each)
        with self.stopping_on_faults():
            await self._store()
        return requests

    async def _store(self) -> None:
        pages, self._found = self._found, []
        for start in range(0, len(pages), _BATCH):
            batch = pages[start : start + _BATCH]
            new = await self.queue.add(batch)
            self._added += new
            self._known += len(batch) - new
        known = self._known + self.run.skipped["repeated"]
        self.run.closing_line = (
            f"Added {self._added:,} to {self.queue.name}; skipped {known:,} repeated."
        )


class WorkSpider(QueueSpider):
    """Its requests come from its scheduler."""

    name = "queue-work"
    how_to_go_on = "Its unfinished URLs are back in the queue."
    scheduler = "htmlparse_spiders.shared_queue.frontier.RedisFrontier"
    components: ClassVar[Components] = {
        "DOWNLOADER_MIDDLEWARES": {
            "htmlparse_spiders.shared_queue.host_limit.SharedHostLimitMiddleware": 950
        },
        "ITEM_PIPELINES": {"htmlparse_spiders.shared_queue.suspects.SuspectsPipeline": -1},
    }

    def __init__(self, *, wait: bool = False, **others: Any) -> None:
        super().__init__(**others)
        self.waits = wait


class ExportSpider(QueueSpider):
    name = "queue-export"

    async def start(self) -> AsyncIterator[Any]:
        # From a callback, unlike from here, Scrapy takes items only as fast as it stores them.
        yield request_for([Page(html=b"")], {}, callback=self._records)

    async def _records(self, response: Response) -> AsyncIterator[Record]:
        assert response.request
        frontier_of(self.crawler).ledger.note_safe(pages_of(response.request)[0])
        with self.stopping_on_faults():
            async for record in self.queue.records():
                if self.run.is_stopping:
                    return
                yield record
