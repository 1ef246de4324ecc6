"""The spiders behind `htmlparse queue`: one fills the queue, one works on it, one exports it."""

import asyncio
import sys
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import nullcontext, suppress
from typing import Any, Self

from redis.exceptions import RedisError
from scrapy import signals
from scrapy.crawler import Crawler

from htmlparse_spiders.database import scratch_database
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.loading import extraction_failed
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.run import EARLIER_OK, SKIPPED
from htmlparse_spiders.settings.addon import add_components
from htmlparse_spiders.shared_queue.consumer import Consumer
from htmlparse_spiders.shared_queue.entries import to_entry
from htmlparse_spiders.shared_queue.store import SharedQueue
from htmlparse_spiders.spiders.base import RecordSpider
from htmlparse_spiders.spiders.lanes import host_of
from htmlparse_spiders.spiders.pages import PagesSpider

_BACKLOG_PER_HOST = 16
_IDLE_SECONDS = 0.1
_DEATHS_UNTIL_SUSPECT = 2
_DEATHS_UNTIL_FAILURE = 4


class QueueSpider(RecordSpider):
    def __init__(self, *, queue: SharedQueue, **others: Any) -> None:
        super().__init__(**others)
        self.queue = queue

    async def work(self) -> None:
        async with self.queue.in_use():
            await self.use_queue()

    async def use_queue(self) -> None:
        raise NotImplementedError


class AddSpider(QueueSpider, PagesSpider):
    name = "queue-add"
    how_to_go_on = "To go on, run the same command again."

    async def use_queue(self) -> None:
        await self.queue.open(create=True)
        # Hosts take turns in the stream, so that every worker's share has many.
        ordered = scratch_database("CREATE TABLE entries (host, key, entry)")
        async for page in self.pages():
            row = (host_of(page).encode(errors="replace"), page.key, to_entry(page))
            ordered.execute("INSERT INTO entries VALUES (?, ?, ?)", row)
        rows = ordered.execute(
            "SELECT key, entry FROM entries "
            "ORDER BY row_number() OVER (PARTITION BY host ORDER BY rowid), rowid"
        )
        added = known = 0
        while batch := rows.fetchmany(500):
            new = await self.queue.add(batch)
            added, known = added + new, known + len(batch) - new
        known += self.crawler.stats.get_value(SKIPPED + "repeated", 0)
        self.closing_line = f"Added {added:,} to {self.queue.name}; skipped {known:,} repeated."
        if not (await self.queue.redis.info("persistence"))["aof_enabled"]:
            print("warning: Redis has appendonly off; if it stops, work is lost", file=sys.stderr)


class WorkSpider(QueueSpider):
    name = "queue-work"
    how_to_go_on = "Its unfinished URLs are back in the queue."

    def __init__(self, *, wait: bool = False, **others: Any) -> None:
        super().__init__(**others)
        self._wait = wait
        self._records: dict[bytes, Record] = {}
        self._one_suspect = asyncio.Lock()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        limit = "htmlparse_spiders.shared_queue.host_limit.SharedHostLimitMiddleware"
        add_components(crawler.settings, {"DOWNLOADER_MIDDLEWARES": {limit: 950}})
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._keep, signals.item_scraped)
        return spider

    async def use_queue(self) -> None:
        await self.queue.open(create=self._wait)
        self._consumer = Consumer(self.queue, self.settings.getfloat("HTMLPARSE_QUEUE_LEASE"))
        holding = asyncio.create_task(self._consumer.keep_holding())
        try:
            await self.lanes.run(self.until_stopping(self.pages()))
            # One worker's share may well be all failures; the whole queue's is a failed run.
            outcomes = (await self.queue.status())["outcomes"]
            self.crawler.stats.set_value(EARLIER_OK, outcomes.get("ok"))
        finally:
            holding.cancel()
            with suppress(RedisError, TimeoutError):  # then the leases expire instead
                await asyncio.wait_for(self._consumer.leave(), 5)

    async def pages(self) -> AsyncIterator[Page]:
        while not self.is_stopping:
            taken: Counter[str] = Counter()
            kept: list[Page] = []
            surplus: list[Page] = []
            for page in await self._consumer.take():
                host = host_of(page)
                taken[host] += 1
                # A slow host's URLs stay in Redis, and do not fill this worker's hands.
                has_room = self.lanes.waiting(host) + taken[host] <= _BACKLOG_PER_HOST
                (kept if has_room else surplus).append(page)
            await self._consumer.put_back(page.key for page in surplus)
            for page in kept:
                yield page
            if not kept:
                if not self._wait and not await self.queue.unfinished():
                    return
                await asyncio.sleep(_IDLE_SECONDS)

    async def handle(self, page: Page) -> None:
        deaths = await self._consumer.deaths(page)
        # Suspects run one at a time, so that only the guilty one gets the failure.
        async with self._one_suspect if deaths >= _DEATHS_UNTIL_SUSPECT else nullcontext():
            if deaths >= _DEATHS_UNTIL_FAILURE:
                extraction_failed(f"{deaths} workers died while on this page.").fill(page)
            else:
                await self._consumer.begin(page)
                await self.fetch(page)
                await self.extract(page)
            if await self.emit(page):
                await self._consumer.finish(page.key, self._records.pop(page.key, None))

    def _keep(self, item: Any) -> None:
        if isinstance(item, Record):
            self._records[item.key] = item


class ExportSpider(QueueSpider):
    name = "queue-export"

    async def use_queue(self) -> None:
        async for record in self.queue.records():
            if not await self.emit(record):
                return
