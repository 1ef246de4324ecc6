"""Running the item loaders, in worker processes."""

from typing import Any, Self

from scrapy.crawler import Crawler

from htmlparse_spiders.items import Page
from htmlparse_spiders.workers.pool import WorkerPool


class ExtractionPipeline:
    """Fills `content` and `metadata` on a page that still has its markup."""

    def __init__(self, workers: WorkerPool) -> None:
        self.workers = workers

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(WorkerPool(crawler.settings))

    async def process_item(self, item: Any) -> Any:
        if isinstance(item, Page):
            await self.workers.load(item)
        return item

    async def close_spider(self) -> None:
        await self.workers.close()
