"""The `pages` spider: lists, URLs, saved pages, sitemaps and feeds."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from pathlib import Path
from time import monotonic
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.sharing import SharedFetches
from htmlparse_spiders.formats import FORMATS
from htmlparse_spiders.inputs.expanding import Expander
from htmlparse_spiders.inputs.indexes import read_since
from htmlparse_spiders.inputs.seen import Seen
from htmlparse_spiders.inputs.sources import Inputs
from htmlparse_spiders.items import Page
from htmlparse_spiders.output.feeds import LockedFileStorage, StrictFeedExporter, is_resumable
from htmlparse_spiders.output.resume import earlier_records
from htmlparse_spiders.output.run import (
    EARLIER_FAILURES,
    EARLIER_OK,
    FAULT,
    FIRST_ERROR,
    SKIPPED,
    stop_run,
)
from htmlparse_spiders.output.state import State, content_digest
from htmlparse_spiders.spiders.arguments import Names, flag, names
from htmlparse_spiders.spiders.base import RecordSpider

_SECONDS_BETWEEN_BREAKS = 0.001


class PagesSpider(RecordSpider):
    """scrapy crawl pages -a urls=urls.txt -O out.jsonl"""

    name = "pages"
    how_to_go_on = "A run can be resumed when its output is one local .jsonl file."

    def __init__(
        self,
        *,
        urls: Names = (),
        sitemap: Names = (),
        feed: Names = (),
        since: str | None = None,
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
        self.since = read_since(since) if since else None
        self.inputs = Inputs(names(urls), names(sitemap) + names(feed), url_column)
        self._state = State(Path(state)) if state else None
        self._shared = SharedFetches(super().fetch)
        self._mended: set[bytes] = set()
        self._last_break = 0.0

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        if is_resumable(crawler.settings):
            spider.how_to_go_on = "To go on, run the same command with --resume (-a resume=true)."
        elif spider.resume:
            raise RunError("resume needs one output: a local, uncompressed .jsonl with all fields")
        outputs = {Path(name).resolve() for name in crawler.settings.getdict("FEEDS")}
        if both := [path for path in spider.inputs.files if path.resolve() in outputs]:
            raise RunError(f"{both[0]} is both an input and the output")
        crawler.signals.connect(spider._close_state, signals.engine_stopped)
        return spider

    async def pages(self) -> AsyncIterator[Page]:
        seen = Seen()
        if self.resume:
            await self._read_earlier_output(seen)
        expander = Expander(self.indexes.download, self.since, self._mended.add)
        async for page in self.inputs.pages(expander):
            if reason := seen.reason_to_skip(page.key):
                self.crawler.stats.inc_value(SKIPPED + reason)
            else:
                page.formats = self.formats
                yield page
            await self._take_a_break()

    async def fetch(self, page: Page, headers: dict[str, str] | None = None) -> None:
        if page.job_id and not page.error and self._state is None:
            await self._shared.fetch(page)
        else:
            await super().fetch(page, headers)

    async def handle(self, page: Page) -> None:
        if self._state is None:
            return await super().handle(page)
        earlier = self._state.recall(page)
        can_ask = earlier and (self.changed_only or earlier.html is not None)
        await self.fetch(page, earlier.conditions if earlier and can_ask else None)
        if earlier and can_ask and page.fetch and page.fetch.status == 304:
            if page.fetch.final_url != earlier.final_url:  # the conditions were another page's
                page.error = None
                await self.fetch(page)
            elif self.changed_only:
                return self.crawler.stats.inc_value(SKIPPED + "unchanged")
            else:
                earlier.restore(page)
        html = page.html if isinstance(page.html, bytes) and not self.changed_only else None
        await self.extract(page)
        digest = content_digest(page)
        if self.changed_only and earlier and not page.error and earlier.digest == digest:
            self.crawler.stats.inc_value(SKIPPED + "unchanged")
        elif not await self.emit(page) or page.error:
            return None
        return self._state.remember(page, digest, html)

    async def _read_earlier_output(self, seen: Seen) -> None:
        feeds = self.crawler.get_extension(StrictFeedExporter)
        assert feeds
        storage = feeds.slots[0].storage
        assert isinstance(storage, LockedFileStorage)
        stats, failed = self.crawler.stats, set()
        for _, record in earlier_records(Path(storage.path)):
            if (held := tuple(name for name in FORMATS if name in record)) != self.formats:
                raise RunError(f"{storage.path} was written with --formats {','.join(held)}")
            key, error = record.key, record["error"]
            is_retried = error and self.retry_failed
            # Either this run will replace a failure, or a killed one did.
            if is_retried or key in failed:
                storage.mended_inputs = self._mended
            if error:
                failed.add(key)
            if not is_retried:
                seen.add_finished(key)
                stats.inc_value(EARLIER_FAILURES if error else EARLIER_OK)
                if error:
                    stats.set_value(FIRST_ERROR, stats.get_value(FIRST_ERROR, error["message"]))
            await self._take_a_break()

    async def _take_a_break(self) -> None:
        """Let downloads run: reading a long list without a break would time them out."""
        if monotonic() - self._last_break > _SECONDS_BETWEEN_BREAKS:
            await asyncio.sleep(0)
            self._last_break = monotonic()

    def _close_state(self) -> None:
        try:
            if self._state:
                self._state.close(keep=not self.crawler.stats.get_value(FAULT))
        except sqlite3.Error as error:
            stop_run(self.crawler, f"cannot store the state file: {error}")
