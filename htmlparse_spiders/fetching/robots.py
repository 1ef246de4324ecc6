"""Obeying robots.txt, in memory that does not grow with the number of hosts."""

import asyncio
import logging
from collections import OrderedDict
from time import monotonic
from typing import Self

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.httpobj import urlparse_cached

from htmlparse_spiders.errors import Code, PageError

logger = logging.getLogger(__name__)

_SITES_KEPT = 2000
_BYTES_READ = 512 * 1024  # RFC 9309 asks for at least 500 KiB
_SECONDS_KEPT = 24 * 3600
_SECONDS_UNTIL_ASKING_AGAIN = 60

# A site's rules, or None for no rules, and when to fetch them again.
_Rules = tuple[Protego | None, float]


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self._sites: OrderedDict[str, asyncio.Task[_Rules]] = OrderedDict()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        url = urlparse_cached(request)
        site = f"{url.scheme}://{url.netloc}"
        task = self._sites.pop(site, None)
        if task is None or (task.done() and task.result()[1] < monotonic()):
            task = asyncio.create_task(self._fetch(site))
        self._sites[site] = task
        if len(self._sites) > _SITES_KEPT:
            self._sites.popitem(last=False)
        rules, _ = await task
        if rules and not rules.can_fetch(request.url, self._agent):
            raise PageError(Code.ROBOTS_DISALLOWED, f"robots.txt disallows {request.url}")

    async def _fetch(self, site: str) -> _Rules:
        request = Request(
            f"{site}/robots.txt", meta={"dont_obey_robotstxt": True, "dont_retry": True}
        )
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception as error:  # the page's own request will meet the fault, and report it
            logger.debug("No robots.txt from %s: %s", site, error)
            return None, monotonic() + _SECONDS_UNTIL_ASKING_AGAIN
        if response.status >= 500 or response.status == 429:
            return None, monotonic() + _SECONDS_UNTIL_ASKING_AGAIN
        text = response.body[:_BYTES_READ].decode("utf-8-sig", "replace")
        return Protego.parse(text) if response.status < 300 else None, monotonic() + _SECONDS_KEPT
