"""What our middleware, pipelines and extensions have in common."""

from typing import Self

from scrapy.crawler import Crawler

from htmlparse_spiders.options import options_of
from htmlparse_spiders.runs.run import run_of


class Component:
    """A subclass's `__init__` raises `NotConfigured` if the run has no use for it."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._run, self._options = crawler, run_of(crawler), options_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
