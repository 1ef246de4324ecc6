"""The scheduler of a queue's worker: the waiting inputs are in Redis, by host."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, cast

from redis.exceptions import RedisError
from scrapy import signals
from scrapy.crawler import Crawler

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.formats.loading import extraction_failed
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.options import options_of
from htmlparse_spiders.runs.engine import wake
from htmlparse_spiders.runs.frontier import Frontier
from htmlparse_spiders.runs.ledger import finished_page
from htmlparse_spiders.shared_queue.spiders import WorkSpider
from htmlparse_spiders.shared_queue.store import Taken

_BATCH = 50
_READY_HOSTS = 20
_MOST_HELD = 5000
_IDLE_SECONDS = 0.1
_DEATHS_UNTIL_FAILURE = 4
# A download that ends its worker is so rare that it takes this many deaths to blame one.
_ABANDONED_UNTIL_FAILURE = 25


class RedisFrontier(Frontier):
    """It holds a few entries of each host, so a slow host's others stay free for any worker.

    An entry whose worker has been silent for the length of its lease goes to another.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._spider = cast(WorkSpider, crawler.spider)
        self._queue = self._spider.queue
        self._lease = options_of(crawler).queue_lease
        self._share = 2 * min(crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"), _BATCH)
        self.held: dict[int, Taken] = {}
        """By ticket."""
        self._places_held: set[bytes] = set()
        self._is_drained = False
        self._running_low = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []
        self.on_room = self._note_room
        crawler.signals.connect(self._begin, signals.engine_started)
        for end in (signals.item_scraped, signals.item_dropped):
            crawler.signals.connect(self._store, end)
        self._spider.finish_entry = self._finish
        crawler.signals.connect(self._leave, signals.spider_closed)

    def has_pending_requests(self) -> bool:
        return super().has_pending_requests() or not (self._is_drained or self.run.fault)

    def _begin(self) -> None:
        self._tasks = [asyncio.create_task(self._guarded(job)) for job in (self._fill, self._renew)]

    async def _guarded(self, job: Callable[[], Coroutine[Any, Any, None]]) -> None:
        with self._spider.stopping_on_faults():
            await job()
        wake(self.crawler)

    async def _fill(self) -> None:
        await self._queue.open(create=self._spider.waits, for_work=True)
        while not self.run.is_stopping:
            if await self._take():
                continue
            if not (self._spider.waits or self.held or await self._queue.unfinished()):
                # One worker's share may well be all failures; the whole queue's is a failed run.
                self.run.earlier["ok"] = (await self._queue.status())["outcomes"].get("ok", 0)
                self.run.limits = await self._queue.limits()
                self._is_drained = True
                return
            self._running_low.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(_IDLE_SECONDS):
                    await self._running_low.wait()

    async def _take(self) -> bool:
        if self.ready_hosts >= _READY_HOSTS or len(self.held) >= _MOST_HELD:
            return False
        full = [host for host, count in self.waiting.items() if count >= self._share // 2]
        entries = await self._queue.take(self._lease, _BATCH, self._share, full)
        for taken in entries:
            if taken.place in self._places_held:  # its lease ran out while Redis was away
                continue
            if await self._spider.follower.is_over_limit(taken.page):
                await self._queue.finish(taken, None, is_spare=True)
                continue
            if taken.starts >= _DEATHS_UNTIL_FAILURE or taken.abandoned >= _ABANDONED_UNTIL_FAILURE:
                deaths = max(taken.starts, taken.abandoned)
                extraction_failed(f"{deaths} workers died while on this page.").fill(taken.page)
            request = self._spider.request([taken.page])
            self.held[taken.page.ticket] = taken
            self._places_held.add(taken.place)
            if not self.run.is_stopping:
                self.crawler.engine.crawl(request)
        return bool(entries)

    def _note_room(self, host: str) -> None:
        if self.waiting[host] == self._share // 2 - 1:
            self._running_low.set()

    async def _renew(self) -> None:
        while True:
            await asyncio.sleep(self._lease / 4)
            await self._queue.renew(self._lease, self._places_held)

    async def _store(self, item: Any, exception: Exception | None = None) -> None:
        """The queue is a worker's output, and takes its records where a feed would."""
        if page := finished_page(exception):
            await self._finish(page, None if exception else item)

    async def _finish(self, page: Page, item: Any) -> None:
        if not self.run.fault and (taken := self.held.get(page.ticket)):
            with self._spider.stopping_on_faults():
                found = self._spider.found.pop(page.ticket, None)
                await self._queue.add(found or ())
                record = Record(item) if isinstance(item, dict) else None
                await self._queue.finish(
                    taken, record, is_spare=bool(page.following) or found is not None
                )
                del self.held[page.ticket]
                self._places_held.remove(taken.place)

    async def _leave(self) -> None:
        """Hand back what is unfinished. A clean stop is no page's fault."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        with suppress(RedisError, RunError, TimeoutError):  # then the leases expire instead
            await asyncio.wait_for(self._queue.put_back(list(self.held.values())), 5)
