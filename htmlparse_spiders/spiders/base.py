"""What our spiders share: each page is fetched, extracted, and given exactly one record."""

import asyncio
import logging
import sqlite3
import sys
from collections.abc import AsyncIterator, Iterable
from inspect import Parameter, signature
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.fetcher import Fetcher
from htmlparse_spiders.formats import DEFAULT_FORMATS, read_formats
from htmlparse_spiders.inputs.saved import read_saved
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.loading import extraction_failed
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.run import FAULT, FIRST_ERROR, OUTCOME, is_stopping, stop_run
from htmlparse_spiders.pipelines.documents import DocumentsPipeline
from htmlparse_spiders.rendering.renderer import Renderer
from htmlparse_spiders.settings.addon import add_components
from htmlparse_spiders.settings.defaults import SPIDER_COMPONENTS
from htmlparse_spiders.spiders.lanes import Lanes
from htmlparse_spiders.workers.pool import pool_of

logger = logging.getLogger(__name__)


class RecordSpider(Spider):
    """It awaits each download itself, so no filter or spider middleware can drop an input."""

    how_to_go_on = ""
    """What to tell a user who stopped the run."""
    closing_line = ""
    """What to say at the end, in place of the counts."""

    def __init__(
        self,
        *,
        formats: str | Iterable[str] = DEFAULT_FORMATS,
        render: str = "never",
        wait_for: str | None = None,
        **others: Any,
    ) -> None:
        # Scrapy's own arguments, and Scrapyd's, start with an underscore.
        if unknown := [name for name in others if not name.startswith("_")]:
            choices = ", ".join(self.arguments())
            raise RunError(f"unknown argument {unknown[0]!r}; choose from {choices}")
        super().__init__(**others)
        try:
            self.formats = read_formats(formats)
        except ValueError as error:
            raise RunError(str(error)) from None
        self.render, self.wait_for = render.strip().lower(), wait_for
        if self.render not in ("never", "auto", "always"):
            raise RunError(f"render must be never, auto or always, not {render!r}")
        if wait_for and self.render == "never":
            raise RunError("wait_for needs a browser: add --render auto, or --render always")
        self._renderer: Renderer | None = None
        self._work: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        if crawler.settings["JOBDIR"]:
            raise RunError(
                "JOBDIR loses URLs when a crawl is killed; use -a resume=true (--resume)"
            )
        add_components(crawler.settings, SPIDER_COMPONENTS)
        spider = super().from_crawler(crawler, *args, **kwargs)
        if spider.render != "never":
            always = spider.render == "always"
            spider._renderer = Renderer(crawler, always=always, wait_for=spider.wait_for)
        crawler.signals.connect(spider._count, signals.item_scraped)
        crawler.signals.connect(spider._record_pipeline_error, signals.item_error)
        crawler.signals.connect(spider._stop_work, signals.spider_closed)
        return spider

    def pages(self) -> AsyncIterator[Page]:
        """The pages to handle."""
        raise NotImplementedError

    async def work(self) -> None:
        await self.lanes.run(self.until_stopping(self.pages()))

    async def handle(self, page: Page) -> None:
        await self.fetch(page)
        await self.extract(page)
        await self.emit(page)

    async def start(self) -> AsyncIterator[Any]:
        self.workers = pool_of(self.crawler)
        self.lanes = Lanes(
            self._handle_unless_stopping,
            total=self.settings.getint("CONCURRENT_REQUESTS") or sys.maxsize,
            per_host=self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
            local=2 * self.workers.size,
        )
        self.fetcher = Fetcher(self.crawler, self.lanes.pause)
        self.indexes = Fetcher(self.crawler)
        if not self.is_stopping:
            self._work = asyncio.create_task(self._run())
            # Scrapy cancels start() first on a stop, while records are still in the pipelines.
            await asyncio.wait([self._work])
        return
        yield

    async def fetch(self, page: Page, headers: dict[str, str] | None = None) -> None:
        """Get the page's markup, from wherever it is."""
        if page.error:
            return
        if page.path:
            await asyncio.to_thread(read_saved, page)
        else:
            await self.fetcher.fetch(page, headers)

    async def extract(self, page: Page) -> None:
        if self._renderer and page.fetch:
            await self._renderer.extract(page, self._load)
        else:
            await self._load(page)

    async def _load(self, page: Page) -> None:
        if not self.is_stopping:
            await self.workers.load(page)

    async def emit(self, item: Page | Record) -> bool:
        """Send the item through the pipelines to the feeds. False if the run is stopping."""
        if self.is_stopping:
            return False
        scraper = self.crawler.engine.scraper
        await scraper.start_itemproc_async(item, response=None)
        # Scrapy makes this check only for a callback's items; a stop would wait for ever.
        scraper._check_if_closing()
        return not self.crawler.stats.get_value(FAULT)

    @property
    def is_stopping(self) -> bool:
        return is_stopping(self.crawler)

    async def _run(self) -> None:
        try:
            await self.work()
        except Exception as raised:
            error = raised.exceptions[0] if isinstance(raised, ExceptionGroup) else raised
            if not isinstance(error, RunError | OSError | sqlite3.OperationalError):
                logger.error("The crawl met a fault", exc_info=error)
            stop_run(self.crawler, str(error) or repr(error))

    async def until_stopping(self, pages: AsyncIterator[Page]) -> AsyncIterator[Page]:
        async for page in pages:
            if self.is_stopping:
                return
            yield page

    async def _handle_unless_stopping(self, page: Page) -> None:
        if self.is_stopping:
            raise asyncio.CancelledError  # ends this lane alone
        await self.handle(page)

    async def _stop_work(self) -> None:
        if self._work:
            self._work.cancel()
            await asyncio.wait([self._work])

    def _count(self, item: Any) -> None:
        stats = self.crawler.stats
        if isinstance(item, Record) and not stats.get_value(FAULT):
            stats.inc_value(OUTCOME + item.outcome)
            if item["error"] and not stats.get_value(FIRST_ERROR):
                stats.set_value(FIRST_ERROR, item["error"]["message"])

    async def _record_pipeline_error(self, item: Any, failure: Failure) -> None:
        if isinstance(item, Page):
            extraction_failed(f"a pipeline raised {failure.value!r}"[:300]).fill(item)
            record = DocumentsPipeline().process_item(item)
            await self.crawler.signals.send_catch_log_async(
                signals.item_scraped, item=record, response=None, spider=self
            )

    @classmethod
    def arguments(cls) -> list[str]:
        parameters = (
            parameter
            for owner in cls.__mro__
            if issubclass(owner, RecordSpider)
            for parameter in signature(owner.__init__).parameters.values()
        )
        return sorted({p.name for p in parameters if p.kind is Parameter.KEYWORD_ONLY})
