"""A spider that sends stored records to the feeds, as new ones go."""

from collections.abc import AsyncIterator
from typing import Any, ClassVar

from scrapy.http import Response

from htmlparse_spiders.fetching.requests import request_for
from htmlparse_spiders.items import Page
from htmlparse_spiders.runs.frontier import frontier_of
from htmlparse_spiders.runs.meta import pages_of
from htmlparse_spiders.settings.defaults import Components
from htmlparse_spiders.spiders.base import RecordSpider

_FOR_PAGES = (
    *("extraction.ExtractionPipeline", "undated.UndatedPipeline", "joining.JoiningPipeline"),
    *("text.TextPipeline", "documents.DocumentsPipeline"),
)


class ReplayingSpider(RecordSpider):
    components: ClassVar[Components] = {
        "ITEM_PIPELINES": {f"htmlparse_spiders.pipelines.{name}": None for name in _FOR_PAGES}
    }

    def stored_records(self) -> AsyncIterator[dict[str, Any]]:
        raise NotImplementedError

    async def start(self) -> AsyncIterator[Any]:
        # From a callback, unlike from here, Scrapy takes items only as fast as it stores them.
        yield request_for([Page(html=b"")], {}, callback=self._replay)

    async def _replay(self, response: Response) -> AsyncIterator[dict[str, Any]]:
        assert response.request
        frontier_of(self.crawler).ledger.note_safe(pages_of(response.request)[0])
        async for record in self.stored_records():
            if self.run.is_stopping:
                return
            yield record
