"""Handing a followed page's links to the crawl, before its record is written."""

from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from htmlparse_spiders.following.policy import FOLLOWER, HELD, LATER
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Turn
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.ledger import Unfinished


class LinksPipeline(Component):
    """It drops the links that turn out to be no page, or one that has its record."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not (follower := FOLLOWER.of(crawler)):
            raise NotConfigured
        self._follower = follower

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, Page) or not item.may_have_twins or item.answer.turn is Turn.SECOND:
            return item
        reason = await self._follower.take_in(item)
        if self._run.fault:
            raise Unfinished
        if reason and reason not in (HELD, LATER):
            self._run.skip(reason, item.url)
        if reason:
            raise DropItem(reason, log_level="DEBUG")
        return item
