"""The scheduler: requests wait on disk by host, so that a slow host delays only itself."""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider

from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.engine import wake
from htmlparse_spiders.runs.feeders import Feeders
from htmlparse_spiders.runs.host_queues import HostQueues, count_down
from htmlparse_spiders.runs.ledger import Ledger
from htmlparse_spiders.runs.meta import NO_HOST, WAIT, pages_of, slot_of

_SECONDS_BETWEEN_CHECKS = 1
LOCAL_AT_ONCE = 48
"""Requests that need no fetch move in runs, which keeps Scrapy's code in the processor's caches."""


class Frontier(Component, BaseScheduler):
    """It offers a request only when its host has a free connection and no pause. Hosts take turns.

    A redirect comes back through it, so the limits fall on the host that really answers.
    It filters nothing: several inputs may lead to one page, and each needs its record.
    """

    supports_skip_dupefilter_once = True

    def __init__(self, crawler: Crawler) -> None:
        assert crawler.spider
        super().__init__(crawler)
        self.ledger = Ledger(crawler)
        self.feeders = Feeders(crawler)
        self._loop = asyncio.get_event_loop()
        self._downloader = crawler.engine.downloader
        self._default_delay = crawler.settings.getfloat("DOWNLOAD_DELAY")
        self._queues: HostQueues[Request] = HostQueues(crawler.spider)
        self._ready: OrderedDict[str, None] = OrderedDict()
        self._downloading: dict[Request, str] = {}
        self._connections: Counter[str] = Counter()
        self._lent = 0
        self._paused: dict[str, asyncio.TimerHandle] = {}
        self._held_back: dict[Request, asyncio.TimerHandle] = {}
        self._next_check: asyncio.TimerHandle | None = None
        crawler.signals.connect(self._before_closing, signals.spider_idle)

    def open(self, spider: Spider) -> None:
        self._check_later()

    def close(self, reason: str) -> None:
        timers = self._next_check, *self._paused.values(), *self._held_back.values()
        for pending in (*timers, *self.feeders.tasks.values()):
            if pending:
                pending.cancel()

    @property
    def waiting(self) -> Counter[str]:
        """How many requests wait, for each host that has any."""
        return self._queues.lengths

    @property
    def ready_hosts(self) -> int:
        """How many hosts wait only for their turn."""
        return len(self._ready)

    def has_pending_requests(self) -> bool:
        is_more_to_come = self._held_back or self.ledger.handovers or self.feeders.are_busy
        return not self._run.fault and bool(self.waiting or is_more_to_come)

    def enqueue_request(self, request: Request) -> bool:
        with self._run.stopping_on_faults():
            self._enqueue(request)
        return True

    def next_request(self) -> Request | None:
        with self._run.stopping_on_faults():
            return self._hand_out()
        return None

    def pause(self, host: str, seconds: float) -> None:
        """Offer none of the host's requests for that long."""
        until, earlier = self._loop.time() + seconds, self._paused.get(host)
        if seconds <= 0 or (earlier and earlier.when() >= until):
            return
        if earlier:
            earlier.cancel()
        self._paused[host] = self._loop.call_at(until, self._end_pause, host)
        self._review(host)

    @contextmanager
    def connection_lent(self) -> Iterator[None]:
        """For a request that a page waits for. Scrapy would count the two as two downloads."""
        extra = 1 if self._downloader.total_concurrency else 0  # 0 is no limit
        self._lent += extra
        self._downloader.total_concurrency += extra
        try:
            yield
        finally:
            self._lent -= extra
            self._downloader.total_concurrency -= extra

    def delay(self, host: str) -> float:
        """Seconds between the host's requests. AutoThrottle changes it on the downloader's slot."""
        if host == NO_HOST:
            return 0
        if slot := self._downloader.slots.get(host):
            return slot.delay
        own = self._downloader.per_slot_settings.get(host, {})
        return float(own.get("delay", self._default_delay))

    def connection_limit(self, host: str) -> int:
        """How many connections the host may get."""
        if host == NO_HOST:
            return LOCAL_AT_ONCE
        if slot := self._downloader.slots.get(host):
            return slot.concurrency
        own = self._downloader.per_slot_settings.get(host, {})
        return int(own.get("concurrency", self._downloader.domain_concurrency))

    def _enqueue(self, request: Request) -> None:
        for page in pages_of(request):
            self.ledger.note_safe(page)
        if seconds := request.meta.pop(WAIT, 0):
            self._held_back[request] = self._loop.call_later(seconds, self._let_in, request)
        else:
            host = slot_of(request)
            self._queues.put(host, request, request.priority)
            self._review(host)

    def _hand_out(self) -> Request | None:
        # Unlike request_left_downloader, this also sees the requests that a middleware answered.
        for finished in self._downloading.keys() - self._downloader.active:
            host = self._downloading.pop(finished)
            count_down(self._connections, host)
            self._review(host)
        if not self._ready or self._is_full() or self._run.fault:
            return None
        host, _ = self._ready.popitem(last=False)
        request = self._queues.take(host)
        self._downloading[request] = host
        self._connections[host] += 1
        self.ledger.note_moving(request)
        # The downloader would keep the delay too, but count waiting requests as downloads.
        self.pause(host, self.delay(host))
        self._review(host)
        self.feeders.note_handed_out(host, self.waiting[host])
        return request

    def _is_full(self) -> bool:
        """Pages in the pipelines count too, or quick downloads would pile up before them.

        The first few are free: with slow hosts, they would keep connections from being used.
        """
        scraping = self._crawler.engine.scraper.slot
        assert scraping
        most = self._downloader.total_concurrency - self._lent
        return 0 < most <= len(self._downloading) + max(0, len(scraping.active) - most // 4)

    def _review(self, host: str) -> None:
        can_go = host in self.waiting and host not in self._paused
        if can_go and self._connections[host] < self.connection_limit(host):
            self._ready[host] = None
        else:
            self._ready.pop(host, None)

    def _end_pause(self, host: str) -> None:
        del self._paused[host]
        self._review(host)
        wake(self._crawler)

    def _let_in(self, request: Request) -> None:
        del self._held_back[request]
        self.enqueue_request(request)
        wake(self._crawler)

    def _check_later(self) -> None:
        """A server or a queue worker may never be idle."""
        self._next_check = self._loop.call_later(_SECONDS_BETWEEN_CHECKS, self._check)

    def _check(self) -> None:
        self._check_later()
        self._recover_dropped(is_idle=False)

    def _before_closing(self) -> None:
        if not self._run.fault and (
            self._recover_dropped(is_idle=True) or self.feeders.note_idle()
        ):
            raise DontCloseSpider

    def _recover_dropped(self, *, is_idle: bool) -> bool:
        requests = []
        with self._run.stopping_on_faults():
            requests = self.ledger.dropped(is_idle=is_idle)
        for request in requests:
            self.enqueue_request(request)
            wake(self._crawler)
        return bool(requests)


def frontier_of(crawler: Crawler) -> Frontier:
    return cast(Frontier, crawler.engine.scheduler)


def feeders_of(crawler: Crawler) -> Feeders:
    return frontier_of(crawler).feeders
