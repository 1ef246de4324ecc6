"""Running the item loaders, in worker processes."""

from typing import Any, Self

from scrapy.crawler import Crawler

from htmlparse_spiders.items import Page
from htmlparse_spiders.workers.pool import WorkerPool


class ExtractionPipeline:
    """Fills `content` and `metadata` on a page that still has its markup."""

    def __init__(self, workers: WorkerPool, *, needs_text: bool = False) -> None:
        self.workers = workers
        self._needs_text = needs_text

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        feeds = crawler.settings.getdict("FEEDS").values()
        has_parquet = any(feed.get("format") == "parquet" for feed in feeds)
        return cls(WorkerPool(crawler.settings), needs_text=has_parquet)

    async def process_item(self, item: Any) -> Any:
        if isinstance(item, Page):
            item.needs_text = self._needs_text
            await self.workers.load(item)
        return item

    async def close_spider(self) -> None:
        await self.workers.close()
