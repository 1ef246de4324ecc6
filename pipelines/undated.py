"""Applying `--since` to the entries that a discovered sitemap gave no date for."""

from datetime import datetime, timedelta
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from htmlparse_spiders.items import Page, PrimaryContent
from htmlparse_spiders.runs.run import Run, run_of

# A page may give only its day, and that in its own time zone.
_LEEWAY = timedelta(hours=36)


class UndatedPipeline:
    """It drops those whose page dates itself earlier, or only lists other pages."""

    def __init__(self, run: Run) -> None:
        self._run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(run_of(crawler))

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Page) and item.is_undated_entry and item.content and not item.error:
            assert item.since
            if reason := _reason_to_skip(item.content, item.since):
                self._run.skip(reason, item.url)
                raise DropItem(reason, log_level="DEBUG")
        return item


def _reason_to_skip(content: PrimaryContent, since: datetime) -> str | None:
    if content.page_type in ("listing", "collection"):
        return "undated_index"
    latest = max(content.published_at or "", content.updated_at or "")
    return "too_old" if latest and datetime.fromisoformat(latest) + _LEEWAY < since else None
