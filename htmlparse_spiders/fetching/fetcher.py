"""Fetching one page to the end: its attempts, and the waits between them."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from email.utils import mktime_tz, parsedate_tz
from time import monotonic, time
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadConnectionRefusedError
from scrapy.http import Response

from htmlparse_spiders.fetching.failures import may_pass, problem_of
from htmlparse_spiders.fetching.responses import ANSWERS, read_response
from htmlparse_spiders.fetching.size_limit import HTML_ONLY
from htmlparse_spiders.fetching.urls import fetchable, has_scheme
from htmlparse_spiders.items import Fetch, Page

_FIRST_BACKOFF_SECONDS = 0.5


class Fetcher:
    def __init__(
        self, crawler: Crawler, pause: Callable[[float], Awaitable[None]] = asyncio.sleep
    ) -> None:
        settings = crawler.settings
        self._crawler = crawler
        self._pause = pause
        self._retries = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self._passing_statuses = set(map(int, settings.getlist("RETRY_HTTP_CODES")))
        self._longest_wait = settings.getfloat("HTMLPARSE_MAX_RETRY_AFTER")
        self._quiet_until: dict[str, float] = {}

    async def fetch(self, page: Page, headers: dict[str, str] | None = None, **meta: Any) -> None:
        """Fill in the page from its URL. A failure becomes the page's `error`."""
        answers: list[tuple[str, int]] = []
        meta |= {HTML_ONLY: True, ANSWERS: answers}
        try:
            read_response(page, await self.download(page.url or "", headers, **meta))
        except Exception as error:  # whatever happened, this input gets its record
            page.html, page.error = None, problem_of(error)
            page.fetch = Fetch(*answers[-1], datetime.now(UTC)) if answers else None

    async def download(
        self, listed: str, headers: dict[str, str] | None = None, **meta: Any
    ) -> Response:
        """The last attempt's response, whatever its status, or its exception."""
        url = fetchable(listed)
        meta["dont_retry"] = True  # Scrapy's retries neither wait nor start from the first hop
        retries = 0
        while True:
            while (quiet := self._quiet_until.get(url.host, 0) - monotonic()) > 0:
                await self._pause(quiet)
            self._quiet_until.pop(url.host, None)
            request = Request(url.href, headers=headers, meta=meta)
            try:
                response = await self._crawler.engine.download_async(request)
            except Exception as error:
                refused = isinstance(error, DownloadConnectionRefusedError)
                if refused and url.protocol == "https:" and not has_scheme(listed):
                    url.protocol = "http:"
                    continue
                if retries == self._retries or not may_pass(error):
                    raise
            else:
                if response.status not in self._passing_statuses:
                    return response
                wait = _retry_after(response)
                if 0 < wait <= self._longest_wait:
                    self._quiet_until[url.host] = monotonic() + wait
                if retries == self._retries or wait > self._longest_wait:
                    return response
            await self._pause(_FIRST_BACKOFF_SECONDS * 2**retries)
            retries += 1
            self._crawler.stats.inc_value("retry/count")


def _retry_after(response: Response) -> float:
    value = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    if value.isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return mktime_tz(date) - time() if date and date[0] <= 9999 else 0
