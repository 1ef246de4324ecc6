"""Noticing the inputs that a middleware drops, of which Scrapy itself says nothing."""

import asyncio
from collections.abc import Callable
from contextvars import ContextVar
from itertools import count
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, IgnoreRequest
from twisted.python.failure import Failure

from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.items import Page
from htmlparse_spiders.runs.engine import wake
from htmlparse_spiders.runs.meta import LOCAL, NO_URL, PAGES, pages_of
from htmlparse_spiders.support.parts import Part

page_in_hand: ContextVar[Page | None] = ContextVar("page", default=None)
"""For handlers of Scrapy's item signals, which give only what came out of the pipelines."""

_HANDLERS = Part[list[object]]("page_end_handlers")
_DROPPED = Problem(
    Code.EXTRACTION_FAILED, "A middleware or signal handler dropped the request, or its page."
)


class Unfinished(DropItem):
    """Drops a page that is still to get its record: in a later run, or from another request."""

    def __init__(self, reason: str = "the run is stopping") -> None:
        super().__init__(reason, log_level="DEBUG")


_Entries = dict[int, tuple[Page, Request]]


class Ledger:
    """The pages that have left the spider, and are in neither the frontier nor the pipelines."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._tickets = count(1)
        self._sent: _Entries = {}  # on their way through the spider middleware
        self._moving: _Entries = {}  # in the engine's hands
        self.handovers: set[asyncio.Task[None]] = set()
        crawler.signals.connect(self.note_moving, signals.request_scheduled)

    def note_sent(self, request: Request) -> None:
        for page in pages_of(request):
            page.ticket = page.ticket or next(self._tickets)
            self._sent[page.ticket] = page, request

    def note_moving(self, request: Request) -> None:
        for page in pages_of(request):
            self._sent.pop(page.ticket, None)
            self._moving[page.ticket] = page, request

    def note_safe(self, page: Page) -> None:
        self._sent.pop(page.ticket, None)
        self._moving.pop(page.ticket, None)

    def dropped(self, *, is_idle: bool) -> list[Request]:
        """For each page that is nowhere any more, a request that goes straight to its errback.

        A page that has already failed goes straight to the pipelines instead.
        """
        engine = self._crawler.engine
        assert engine.scraper.slot
        alive = engine.downloader.active | engine.scraper.slot.active
        lost = [entry for entry in self._moving.values() if entry[1] not in alive]
        # Spider middleware may hold a request for as long as it likes.
        lost += self._sent.values() if is_idle else ()
        requests = []
        for page, request in lost:
            self.note_safe(page)
            if page.error and page.html is None:
                self.handovers.add(task := asyncio.create_task(self._hand_over(page, request)))
                task.add_done_callback(self._end_handover)
            else:
                page.error, page.html = _DROPPED, None
                meta = request.meta | {PAGES: [page], LOCAL: True}
                requests.append(request.replace(url=NO_URL, meta=meta))
        return requests

    async def _hand_over(self, page: Page, request: Request) -> None:
        """Past the spider middleware, which sees what an errback yields and may drop it again."""
        failure = Failure(IgnoreRequest())
        failure.request = request  # type: ignore[attr-defined]
        await self._crawler.engine.scraper.start_itemproc_async(page, response=failure)

    def _end_handover(self, task: asyncio.Task[None]) -> None:
        self.handovers.remove(task)
        wake(self._crawler)


def on_page_end(crawler: Crawler, handler: Callable[[Page, Any], object]) -> None:
    """`handler` gets each page that leaves the pipelines for good, and its item unless dropped."""

    def note(item: Any, exception: BaseException | None = None) -> object:
        page = None if isinstance(exception, Unfinished) else page_in_hand.get()
        return handler(page, None if exception else item) if page else None

    for end in (signals.item_scraped, signals.item_dropped):
        crawler.signals.connect(note, end)
    _HANDLERS.made_once(crawler, list).append(note)  # a signal holds it only weakly
