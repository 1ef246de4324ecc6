"""The jobs that top up the frontier while the crawl runs."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable

from scrapy import Request
from scrapy.crawler import Crawler

from htmlparse_spiders.runs.engine import wake
from htmlparse_spiders.runs.run import run_of

Job = Callable[[], Awaitable[None]]


class Feeders:
    """The crawl stays open while one is at work. A fault in one ends the run."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._run = crawler, run_of(crawler)
        self.tasks: dict[Job, asyncio.Task[None]] = {}
        self.enough = 0
        """How many waiting requests of each host a feeder aims for."""
        self.running_low: OrderedDict[str, None] = OrderedDict()
        """The hosts that have fallen below that. The feeder takes them out."""
        self._has_moved = asyncio.Event()
        self._waiting_for_idle: list[asyncio.Event] = []

    @property
    def are_busy(self) -> bool:
        return len(self.tasks) > len(self._waiting_for_idle)

    def start(self, job: Job) -> None:
        """Unless it is running."""
        if job not in self.tasks:
            self.tasks[job] = asyncio.create_task(self._work(job))

    def send(self, request: Request) -> None:
        if not self._run.is_stopping:
            self._crawler.engine.crawl(request)

    async def until_moved(self) -> None:
        """Wait for the frontier to hand out a request."""
        await self._has_moved.wait()
        self._has_moved.clear()

    async def until_idle(self) -> None:
        """Wait until every page is done, and no other feeder is at work."""
        self._waiting_for_idle.append(event := asyncio.Event())
        await event.wait()

    def note_handed_out(self, host: str, still_waiting: int) -> None:
        if still_waiting == self.enough - 1:
            self.running_low[host] = None
        self._has_moved.set()

    def note_idle(self) -> bool:
        """Gives whether a feeder was waiting for that."""
        if not self._waiting_for_idle:
            return False
        self._waiting_for_idle.pop(0).set()
        return True

    async def _work(self, job: Job) -> None:
        with self._run.stopping_on_faults():
            await job()
        del self.tasks[job]
        wake(self._crawler)
