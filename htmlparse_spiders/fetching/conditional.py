"""Asking for a page only if it has changed since the state file saw it."""

import zlib
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from htmlparse_spiders.crawl.meta import pages_of
from htmlparse_spiders.crawl.state import Remembered, State, state_of
from htmlparse_spiders.fetching.size_limit import HTML_ONLY

_ASKED = "htmlparse_conditions"


class ConditionalMiddleware:
    def __init__(self, state: State) -> None:
        self._state = state

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(state_of(crawler))

    def process_request(self, request: Request) -> None:
        for name in request.meta.pop(_ASKED, ()):  # they were for the hop before
            request.headers.pop(name, None)
        earlier = self._earlier(request)
        if earlier and earlier.final_url == request.url and self._state.can_use_304(earlier):
            given = {"If-None-Match": earlier.etag, "If-Modified-Since": earlier.last_modified}
            conditions = {name: value.encode("latin-1") for name, value in given.items() if value}
            request.headers.update(conditions)
            request.meta[_ASKED] = list(conditions)

    def process_response(self, request: Request, response: Response) -> Response:
        is_answer = response.status == 304 and request.meta.get(_ASKED)
        if not is_answer or not (earlier := self._earlier(request)):
            return response
        if earlier.html is None:
            pages_of(request)[0].change = "unchanged"
            return response
        # From the stored copy, as a browser's cache does.
        stored = {
            "Content-Type": earlier.content_type or "text/html",
            "ETag": earlier.etag,
            "Last-Modified": earlier.last_modified,
        }
        headers = response.headers.copy()
        headers.pop("Content-Encoding", None)
        headers.update({name: value.encode("latin-1") for name, value in stored.items() if value})
        body = zlib.decompress(earlier.html)
        return response.replace(cls=HtmlResponse, status=200, headers=headers, body=body)

    def _earlier(self, request: Request) -> Remembered | None:
        pages = pages_of(request)
        return self._state.recall(pages[0]) if pages and request.meta.get(HTML_ONLY) else None
