"""Applying `--since` to the entries that a discovered sitemap gave no date for."""

from datetime import datetime, timedelta
from typing import Any

from scrapy.exceptions import DropItem

from htmlparse_spiders.items import Page, PrimaryContent
from htmlparse_spiders.runs.component import Component

# A page may give only its day, and that in its own time zone.
_LEEWAY = timedelta(hours=36)


class UndatedPipeline(Component):
    """It drops those whose page dates itself earlier, or only lists other pages."""

    def process_item(self, item: Any) -> Any:
        # Once a piece's first page has passed, its later ones decide nothing.
        if not (isinstance(item, Page) and item.is_undated_entry) or item.answer.later_url:
            return item
        assert item.since
        if reason := item.content and not item.error and _reason_to_skip(item.content, item.since):
            self._run.skip(reason, item.url)
            raise DropItem(reason, log_level="DEBUG")
        return item


def _reason_to_skip(content: PrimaryContent, since: datetime) -> str | None:
    if content.page_type in ("listing", "collection"):
        return "undated_index"
    latest = max(content.published_at or "", content.updated_at or "")
    return "too_old" if latest and datetime.fromisoformat(latest) + _LEEWAY < since else None
