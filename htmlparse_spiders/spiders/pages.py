"""The `pages` spider: lists, URLs, saved pages, sitemaps and feeds."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterable, Iterator
from pathlib import Path
from time import monotonic
from typing import Any, Self, TypeVar

from scrapy.crawler import Crawler

from htmlparse_spiders.crawl.frontier import frontier_of
from htmlparse_spiders.crawl.resume import earlier_records
from htmlparse_spiders.crawl.state import State
from htmlparse_spiders.errors import RunError
from htmlparse_spiders.formats import FORMATS
from htmlparse_spiders.inputs.shared_urls import with_shared_urls
from htmlparse_spiders.inputs.sources import Inputs
from htmlparse_spiders.items import Page
from htmlparse_spiders.output.feeds import is_resumable, resumed_storage
from htmlparse_spiders.spiders.arguments import Names, flag, names
from htmlparse_spiders.spiders.backlog import Backlog
from htmlparse_spiders.spiders.indexes import IndexSpider
from htmlparse_spiders.spiders.record_options import record_options

T = TypeVar("T")

_SECONDS_BETWEEN_BREAKS = 0.001


class PagesSpider(IndexSpider):
    """scrapy crawl pages -a urls=urls.txt -O out.jsonl"""

    name = "pages"
    how_to_go_on = "A run can be resumed when its output is one local .jsonl file."

    def __init__(
        self,
        *,
        urls: Names = (),
        sitemap: Names = (),
        feed: Names = (),
        url_column: str | None = None,
        resume: str | bool = False,
        retry_failed: str | bool = False,
        state: str | None = None,
        changed_only: str | bool = False,
        **others: Any,
    ) -> None:
        super().__init__(**others)
        self.retry_failed = flag("retry_failed", retry_failed)
        self.resume = flag("resume", resume) or self.retry_failed
        self.changed_only = flag("changed_only", changed_only)
        if self.changed_only and not state:
            raise RunError("changed_only needs a state file (--state FILE)")
        listed, indexes = names(urls) + names(self.start_urls), names(sitemap) + names(feed)
        # `scrapy parse`, and a subclass with a start() of its own, bring their own requests.
        if not (listed or indexes) and type(self).start is _START:
            raise RunError("no input: name a list of URLs, as in -a urls=urls.txt")
        self.inputs = Inputs(listed, indexes, url_column)
        self._state_file = state
        self.known_pages: State | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        if is_resumable(crawler.settings):
            advice = "To go on, run the same command with --resume (-a resume=true)."
            spider.run.how_to_go_on = advice
        elif spider.resume:
            raise RunError(
                "resume needs one output: a local, uncompressed .jsonl in UTF-8, with all fields"
            )
        outputs = {Path(name).resolve() for name in crawler.settings.getdict("FEEDS")}
        if both := [path for path in spider.inputs.files if path.resolve() in outputs]:
            raise RunError(f"{both[0]} is both an input and the output")
        if spider._state_file:
            options = record_options(spider, changed_only=spider.changed_only)
            spider.known_pages = State(crawler, Path(spider._state_file), options)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        if self.resume and not await self._read_earlier_output():
            return
        for index in self.inputs.indexes:
            for request in self.index_requests(index):
                yield request
        async for pages in Backlog(self, frontier_of(self.crawler)).paced(self.listed()):
            if self.run.is_stopping:
                return
            yield self.request(pages)

    async def listed(self) -> AsyncIterator[list[Page]]:
        """The inputs that need a request, in groups that share one."""
        pages = self.inputs.pages()
        # With a state file, each row asks on its own conditions.
        groups = ([page] for page in pages) if self.known_pages else with_shared_urls(pages)
        try:
            async for group in self._with_breaks(groups):
                if new := list(filter(self.admit, group)):
                    yield new
        except (RunError, OSError, sqlite3.OperationalError) as error:
            self.run.input_error = str(error)

    async def _read_earlier_output(self) -> bool:
        """Note what the output holds. False if the run cannot go on with it."""
        try:
            async for _ in self._with_breaks(self._earlier_records()):
                pass
        except (RunError, OSError) as error:
            self.run.fail(str(error))
        return not self.run.is_stopping

    def _earlier_records(self) -> Iterator[None]:
        storage, failed = resumed_storage(self.crawler), set()
        for _, record in earlier_records(Path(storage.path)):
            if (held := tuple(name for name in FORMATS if name in record)) != self.formats:
                raise RunError(f"{storage.path} was written with --formats {','.join(held)}")
            key, error = record.key, record["error"]
            is_retried = error and self.retry_failed
            # Either this run will replace a failure, or a killed one did.
            if is_retried or key in failed:
                storage.mended_inputs = self.indexes_read
            if error:
                failed.add(key)
                if self.known_pages:  # a killed run could not note it
                    self.known_pages.note_failure(key)
            if not is_retried:
                self.seen.add_finished(key)
                self.run.count_earlier(record)
            yield None

    async def _with_breaks(self, steps: Iterable[T]) -> AsyncIterator[T]:
        """Let downloads run: reading a long file without a break would time them out."""
        if self.run.is_stopping:
            return
        last_break = monotonic()
        for step in steps:
            yield step
            if monotonic() - last_break > _SECONDS_BETWEEN_BREAKS:
                await asyncio.sleep(0)
                if self.run.is_stopping:
                    return
                last_break = monotonic()


_START = PagesSpider.start
