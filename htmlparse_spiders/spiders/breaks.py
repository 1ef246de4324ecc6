"""Letting downloads run while a callback works through a long file and has nothing to yield."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from scrapy.http import Response

BREAK = None
"""What such a callback yields now and then. Without the middleware, Scrapy ignores it."""


class BreaksMiddleware:
    """It sits next to the spider: the stock middleware would drop a break."""

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for each in result:
            if each is BREAK:
                await asyncio.sleep(0)
            else:
                yield each
