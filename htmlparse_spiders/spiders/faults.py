"""Ending the run at an error that costs more than one page. Scrapy would log it and go on."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from traceback import walk_tb
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from twisted.python.failure import Failure

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.size_limit import OR_INDEX
from htmlparse_spiders.inputs.indexes import is_index
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.meta import pages_of


class FaultsMiddleware(Component):
    """It sits next to the engine, so it gets the errors that no other middleware has handled."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.connect(self._watch_callbacks, signals.spider_opened)
        crawler.signals.connect(self._note_error, signals.spider_error)

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        """After any other error, the inputs that were read get their records first."""
        try:
            async for each in start:
                yield each
        except (RunError, sqlite3.Error) as error:
            self._run.fail_with(error)
        except BaseException as error:
            # A panic in a Rust library is no Exception, and Scrapy would wait for ever.
            if type(error).__name__ != "PanicException":
                raise
            self._run.fail_with(error)

    def process_spider_exception(
        self, response: Response | None, exception: Exception
    ) -> list[Any] | None:
        if not (response and response.request) or isinstance(exception, CloseSpider):
            return None
        is_listed_index = response.meta.get(OR_INDEX) and is_index(response.body)
        if not (is_listed_index or self._is_for_no_page(response.request)):
            return None  # the ledger gives the page its record
        self._run.fail_with(exception)
        return []

    def _note_error(self, failure: Failure, response: object) -> None:
        """An errback's error passes no middleware. `response` is then the download's failure."""
        request = getattr(response, "request", None)
        if isinstance(response, Failure) and request and self._is_for_no_page(request):
            assert failure.value
            self._run.fail_with(failure.value)

    def _is_for_no_page(self, request: Request) -> bool:
        """Whether it is for a sitemap, a feed, or a step in the search for them."""
        assert self._crawler.spider
        return bool(pages_of(request)) and request.callback != self._crawler.spider.parse

    def _watch_callbacks(self) -> None:
        """A timer's callback has no caller but the event loop."""
        loop = asyncio.get_running_loop()
        earlier = loop.get_exception_handler() or type(loop).default_exception_handler

        def handle(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
            error = context.get("exception")
            if "handle" in context and error and _is_ours(error) and not self._run.is_stopping:
                self._run.fail_with(error)
            else:
                earlier(loop, context)

        loop.set_exception_handler(handle)


def _is_ours(error: BaseException) -> bool:
    """Other crawls may share the loop."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__))
    return any(name.startswith("htmlparse_spiders.") for name in modules)
