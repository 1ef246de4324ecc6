"""Running the item loaders, in worker processes."""

from typing import Any

from scrapy.crawler import Crawler

from htmlparse_spiders.items import Page, PrimaryContent
from htmlparse_spiders.items.primary_content import ON_REQUEST
from htmlparse_spiders.items.record import FRONT_MATTER
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.formats_note import has_users_pipeline
from htmlparse_spiders.workers.pool import WorkerPool

# What is read to compare a page with an earlier run's, in a state file or in the files.
_COMPARED = frozenset({"title", "author", "image_url", "video_url", "is_consumable"})
_DATING = frozenset({"published_at", "updated_at", "page_type"})
_JOINED = _COMPARED | {"next_page", "first_page", "page_type", "reason", "image_caption", "posts"}


class ExtractionPipeline(Component):
    """Fills `content` and `metadata` on a page that still has its markup."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        options, settings = self._options, crawler.settings
        self.workers = WorkerPool(options)
        feeds = settings.getdict("FEEDS").values()
        self._needs_text = any(feed.get("format") in ("csv", "parquet") for feed in feeds)
        self._needs_fields = frozenset[str]()
        if has_users_pipeline(settings):
            self._needs_fields = frozenset(PrimaryContent.__annotations__) - ON_REQUEST
        elif options.front_matter:
            self._needs_fields = frozenset(FRONT_MATTER)

    async def process_item(self, item: Any) -> Any:
        if isinstance(item, Page):
            item.needs_text = self._needs_text
            item.chunk_size = item.chunk_size or self._options.chunk_size
            item.needs_fields |= self._needs_fields
            if item.has_state or self._options.output_dir:
                item.needs_verdict = True
                item.needs_fields |= _COMPARED
            if item.is_undated_entry:
                item.needs_verdict = True
                item.needs_fields |= _DATING
            if item.joins_pages:
                item.needs_verdict = True
                item.needs_fields |= _JOINED | (
                    {"comment_pages"} if "posts" in item.formats else set()
                )
            await self.workers.load(item)
        return item

    async def close_spider(self) -> None:
        await self.workers.close()
