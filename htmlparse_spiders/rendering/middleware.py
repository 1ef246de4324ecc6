"""Answering a request from the browser, which starts when the first such request comes."""

import asyncio
from typing import TYPE_CHECKING, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import Response

from htmlparse_spiders.options import options_of
from htmlparse_spiders.runs.meta import BROWSER
from htmlparse_spiders.runs.run import run_of

if TYPE_CHECKING:
    from htmlparse_spiders.rendering.browser import GuardedBrowser


class RunIsStopping(IgnoreRequest):
    """The page was still waiting for its turn in the browser."""


class RenderMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._browser: GuardedBrowser | None = None
        self._places = asyncio.Semaphore(options_of(crawler).render_pages)
        crawler.signals.connect(self._close, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not options_of(crawler).renders:
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        if BROWSER not in request.meta:
            return None
        if self._browser is None:
            from htmlparse_spiders.rendering.browser import GuardedBrowser

            self._browser = GuardedBrowser(self._crawler, request.meta[BROWSER])
        async with self._places:
            if not self._crawler.engine.running or run_of(self._crawler).is_stopping:
                raise RunIsStopping
            return await self._browser.render(request)

    async def _close(self) -> None:
        if self._browser:
            await self._browser.close()
