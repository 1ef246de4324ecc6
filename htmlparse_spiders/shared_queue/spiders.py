"""The spiders behind `htmlparse queue`: one fills the queue, one works on it, one exports it."""

import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler

from htmlparse_spiders.fetching.logins import listed_url
from htmlparse_spiders.following.policy import FOLLOWER, LATER, Policy
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.runs.frontier import feeders_of
from htmlparse_spiders.settings.defaults import Components
from htmlparse_spiders.shared_queue.links import QueueLinks
from htmlparse_spiders.shared_queue.store import SharedQueue, Taken, as_run_errors
from htmlparse_spiders.spiders.base import RecordSpider
from htmlparse_spiders.spiders.indexes import IndexSpider
from htmlparse_spiders.spiders.pages import PagesSpider
from htmlparse_spiders.spiders.replaying import ReplayingSpider

_BATCH = 500
_NOT_DURABLE = "warning: Redis has appendonly off; if it stops, work is lost"
_NO_CREDENTIALS = "warning: a queue does not keep a URL's password; give each worker --netrc"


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
        with self.run.stopping_on_faults(), as_run_errors():
            yield


class AddSpider(QueueSpider, PagesSpider):
    """It reads the inputs as `pages` does, and fetches no page.

    It reads the sitemaps and feeds that are named as such, or discovered. A worker reads the rest.
    """

    name = "queue-add"
    how_to_go_on = "To go on, run the same command again."
    follows_here = False

    def __init__(self, **others: Any) -> None:
        super().__init__(**others)
        self._found: list[Page] = []
        self._added = self._known = 0
        self._origins: set[str] = set()

    async def start(self) -> AsyncIterator[Any]:
        with self.stopping_on_faults():
            await self.queue.open(create=True, for_work=True)
            if await self.queue.may_lose_work():
                print(_NOT_DURABLE, file=sys.stderr)
            for request in self.named_index_requests():
                yield request
            async for pages in self.listed():
                for request in self.listed_requests(pages):
                    yield request
                if len(self._found) >= _BATCH:
                    await self._store()
            await self._store()

    def note_listed(self, page: Page) -> None:
        super().note_listed(page)
        if url := listed_url(page):
            self._origins.add(url.origin)
        if page.secret_url and _NO_CREDENTIALS not in self.run.notes:
            self.run.notes.append(_NO_CREDENTIALS)

    def page_requests(self, pages: list[Page]) -> Iterator[Request]:
        self._found += pages
        return iter(())

    def entry_requests(self, page: Page) -> Iterator[Request]:
        if self.admit(page):
            self._store_soon(page)
        return iter(())

    def finish_index(self, page: Page) -> Iterator[Any]:
        """An index that cannot be read is an entry too, so that it has its record."""
        for failed in super().finish_index(page):
            self._store_soon(failed)
            yield from self.without_record(failed)

    def _store_soon(self, page: Page) -> None:
        self._found.append(page)
        feeders_of(self.crawler).start(self._store_all)

    async def _store_all(self) -> None:
        with as_run_errors():
            while self._found:
                await self._store()

    async def _store(self) -> None:
        pages, self._found = self._found, []
        origins, self._origins = self._origins, set()
        await self.queue.add_origins(origins)
        new = await self.queue.add(pages)
        self._added += new
        self._known += len(pages) - new
        known = self._known + self.run.skipped["repeated"]
        self.run.closing_line = (
            f"Added {self._added:,} to {self.queue.name}; skipped {known:,} repeated."
        )


class WorkSpider(QueueSpider, IndexSpider):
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
        self.held: dict[int, Taken] = {}
        """The entries that this worker has leased, by ticket."""
        self.policy = Policy(QueueLinks(self.queue))

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        FOLLOWER.give(crawler, spider)
        return spider

    async def take_in(self, page: Page) -> str | None:
        with self.stopping_on_faults():
            decision = await self.policy.after_fetch(page)
            self.held[page.ticket].limit = decision.limit
            if decision.reason == LATER:
                await self.queue.put_off(self.held.pop(page.ticket))
            return decision.reason
        return None

    async def finish(self, page: Page, record: Record | None) -> None:
        if not self.run.fault and (taken := self.held.get(page.ticket)):
            with self.stopping_on_faults():
                await self.queue.finish(taken, record)
                del self.held[page.ticket]

    def admit(self, page: Page) -> bool:
        return True  # the queue has let it in

    def found_requests(self, index: Page, page: Page) -> Iterator[Request]:
        page = self.within_limits(page) if page.index_depth else self.untracked(page)
        self.held[index.ticket].found.append(page)
        return iter(())

    def finish_index(self, page: Page) -> Iterator[Any]:
        # A stop may have cut the reading short, so the index goes back to the queue.
        return super().without_record(page) if self.run.is_stopping else super().finish_index(page)

    def without_record(self, page: Page) -> Iterator[Any]:
        self.held[page.ticket].is_index = True
        feeders_of(self.crawler).start(partial(self.finish, page, None))
        return super().without_record(page)


class ExportSpider(QueueSpider, ReplayingSpider):
    name = "queue-export"

    async def stored_records(self) -> AsyncIterator[Record]:
        with self.stopping_on_faults():
            self.run.limits = await self.queue.limits()
            async for record in self.queue.records():
                yield record
