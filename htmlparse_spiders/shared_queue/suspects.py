"""Finding out which page, if any, is what ends a queue's workers."""

from typing import Any, cast

from scrapy.crawler import Crawler

from htmlparse_spiders.items import Page
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.ledger import Unfinished
from htmlparse_spiders.runs.meta import WAIT
from htmlparse_spiders.shared_queue.spiders import WorkSpider

_DEATHS_UNTIL_SUSPECT = 2
_SECONDS_BETWEEN_TRIES = 0.2


class SuspectsPipeline(Component):
    """Notes in Redis that a page has begun the pipelines, where its markup could do harm.

    A page that is still downloading when its worker dies is not blamed, however slow it is.
    Suspects go one at a time, so that only the guilty one gets the failure.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._spider = cast(WorkSpider, crawler.spider)
        self._suspect = 0
        """The ticket of the last one that began."""

    async def process_item(self, item: Any) -> Any:
        held = self._spider.held
        if not isinstance(item, Page) or not (taken := held.get(item.ticket)) or taken.has_begun:
            return item
        if taken.starts >= _DEATHS_UNTIL_SUSPECT:
            if self._suspect in held:
                # To wait here would keep the frontier from sending that one to the browser.
                meta = {WAIT: _SECONDS_BETWEEN_TRIES}
                self._crawler.engine.crawl(
                    self._spider.request([item], meta, callback=self._spider.parse)
                )
                raise Unfinished("another suspect is being tried")
            self._suspect = item.ticket
        if not self._run.fault:
            with self._spider.stopping_on_faults():
                await self._spider.queue.begin(taken)
                return item
        raise Unfinished
