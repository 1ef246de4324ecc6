"""Running the item loaders, in worker processes."""

from typing import Any, Self

from scrapy.crawler import Crawler

from htmlparse_spiders.items import Page
from htmlparse_spiders.workers.pool import WorkerPool, pool_of


class ExtractionPipeline:
    """Fills `content` and `metadata` on a page that still has its markup."""

    def __init__(self, workers: WorkerPool) -> None:
        self._workers = workers

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(pool_of(crawler))

    async def process_item(self, item: Any) -> Any:
        if isinstance(item, Page):
            await self._workers.load(item)
        return item
