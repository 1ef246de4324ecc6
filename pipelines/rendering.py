"""Sending the pages that need it back to the frontier, as requests for the browser."""

from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from htmlparse_spiders.items import Fetch, Page, PrimaryContent
from htmlparse_spiders.items.answer import Turn
from htmlparse_spiders.items.results import Results
from htmlparse_spiders.readers.table import HTML, is_readable, read_media_type, readers_of_answer
from htmlparse_spiders.rendering.browser_path import find_browser
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.frontier import frontier_of
from htmlparse_spiders.runs.ledger import Unfinished
from htmlparse_spiders.runs.meta import BROWSER, PAGES

_CHALLENGES = {"bot-detected", "captcha"}


class RenderingPipeline(Component):
    """Every page is fetched plainly first: that applies robots.txt, the limits and the retries.

    What the browser shows comes to the spider, and through the pipelines, as any answer does.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self._options.renders:
            raise NotConfigured
        self._browser = find_browser(self._options.browser)

    def process_item(self, item: Any) -> Any:
        if not isinstance(item, Page) or item.error or not (item.fetch and item.content):
            return item
        if item.fetch.render_error:
            item.content.reason = f"The page is an empty script shell. {item.fetch.render_error}"
            return item
        is_plain = not (item.fetch.rendered or item.is_stored or item.answer.turn is Turn.SECOND)
        if not (is_plain and self._is_wanted(item.content) and _is_web_page(item, item.fetch)):
            return item
        item.results = Results()
        frontier_of(self._crawler).ledger.note_sent(request := self._request(item, item.fetch))
        self._crawler.engine.crawl(request)
        raise Unfinished("it goes to the browser")

    def _is_wanted(self, content: PrimaryContent) -> bool:
        # A browser might pass a challenge, and we report those instead.
        is_challenge = _CHALLENGES.intersection(content.access_restrictions)
        return not is_challenge and (self._options.render == "always" or content.needs_scripts)

    def _request(self, page: Page, fetch: Fetch) -> Request:
        meta = fetch.asked_with.get("meta", {}) | {
            "verbatim_url": True,
            BROWSER: self._browser,
            PAGES: [page],
            "wait_for": self._options.wait_for,
            "download_timeout": self._options.render_timeout,
            "dont_retry": True,
            "dont_redirect": True,
        }
        spider: Any = self._crawler.spider
        return Request(
            fetch.final_url,
            spider.parse,
            headers=fetch.asked_with.get("headers"),
            meta=meta,
            priority=1,  # or a host's whole list would be fetched before its first render
            dont_filter=True,
            errback=spider.not_rendered,
        )


def _is_web_page(page: Page, fetch: Fetch) -> bool:
    """A browser would download a document, and show HTML of another type as its source."""
    kind, body = read_media_type(fetch.headers.get("content-type", "")), page.answer.body or b""
    return is_readable(kind, body, html_only=True) and readers_of_answer(kind, body)[:1] == [HTML]
