"""Comparing each page with what earlier runs had of it."""

import sqlite3
from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from htmlparse_spiders.changes.watch import WATCH
from htmlparse_spiders.items import Page
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.ledger import Unfinished


class ChangesPipeline(Component):
    """Sets `change`. It drops the pages that need no new record, and those that must wait."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not (watch := WATCH.of(crawler)):
            raise NotConfigured
        self._watch = watch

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
