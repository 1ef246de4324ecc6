"""The limit on connections to a host, held across every worker that shares a Redis."""

import asyncio
import random
from typing import Any, Self
from uuid import uuid4

from redis.exceptions import RedisError
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from htmlparse_spiders.output.run import stop_run
from htmlparse_spiders.shared_queue import scripts

_LEASE = "htmlparse_host_lease"
_SPARE_SECONDS = 5


class SharedHostLimitMiddleware:
    """Each download holds a lease, which expires by itself if its worker dies."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._limit = crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        delay = crawler.settings.getfloat("DOWNLOAD_DELAY")
        self._spare = _SPARE_SECONDS + 1.5 * delay * self._limit
        self._redis: Any = crawler.spider.queue.redis  # type: ignore[union-attr]

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        host, name = f"htmlparse:host:{urlparse_cached(request).hostname}", uuid4().hex
        milliseconds = int(1000 * (request.meta["download_timeout"] + self._spare))
        lease = ("EVAL", scripts.LEASE, 1, host, self._limit, name, milliseconds)
        while not await self._command(*lease):
            await asyncio.sleep(random.uniform(0.02, 0.1))
        request.meta[_LEASE] = host, name

    async def process_response(self, request: Request, response: Response) -> Response:
        await self._release(request)
        return response

    async def process_exception(self, request: Request, exception: Exception) -> None:
        await self._release(request)

    async def _release(self, request: Request) -> None:
        if lease := request.meta.pop(_LEASE, None):
            await self._command("ZREM", *lease)

    async def _command(self, *words: object) -> Any:
        try:
            return await self._redis.execute_command(*words)
        except RedisError as error:
            # Or the page would be blamed for it.
            stop_run(self._crawler, f"Redis failed: {error}")
            raise
