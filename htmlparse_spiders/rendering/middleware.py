"""Answering a request from the browser, which starts when the first such request comes."""

import asyncio
from typing import TYPE_CHECKING

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import Response

from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.meta import BROWSER

if TYPE_CHECKING:
    from htmlparse_spiders.rendering.browser import GuardedBrowser


class RunIsStopping(IgnoreRequest):
    """The page was still waiting for its turn in the browser."""


class RenderMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self._options.renders:
            raise NotConfigured
        self._browser: GuardedBrowser | None = None
        self._places = asyncio.Semaphore(self._options.render_pages)
        crawler.signals.connect(self._close, signals.engine_stopped)

    async def process_request(self, request: Request) -> Response | None:
        if BROWSER not in request.meta:
            return None
        if self._browser is None:
            from htmlparse_spiders.rendering.browser import GuardedBrowser

            self._browser = GuardedBrowser(self._crawler, request.meta[BROWSER])
        async with self._places:
            if not self._crawler.engine.running or self._run.is_stopping:
                raise RunIsStopping
            return await self._browser.render(request)

    async def _close(self) -> None:
        if self._browser:
            await self._browser.close()
