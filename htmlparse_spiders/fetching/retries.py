"""Trying again: after a wait, from the first hop, and with a new time allowance."""

import socket
from email.utils import mktime_tz, parsedate_tz
from time import time

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadConnectionRefusedError,
    DownloadTimeoutError,
)
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from htmlparse_spiders.errors import PageError
from htmlparse_spiders.fetching.cookies import SET_COOKIES
from htmlparse_spiders.fetching.time_limit import SPENT
from htmlparse_spiders.options import Options
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.frontier import frontier_of
from htmlparse_spiders.runs.meta import WAIT, slot_of

GUESSED_SCHEME = "htmlparse_guessed_scheme"
"""The `meta` key of a request whose URL was listed without http: or https:."""
ONE_TIMEOUT = "htmlparse_one_timeout"
"""The `meta` key of a request whose allowance is too long to be given twice."""

_FIRST_HOP = "htmlparse_first_hop"
_OF_THE_CHAIN = (
    "redirect_times",
    "redirect_ttl",
    "redirect_urls",
    "redirect_reasons",
    SET_COOKIES,
    SPENT,
)
_FIRST_BACKOFF_SECONDS = 0.5


class RetryPolicy:
    def __init__(self, settings: BaseSettings) -> None:
        self.statuses = set(map(int, settings.getlist("RETRY_HTTP_CODES")))
        self.longest_wait = Options.max_retry_after.value_in(settings)
        self.is_enabled = settings.getbool("RETRY_ENABLED")
        self.times = settings.getint("RETRY_TIMES") if self.is_enabled else 0
        self._error_names = settings.getlist("RETRY_EXCEPTIONS")
        self._is_users_list = bool(settings.getpriority("RETRY_EXCEPTIONS"))
        if self._is_users_list:
            self._errors()  # a mistake in it shows at start-up

    def _errors(self) -> tuple[type[Exception], ...]:
        """Loaded late: Scrapy's list names its own HTTP client, which is slow to import."""
        return tuple(map(load_object, self._error_names))

    def may_pass(self, error: Exception) -> bool:
        if isinstance(error, CannotResolveHostError) and not self._is_users_list:
            return getattr(error.__cause__, "errno", None) == socket.EAI_AGAIN
        if isinstance(error, PageError) and not self._is_users_list:
            return False
        return isinstance(error, self._errors())

    def pause(self, response: Response) -> float:
        """How long to leave the host that gave this answer alone."""
        wait = retry_after(response) if response.status in self.statuses else 0
        return wait if 0 < wait <= self.longest_wait else 0


class RetryMiddleware(Component):
    """Scrapy's own neither waits nor obeys Retry-After, and repeats only the last redirect."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._policy = RetryPolicy(crawler.settings)

    def process_request(self, request: Request) -> None:
        if self._may_retry(request) and _FIRST_HOP not in request.meta:
            first = {name: getattr(request, name) for name in ("url", "method", "body", "cookies")}
            request.meta[_FIRST_HOP] = first | {"headers": request.headers.copy()}

    def process_response(self, request: Request, response: Response) -> Request | Response:
        policy = self._policy
        if response.status not in policy.statuses:
            return response
        frontier_of(self._crawler).pause(slot_of(request), policy.pause(response))
        if retry_after(response) > policy.longest_wait:
            return response
        return self._again(request, str(response.status)) or response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        if isinstance(exception, DownloadTimeoutError) and request.meta.get(ONE_TIMEOUT):
            return None
        return self._again(request, exception) if self._policy.may_pass(exception) else None

    def _may_retry(self, request: Request) -> bool:
        return self._policy.is_enabled and not request.meta.get("dont_retry")

    def _again(self, request: Request, reason: str | Exception) -> Request | None:
        if not self._may_retry(request):
            return None
        assert self._crawler.spider
        first = request.meta.get(_FIRST_HOP, {}) if "redirect_urls" in request.meta else {}
        meta = {name: value for name, value in request.meta.items() if name not in _OF_THE_CHAIN}
        meta[WAIT] = backoff(meta.get("retry_times", 0))
        return get_retry_request(
            request.replace(meta=meta, **first),
            spider=self._crawler.spider,
            reason=reason,
            priority_adjust=meta.get("priority_adjust"),
        )


class PlainHttpMiddleware:
    """A URL listed without a scheme is tried over http where https cannot connect."""

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        meta = request.meta
        is_first_hop = meta.get(GUESSED_SCHEME) and "redirect_urls" not in meta
        is_refused = isinstance(exception, DownloadConnectionRefusedError)
        if not (is_first_hop and is_refused and request.url.startswith("https:")):
            return None
        plain = request.replace(url=request.url.replace("https:", "http:", 1))
        plain.meta.pop(_FIRST_HOP, None)
        return plain


def backoff(failures_before: int) -> float:
    """Seconds until the next attempt."""
    return _FIRST_BACKOFF_SECONDS * 2.0**failures_before


def retry_after(response: Response) -> float:
    value = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    if value.isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return mktime_tz(date) - time() if date and date[0] <= 9999 else 0
