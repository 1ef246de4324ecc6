"""A host's limit, delay and pause, held across every worker that shares a Redis."""

import asyncio
import random
from typing import Any, cast
from uuid import uuid4

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from htmlparse_spiders.fetching.retries import RetryPolicy
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.frontier import frontier_of
from htmlparse_spiders.runs.meta import pages_of, slot_of
from htmlparse_spiders.shared_queue import scripts
from htmlparse_spiders.shared_queue.spiders import QueueSpider

_LEASE = "htmlparse_host_lease"
_SPARE_SECONDS = 5
_LONGEST_SLEEP = 1


class SharedHostLimitMiddleware(Component):
    """Each download holds a lease, which expires by itself if its worker dies."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._spider = cast(QueueSpider, crawler.spider)
        self._policy = RetryPolicy(crawler.settings)

    async def process_request(self, request: Request) -> Request | None:
        frontier, host, name = frontier_of(self._crawler), slot_of(request), uuid4().hex
        limit, delay = frontier.connection_limit(host), frontier.delay(host)
        seconds = request.meta["download_timeout"] + _SPARE_SECONDS + 1.5 * delay
        terms = (limit, name, int(1000 * seconds), int(1000 * delay))
        while wait := await self._ask(scripts.LEASE, host, *terms) / 1000:
            if pages_of(request) and (wait > _LONGEST_SLEEP or self._run.is_stopping):
                # In the frontier, it keeps no other host's request from a connection.
                frontier.pause(host, wait)
                return request.copy()
            await asyncio.sleep(max(wait, 0) + random.uniform(0.01, 0.1))
        request.meta[_LEASE] = host, name
        return None

    async def process_response(self, request: Request, response: Response) -> Response:
        await self._release(request, self._policy.pause(response))
        return response

    async def process_exception(self, request: Request, exception: Exception) -> None:
        await self._release(request, 0)

    async def _release(self, request: Request, pause: float) -> None:
        if lease := request.meta.pop(_LEASE, None):
            await self._ask(scripts.RELEASE, *lease, int(1000 * pause))

    async def _ask(self, script: str, host: str, *arguments: object) -> Any:
        keys = f"htmlparse:host:{host}", f"htmlparse:pause:{host}"
        with self._spider.stopping_on_faults():
            return await self._spider.queue.redis.eval(script, len(keys), *keys, *arguments)
        raise IgnoreRequest  # after a fault nothing is stored, so the page is not blamed
