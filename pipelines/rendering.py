"""Sending the pages that need it to the browser, and extracting what it shows."""

import asyncio
from typing import Any, Self
from weakref import WeakValueDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from htmlparse_spiders.fetching.failures import problem_of
from htmlparse_spiders.fetching.responses import read_response
from htmlparse_spiders.items import Fetch, Page, PrimaryContent
from htmlparse_spiders.items.answer import Turn
from htmlparse_spiders.pipelines.extraction import ExtractionPipeline
from htmlparse_spiders.rendering.browser_path import find_browser
from htmlparse_spiders.rendering.middleware import BROWSER
from htmlparse_spiders.rendering.options import Rendering
from htmlparse_spiders.runs.frontier import frontier_of
from htmlparse_spiders.runs.ledger import Unfinished
from htmlparse_spiders.runs.meta import RENDERED_PAGE, slot_of
from htmlparse_spiders.runs.run import run_of

_CHALLENGES = {"bot-detected", "captcha"}


class RenderingPipeline:
    """Every page is fetched plainly first: that applies robots.txt, the limits and the retries."""

    def __init__(self, crawler: Crawler, rendering: Rendering) -> None:
        self._crawler = crawler
        self._rendering = rendering
        self._browser = find_browser(crawler.settings["HTMLPARSE_BROWSER"])
        self._places = asyncio.Semaphore(crawler.settings.getint("HTMLPARSE_RENDER_PAGES"))
        self._places_by_host: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (rendering := getattr(crawler.spider, "rendering", None)):
            raise NotConfigured
        return cls(crawler, rendering)

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, Page) or item.error or not (item.fetch and item.content):
            return item
        if item.is_stored or item.answer.turn is Turn.SECOND or not self._is_wanted(item.content):
            return item
        try:
            read_response(item, await self._render(item, item.fetch))
        except Unfinished:
            raise
        except Exception as error:
            problem = problem_of(error)
            if self._rendering.always:
                item.fail(problem)
            else:
                item.fetch.render_error = problem.message
                item.content.reason = f"The page is an empty script shell. {problem.message}"
            return item
        extraction = self._crawler.get_item_pipeline(ExtractionPipeline)
        return await extraction.process_item(item) if extraction else item

    def _is_wanted(self, content: PrimaryContent) -> bool:
        # A browser might pass a challenge, and we report those instead.
        is_challenge = _CHALLENGES.intersection(content.access_restrictions)
        return not is_challenge and (self._rendering.always or content.is_script_shell)

    async def _render(self, page: Page, fetch: Fetch) -> Response:
        meta = fetch.asked_with.get("meta", {}) | {
            "verbatim_url": True,
            BROWSER: self._browser,
            RENDERED_PAGE: page,
            "wait_for": self._rendering.wait_for,
            "download_timeout": self._crawler.settings.getfloat("HTMLPARSE_RENDER_TIMEOUT"),
            "dont_retry": True,
            "dont_redirect": True,
        }
        engine = self._crawler.engine
        request = Request(fetch.final_url, headers=fetch.asked_with.get("headers"), meta=meta)
        host = slot_of(request)
        hosts_places = asyncio.Semaphore(frontier_of(self._crawler).places(host))
        async with self._places_by_host.setdefault(host, hosts_places), self._places:
            # After Ctrl-C or a fault, a resumed run renders the pages that were still waiting.
            if not engine.running or run_of(self._crawler).fault:
                raise Unfinished
            return await engine.download_async(request)
