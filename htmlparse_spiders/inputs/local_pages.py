"""Answering the requests that need no fetch, so that every page goes one way through Scrapy."""

import asyncio

from scrapy import Request
from scrapy.http import HtmlResponse, Response

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.inputs.saved import read_saved
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.meta import LOCAL, pages_of, slot_of


class LocalPagesMiddleware(Component):
    """It comes first, so no other downloader middleware is asked to send these."""

    async def process_request(self, request: Request) -> Response | None:
        if not request.meta.get(LOCAL):
            slot_of(request)  # for robots.txt, whose redirects do not pass the frontier
            return None
        page = pages_of(request)[0]
        if page.html is None and not page.error:
            await asyncio.to_thread(read_saved, page, self._options.max_size)
        # A stored error page is extracted, as a fetched one is.
        if page.error and (page.html is None or page.error.code is not Code.HTTP_STATUS):
            raise PageError(page.error.code, page.error.message)
        if isinstance(page.html, str):
            return HtmlResponse(
                request.url, body=page.html.encode(errors="replace"), encoding="utf-8"
            )
        return HtmlResponse(request.url, body=page.html or b"")
