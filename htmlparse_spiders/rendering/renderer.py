"""Deciding which fetched pages go to the browser, and what becomes of the result."""

import asyncio
from collections.abc import Awaitable, Callable

from cssselect import SelectorError, parse
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.failures import problem_of
from htmlparse_spiders.fetching.responses import read_response
from htmlparse_spiders.items import Page
from htmlparse_spiders.output.run import is_stopping
from htmlparse_spiders.rendering.finding import find_browser
from htmlparse_spiders.rendering.middleware import BROWSER
from htmlparse_spiders.settings.addon import add_components

_CHALLENGES = {"bot-detected", "captcha"}


class Renderer:
    """Every page is fetched plainly first: that applies robots.txt, the limits and the retries."""

    def __init__(self, crawler: Crawler, *, always: bool, wait_for: str | None) -> None:
        settings = crawler.settings
        self._crawler = crawler
        self._always = always
        self._wait_for = wait_for
        self._browser = find_browser(settings["HTMLPARSE_BROWSER"])
        self._places: asyncio.Semaphore | None = None
        try:
            parse(wait_for or "*")
        except SelectorError as error:
            raise RunError(f"wait_for takes a CSS selector: {error}") from None
        middleware = "htmlparse_spiders.rendering.middleware.RenderMiddleware"
        add_components(settings, {"DOWNLOADER_MIDDLEWARES": {middleware: 960}})

    async def extract(self, page: Page, load: Callable[[Page], Awaitable[None]]) -> None:
        """`load` the page as it was fetched, then again as the browser shows it, if need be."""
        wanted = page.formats
        page.formats = (*wanted, "parse")  # for the verdict
        await load(page)
        page.formats = wanted
        content = page.content
        if page.error or not (page.fetch and content):
            return
        # A browser might pass a challenge, and we report those instead.
        is_challenge = _CHALLENGES.intersection(content.access_restrictions)
        if is_challenge or not (self._always or content.is_script_shell):
            return
        try:
            read_response(page, await self._render(page.fetch.final_url))
        except Exception as error:
            problem = problem_of(error)
            if self._always:
                page.content, page.metadata, page.error = None, None, problem
            else:
                page.fetch.render_error = problem.message
                content.reason = f"The page is an empty script shell. {problem.message}"
        else:
            await load(page)

    async def _render(self, url: str) -> Response:
        settings = self._crawler.settings
        self._places = self._places or asyncio.Semaphore(settings.getint("HTMLPARSE_RENDER_PAGES"))
        meta = {
            BROWSER: self._browser,
            "wait_for": self._wait_for,
            "download_timeout": settings.getfloat("HTMLPARSE_RENDER_TIMEOUT"),
            "dont_retry": True,
            "dont_redirect": True,
        }
        async with self._places:
            if is_stopping(self._crawler):
                raise asyncio.CancelledError
            return await self._crawler.engine.download_async(Request(url, meta=meta))
