"""Obeying robots.txt, in memory that does not grow with the number of hosts."""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass
from time import monotonic
from typing import Any

from ada_url import URL
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    DownloadTimeoutError,
    NotConfigured,
    ResponseDataLossError,
)

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.fetching.responses import ANSWERS
from htmlparse_spiders.fetching.retries import RetryPolicy, backoff, retry_after
from htmlparse_spiders.fetching.robots_rules import BYTES_READ, Rules
from htmlparse_spiders.fetching.size_limit import FIRST_BYTES
from htmlparse_spiders.fetching.urls import fetchable
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.frontier import frontier_of
from htmlparse_spiders.runs.meta import USERS, pages_of, slot_of
from htmlparse_spiders.support.bot_name import bot_name

_SITES_KEPT = 2000
_SECONDS_KEPT = 24 * 3600
_SECONDS_UNTIL_ASKING_AGAIN = 10
_SHORT_WAIT_SECONDS = 0.25  # left to the downloader
_BROKEN = (DownloadTimeoutError, DownloadFailedError, ResponseDataLossError)
_UNREACHED = (CannotResolveHostError, DownloadConnectionRefusedError)


@dataclass(slots=True)
class _Site:
    asking: asyncio.Task[Exception | None] | None = None
    """Its result is the error of a host that gave no answer."""
    expiry: float = 0
    rules: Rules | None = None
    fault: str | None = None
    """Why the rules could not be read, which forbids everything."""
    faults_in_a_row: int = 0
    will_retry: bool = False
    next_turn: float = 0


class RobotsMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self._token = bot_name(crawler.settings)
        self._retries = RetryPolicy(crawler.settings)
        self._sites: OrderedDict[str, _Site] = OrderedDict()

    async def process_request(self, request: Request) -> Request | None:
        if request.meta.get("dont_obey_robotstxt"):
            return None
        url = fetchable(request.url)
        site = self._site(url.origin)
        if site.asking is None and site.expiry <= monotonic():
            site.asking = asyncio.create_task(self._ask(site, url, request))
        if site.asking and (error := await asyncio.shield(site.asking)):
            raise error  # the page's own retries ask again
        if site.fault and site.will_retry:
            return await self._later(request, site.expiry - monotonic())
        if site.fault:
            raise PageError(
                Code.ROBOTS_DISALLOWED,
                f"robots.txt could not be read ({site.fault}), which forbids the whole site until "
                "it can be. Try again later (--retry-failed).",
                is_outage=True,
            )
        if not site.rules:
            return None
        if not site.rules.allows(request.url):
            raise PageError(Code.ROBOTS_DISALLOWED, f"robots.txt disallows {request.url}")
        delay = min(site.rules.crawl_delay, self._options.max_crawl_delay)
        return await self._keep_delay(site, request, delay) if delay else None

    def _site(self, origin: str) -> _Site:
        site = self._sites.setdefault(origin, _Site())
        self._sites.move_to_end(origin)
        if len(self._sites) > _SITES_KEPT:
            self._sites.popitem(last=False)
        return site

    async def _later(self, request: Request, seconds: float) -> Request:
        """A page waits in the frontier, where it keeps no other host's request from a place."""
        frontier_of(self._crawler).pause(slot_of(request), seconds)
        if not pages_of(request):  # it may not have come through the frontier
            await asyncio.sleep(seconds)
        return request.replace(dont_filter=True)

    async def _keep_delay(self, site: _Site, request: Request, delay: float) -> Request | None:
        """As the delay of the downloader's slot, which the frontier and a queue's workers keep."""
        request.meta["autothrottle_dont_adjust_delay"] = True
        if slot := self._crawler.engine.downloader.slots.get(slot_of(request)):
            slot.delay, slot.jitter = max(slot.delay, delay), 0
            if not site.next_turn and not slot.active:
                slot.lastseen = 0  # robots.txt itself earns the first page no wait
        # These left the frontier before the delay was known.
        if (wait := site.next_turn - monotonic()) > _SHORT_WAIT_SECONDS and pages_of(request):
            return await self._later(request, wait)
        site.next_turn = monotonic() + delay
        frontier_of(self._crawler).pause(slot_of(request), delay)
        return None

    async def _ask(self, site: _Site, url: URL, page: Request) -> Exception | None:
        answers: list[tuple[str, int]] = []
        try:
            with frontier_of(self._crawler).connection_lent():
                response = await self._crawler.engine.download_async(_request(url, page, answers))
        except Exception as error:
            status = answers[-1][1] if answers else 0
            if _is_server_error(status):
                self._note_fault(site, f"the server answered {status}")
            elif 200 <= status < 300 and isinstance(error, _BROKEN):
                self._note_fault(site, "it was cut short")
            elif status < 400 and (own := _own_error(error, is_redirected=bool(answers))):
                return own
            else:  # such as endless redirects, which the RFC counts as no file
                self._note_rules(site, None)
        else:
            if _is_server_error(status := response.status):
                self._note_fault(site, f"the server answered {status}", retry_after(response))
            else:
                self._note_rules(site, Rules(response.body, self._token) if status < 300 else None)
        finally:
            site.asking = None
        return None

    def _note_rules(self, site: _Site, rules: Rules | None) -> None:
        site.rules, site.fault, site.faults_in_a_row = rules, None, 0
        site.expiry = monotonic() + _SECONDS_KEPT

    def _note_fault(self, site: _Site, cause: str, asked_wait: float = 0) -> None:
        longest_wait = self._retries.longest_wait
        site.will_retry = site.faults_in_a_row < self._retries.times and asked_wait <= longest_wait
        wait = backoff(site.faults_in_a_row) if site.will_retry else _SECONDS_UNTIL_ASKING_AGAIN
        site.expiry = monotonic() + max(wait, min(asked_wait, longest_wait))
        site.fault = cause
        site.faults_in_a_row += 1


def _request(url: URL, page: Request, answers: list[tuple[str, int]]) -> Request:
    """It goes the way that the page will, so a page with a proxy does not give us away."""
    meta: dict[str, Any] = {"dont_obey_robotstxt": True, "dont_retry": True}
    meta |= {ANSWERS: answers, FIRST_BYTES: BYTES_READ, "proxy": page.meta.get("proxy")}
    meta[USERS] = page.meta.get(USERS)
    headers = {"Proxy-Authorization": page.headers.get("Proxy-Authorization")}
    return Request(
        URL("/robots.txt", url.href).href,
        headers={name: value for name, value in headers.items() if value},
        meta={name: value for name, value in meta.items() if value is not None},
    )


def _is_server_error(status: int) -> bool:
    return status >= 500 or status == 429


def _own_error(error: Exception, *, is_redirected: bool) -> Exception | None:
    """What a page gets where the host is down: not a refusal, but the reason."""
    if isinstance(error, _BROKEN) or (is_redirected and isinstance(error, _UNREACHED)):
        named = type(error)(f"{str(error).removesuffix('.')} (asking for robots.txt).")
        named.__cause__ = error.__cause__
        return named
    if isinstance(error, PageError):
        return error if error.problem.code == Code.TLS or not is_redirected else None
    return error if isinstance(error, _UNREACHED) else None
