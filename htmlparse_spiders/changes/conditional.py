"""Asking for a page only if it has changed since the state file saw it."""

import zlib

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response

from htmlparse_spiders.changes.state_file import Remembered
from htmlparse_spiders.changes.watch import WATCH
from htmlparse_spiders.fetching.responses import FETCHED_AT, utc_time
from htmlparse_spiders.fetching.size_limit import HTML_ONLY
from htmlparse_spiders.items import Page
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.meta import pages_of

_ASKED = "htmlparse_conditions"


class ConditionalMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not (watch := WATCH.of(crawler)) or not watch.state:
            raise NotConfigured
        self._state = watch.state

    def process_request(self, request: Request) -> Response | None:
        for name in request.meta.pop(_ASKED, ()):  # they were for the hop before
            request.headers.pop(name, None)
        if not (earlier := self._earlier(request)):
            return None
        page = pages_of(request)[0]
        if earlier.html is not None and self._state.has_its_date(page, earlier):
            request.meta[FETCHED_AT] = utc_time(earlier.fetched_at)
            return self._stored(page, earlier, Response(earlier.final_url or request.url))
        if earlier.final_url == request.url and self._state.can_do_without_body(page, earlier):
            given = {"If-None-Match": earlier.etag, "If-Modified-Since": earlier.last_modified}
            conditions = {name: value.encode("latin-1") for name, value in given.items() if value}
            request.headers.update(conditions)
            request.meta[_ASKED] = list(conditions)
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        is_answer = response.status == 304 and request.meta.get(_ASKED)
        if not is_answer or not (earlier := self._earlier(request)):
            return response
        if earlier.html is None:
            pages_of(request)[0].change = "unchanged"
            return response
        return self._stored(pages_of(request)[0], earlier, response)

    def _stored(self, page: Page, earlier: Remembered, response: Response) -> Response:
        """The answer, from the stored copy, as a browser's cache gives it."""
        if self._state.needs_no_record(earlier):
            page.change = "unchanged"
        stored = {
            "Content-Type": earlier.content_type or "text/html",
            "ETag": earlier.etag,
            "Last-Modified": earlier.last_modified,
        }
        headers = response.headers.copy()
        headers.pop("Content-Encoding", None)
        headers.update({name: value.encode("latin-1") for name, value in stored.items() if value})
        body = zlib.decompress(earlier.html or b"")
        return response.replace(cls=HtmlResponse, status=200, headers=headers, body=body)

    def _earlier(self, request: Request) -> Remembered | None:
        pages = pages_of(request)
        return self._state.recall(pages[0].key) if pages and request.meta.get(HTML_ONLY) else None
