"""Comparing each page with what earlier runs had of it."""

import sqlite3
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from htmlparse_spiders.changes.watch import WATCH, Watch
from htmlparse_spiders.items import Page
from htmlparse_spiders.runs.ledger import Unfinished
from htmlparse_spiders.runs.run import Run, run_of


class ChangesPipeline:
    """Sets `change`. It drops the pages that need no new record, and those that must wait."""

    def __init__(self, watch: Watch, run: Run) -> None:
        self._watch, self._run = watch, run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (watch := WATCH.of(crawler)):
            raise NotConfigured
        return cls(watch, run_of(crawler))

    def process_item(self, item: Any) -> Any:
        if not isinstance(item, Page):
            return item
        try:
            reason = self._watch.judge(item)
        except sqlite3.Error as error:
            self._run.fail_with(error)
        if self._run.fault:
            raise Unfinished
        if reason == "unchanged":
            self._run.skip(reason, item.url or item.path)
        if reason:
            raise DropItem(reason, log_level="DEBUG")
        return item
