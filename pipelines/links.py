"""Handing a followed page's links to the crawl, before its record is written."""

from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from htmlparse_spiders.following.policy import FOLLOWER, HELD, LATER, Follower
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Turn
from htmlparse_spiders.runs.ledger import Unfinished
from htmlparse_spiders.runs.run import Run, run_of


class LinksPipeline:
    """It drops the links that turn out to be no page, or one that has its record."""

    def __init__(self, follower: Follower, run: Run) -> None:
        self._follower = follower
        self._run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (follower := FOLLOWER.of(crawler)):
            raise NotConfigured
        return cls(follower, run_of(crawler))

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
