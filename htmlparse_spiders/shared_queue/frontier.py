"""The scheduler of a queue's worker: the waiting inputs are in Redis, by host."""

import asyncio
from contextlib import suppress
from typing import cast

from redis.exceptions import RedisError
from scrapy import signals
from scrapy.crawler import Crawler

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.logins import logins_of
from htmlparse_spiders.formats.loading import extraction_failed
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.runs.frontier import Frontier
from htmlparse_spiders.runs.ledger import on_page_end
from htmlparse_spiders.shared_queue.spiders import WorkSpider
from htmlparse_spiders.shared_queue.store import Taken, as_run_errors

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
        self._lease = self._options.queue_lease
        self._share = 2 * min(crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"), _BATCH)
        self._held = self._spider.held
        self._logins, self._origins_read = logins_of(crawler), 0
        self._renewing: asyncio.Task[None] | None = None
        self.feeders.enough = self._share // 2
        crawler.signals.connect(self._begin, signals.engine_started)
        on_page_end(crawler, self._store)
        crawler.signals.connect(self._leave, signals.spider_closed)

    def _begin(self) -> None:
        self.feeders.start(self._fill)
        self._renewing = asyncio.create_task(self._renew())

    async def _fill(self) -> None:
        with as_run_errors():
            await self._queue.open(create=self._spider.waits, for_work=True)
            while not self._run.is_stopping:
                if await self._take():
                    continue
                if not (self._spider.waits or self._held or await self._queue.unfinished()):
                    # A run has failed only if the whole queue has, not one worker's share.
                    self._run.earlier["ok"] = (await self._queue.status())["outcomes"].get("ok", 0)
                    self._run.limits = await self._queue.limits()
                    return
                await self._until_running_low()

    async def _until_running_low(self) -> None:
        """Or for a moment, in which other workers may have added entries."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_IDLE_SECONDS):
                while not self.feeders.running_low:
                    await self.feeders.until_moved()

    async def _take(self) -> bool:
        self.feeders.running_low.clear()
        if self.ready_hosts >= _READY_HOSTS or len(self._held) >= _MOST_HELD:
            return False
        full = [host for host, count in self.waiting.items() if count >= self.feeders.enough]
        if not (entries := await self._queue.take(self._lease, _BATCH, self._share, full)):
            return False
        held = self._slots_held()  # a lease may have run out while Redis was away
        new = [taken for taken in entries if taken.slot not in held]
        await self._note_listed(new)
        decisions = await self._spider.policy.before_fetch([taken.page for taken in new])
        for taken, decision in zip(new, decisions, strict=True):
            if decision or await self._spider.policy.is_joined(taken.page):
                taken.limit = decision.limit if decision else None
                await self._queue.finish(taken, None)
                continue
            if taken.starts >= _DEATHS_UNTIL_FAILURE or taken.abandoned >= _ABANDONED_UNTIL_FAILURE:
                deaths = max(taken.starts, taken.abandoned)
                extraction_failed(f"{deaths} workers died while on this page.").fill(taken.page)
            request = self._spider.request([taken.page])
            self._held[taken.page.ticket] = taken
            self.feeders.send(request)
        return True

    async def _note_listed(self, entries: list[Taken]) -> None:
        if self._logins.depend_on_list:
            for origin in await self._queue.origins(self._origins_read):
                self._logins.note_origin(origin)
                self._origins_read += 1
        for page in (taken.page for taken in entries if taken.page.secret_url):
            self._logins.note_users(page)  # an earlier release stored them

    def _slots_held(self) -> set[bytes]:
        return {taken.slot for taken in self._held.values()}

    async def _renew(self) -> None:
        with self._spider.stopping_on_faults():
            # Python 3.11's wait_for, which the client uses, can swallow a cancellation.
            while self._renewing and not self._renewing.cancelling():
                await asyncio.sleep(self._lease / 4)
                await self._queue.renew(self._lease, self._slots_held())

    async def _store(self, page: Page, item: object) -> None:
        """The queue is a worker's output, and takes its records where a feed would."""
        await self._spider.finish(page, Record(item) if isinstance(item, dict) else None)

    async def _leave(self) -> None:
        """Hand back what is unfinished. A clean stop is no page's fault."""
        if self._renewing:
            self._renewing.cancel()
            await asyncio.wait([self._renewing, *self.feeders.tasks.values()])
        with suppress(RedisError, RunError, TimeoutError):  # then the leases expire instead
            await asyncio.wait_for(self._queue.put_back(list(self._held.values())), 5)
