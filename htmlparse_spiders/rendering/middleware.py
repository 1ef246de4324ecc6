"""Answering a request from the browser, which starts when the first such request comes."""

from typing import TYPE_CHECKING, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

if TYPE_CHECKING:
    from htmlparse_spiders.rendering.browser import GuardedBrowser

BROWSER = "htmlparse_browser"
"""The `meta` key of a request to render; its value is the browser's path."""


class RenderMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._browser: GuardedBrowser | None = None
        crawler.signals.connect(self._close, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not getattr(crawler.spider, "rendering", None):
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        if BROWSER not in request.meta:
            return None
        if self._browser is None:
            from htmlparse_spiders.rendering.browser import GuardedBrowser

            self._browser = GuardedBrowser(self._crawler, request.meta[BROWSER])
        return await self._browser.render(request)

    async def _close(self) -> None:
        if self._browser:
            await self._browser.close()
