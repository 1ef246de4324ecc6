"""The `pages` spider: lists, URLs, saved pages, sitemaps, feeds and whole sites."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any, Self, TypeVar

from scrapy import Request, signals
from scrapy.crawler import Crawler

from htmlparse_spiders.changes.former_urls import FormerUrls
from htmlparse_spiders.changes.state import State
from htmlparse_spiders.changes.watch import WATCH, Watch
from htmlparse_spiders.errors import RunError
from htmlparse_spiders.extraction.links.context import FollowContext, FollowOptions
from htmlparse_spiders.fetching.logins import logins_of
from htmlparse_spiders.fetching.requests import url_to_fetch
from htmlparse_spiders.following.policy import FOLLOWER
from htmlparse_spiders.inputs.archives import is_archived_document
from htmlparse_spiders.inputs.shared_urls import with_shared_urls
from htmlparse_spiders.inputs.sources import Inputs
from htmlparse_spiders.items import Page
from htmlparse_spiders.options.readers import texts
from htmlparse_spiders.output.feeds import is_resumable, resumable_path, resumed_storage
from htmlparse_spiders.runs.formats_note import FormatsCheck
from htmlparse_spiders.runs.frontier import feeders_of, frontier_of
from htmlparse_spiders.runs.meta import NO_HOST
from htmlparse_spiders.runs.resume import output_read
from htmlparse_spiders.runs.seen import Seen
from htmlparse_spiders.runs.stored_records import earlier_records
from htmlparse_spiders.spiders.backlog import Backlog
from htmlparse_spiders.spiders.discovery import DiscoverySpider
from htmlparse_spiders.spiders.follower import LocalFollower
from htmlparse_spiders.spiders.indexes import NO_REFERRER

T = TypeVar("T")

_SECONDS_BETWEEN_BREAKS = 0.001


class PagesSpider(DiscoverySpider):
    """scrapy crawl pages -a urls=urls.txt -O out.jsonl"""

    name = "pages"
    how_to_go_on = "A run can be resumed when its output is one local .jsonl file."
    follows_here = True
    """Whether links are followed in this process."""
    follower: LocalFollower

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.follow_options: FollowOptions | None = None
        options = self.options
        listed = [*options.urls, *texts(self.start_urls)]
        indexes = [*options.sitemap, *options.feed]
        # `scrapy parse`, and a subclass with a start() of its own, bring their own requests.
        if not (listed or indexes) and type(self).start is _START:
            raise RunError("no input: name a list of URLs, as in -a urls=urls.txt")
        self.inputs = Inputs(listed, indexes, options.url_column, self.seen.has, options.html_only)
        self.known_pages: State | None = None
        self.watch: Watch | None = None
        self._spared = Seen()
        self._former_urls: FormerUrls | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        options = spider.options
        if is_resumable(crawler.settings):
            advice = "To go on, run the same command with --resume (-a resume=true)."
            spider.run.how_to_go_on = advice
        elif options.resumes:
            raise RunError(
                "resume needs one output: a local, uncompressed .jsonl in UTF-8, with all fields; "
                "`htmlparse export` then turns it into any other format"
            )
        written = *crawler.settings.getdict("FEEDS"), options.warc
        outputs = {Path(name).resolve() for name in written if name}
        if both := [path for path in spider.inputs.files if path.resolve() in outputs]:
            raise RunError(f"{both[0]} is both an input and the output")
        if options.state or options.output_dir:
            WATCH.give(crawler, watch := Watch(crawler))
            spider.watch, spider.known_pages = watch, watch.state
            spider._former_urls = FormerUrls(crawler, watch)
        if spider.watch or (options.follow and cls.follows_here):
            crawler.signals.connect(spider._wait_with_held_pages, signals.spider_opened)
        if (options.include or options.exclude) and not options.follow and cls.follows_here:
            crawler.signals.connect(spider._note_idle_patterns, signals.spider_closed)
        if options.follow:
            limits = options.include, options.exclude, options.max_depth, options.max_pages
            switches = options.avoid_traps, options.keep_noindex
            spider.follow_options = FollowOptions(*limits, *switches)
        elif not options.discover:
            spider.run.estimate_inputs = spider.inputs.estimate
        spider.follower = LocalFollower(spider, spider.follow_options, spider.watch)
        if cls.follows_here:
            FOLLOWER.give(crawler, spider.follower)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        if not await self._get_ready():
            return
        for request in self.named_index_requests():
            yield request
        async for pages in Backlog(self, frontier_of(self.crawler)).paced(self.listed()):
            if self.run.is_stopping:
                return
            for request in self.listed_requests(pages):
                yield request

    def named_index_requests(self) -> Iterator[Request]:
        for index in self.inputs.indexes:
            yield from self.index_requests(self._with_options(index))

    def listed_requests(self, pages: list[Page]) -> Iterator[Request]:
        if self._is_site(pages[0]):
            for page in pages:
                yield from self.search_requests(page)
            pages = list(filter(self.admit, pages)) if self.follow_options else []
        if pages:
            yield from self.page_requests(pages)

    def page_requests(self, pages: list[Page]) -> Iterator[Request]:
        yield self.request(pages)

    def entry_requests(self, page: Page) -> Iterator[Request]:
        if self._former_urls:
            self._former_urls.move_page(page)
        state = self.known_pages
        earlier = state.recall(page.key) if state and page.entry_date else None
        if not (state and earlier and state.has_its_date(page, earlier)):
            yield from super().entry_requests(page)
        elif state.needs_no_record(earlier) and not page.following:
            # It has not had its turn: another index may know of a later date.
            if not self._spared.reason_to_skip(page.key):
                self.run.skip("unchanged", page.url)
                assert self.watch
                self.watch.count_spared(earlier.site)
        elif self.admit(page):  # the state file's copy answers, so no host's delay applies
            yield self.request([page], NO_REFERRER | {"download_slot": NO_HOST})

    def request(self, pages: list[Page], meta: dict[str, Any] | None = None, **own: Any) -> Request:
        for page in pages:
            page.has_state = self.known_pages is not None
            if self._former_urls and page.is_link:
                self._former_urls.move_page(page)
        return super().request(pages, meta, **own)

    def needs_turn_again(self, page: Page) -> bool:
        return bool(page.following and not page.error and not self.follower.goes_on_from(page))

    def is_stored(self, page: Page) -> bool:
        return super().is_stored(page) or bool(self.known_pages and self.known_pages.knows(page))

    def _wait_with_held_pages(self) -> None:
        feeders_of(self.crawler).start(self._send_held_pages)

    async def _send_held_pages(self) -> None:
        feeders = feeders_of(self.crawler)
        await feeders.until_idle()
        while not self.run.is_stopping and await self.follower.send_waiting():
            await feeders.until_idle()
        while self.watch and not self.run.is_stopping and (pages := list(self.watch.released())):
            for page in pages:
                feeders.send(self.request([page], callback=self.parse))
            await feeders.until_idle()

    def _note_idle_patterns(self) -> None:
        if not self.indexes_read:
            self.run.notes.append(
                "--include and --exclude choose among a feed's or sitemap's entries, or with "
                "--follow among links. This run had neither."
            )

    def _is_site(self, page: Page) -> bool:
        return self.options.discover and url_to_fetch(page) is not None

    def note_listed(self, page: Page) -> None:
        logins_of(self.crawler).note_listed(page)
        if self._former_urls:
            self._former_urls.move_page(page)

    def _with_options(self, page: Page) -> Page:
        self.note_listed(page)
        page.formats, page.since = self.formats, self.options.since
        page.has_state, page.html_only = self.known_pages is not None, self.options.html_only
        page.joins_pages = self.options.join_pages
        if page.html_only and is_archived_document(page):
            page.passed_over = "not_html"
        if self.options.include or self.options.exclude:
            page.entry_patterns = FollowOptions(self.options.include, self.options.exclude)
        if self.follow_options and (page.index_depth or url_to_fetch(page)):
            page.following = FollowContext(self.follow_options)
        return page

    async def listed(self) -> AsyncIterator[list[Page]]:
        """The inputs that need a request, in groups that share one."""
        pages = map(self._with_options, self.inputs.pages())
        # With a state file, each row asks on its own conditions.
        groups = ([page] for page in pages) if self.known_pages else with_shared_urls(pages)
        try:
            async for group in self._with_breaks(groups):
                if reason := group[0].passed_over:
                    self.run.skip(reason, group[0].url or group[0].path)
                # A site is searched whatever the output holds: its home page may be an entry too.
                elif new := [page for page in group if self._is_site(page) or self.admit(page)]:
                    yield new
        except (RunError, OSError) as error:
            self.run.input_error = str(error)

    async def _get_ready(self) -> bool:
        """False if the run cannot go on."""
        try:
            async for _ in self._with_breaks(self._first_steps()):
                pass
        except (RunError, OSError) as error:
            self.run.fail(str(error))
        if not self.run.is_stopping:
            self.crawler.signals.send_catch_log(output_read, has_record=self.seen.has)
        return not self.run.is_stopping

    def _first_steps(self) -> Iterator[None]:
        output = resumable_path(self.crawler)
        formats = FormatsCheck(output, self.formats, self.settings) if output else None
        self.follower.open(output, resume=self.options.resumes)
        if self.options.resumes and not self.run.fault:
            yield from self._earlier_records(formats)
        if formats:
            formats.leave_note()
        if (logins := logins_of(self.crawler)).depend_on_list:
            with suppress(RunError):  # an early row may redirect to the origin of a late one
                yield from map(logins.note_listed, self.inputs.remote_pages())
        if not self.run.fault:
            self.follower.square_with_output()
        if self.follow_options and not self.run.fault:
            with suppress(RunError):  # a fault in a list is met again when its turn comes
                yield from map(self.follower.note_listed, self.inputs.pages())

    def _earlier_records(self, formats: FormatsCheck | None) -> Iterator[None]:
        storage, failed = resumed_storage(self.crawler), set()
        for _, record in earlier_records(Path(storage.path)):
            if formats:
                formats.check(record)
            if self._former_urls and record.former_url:
                self._former_urls.move(record, record.former_url)
            key, error = record.key, record.outcome != "ok"
            is_retried = error and self.options.retry_failed and record.get("change") != "removed"
            # Either this run will replace a failure, or a killed one did.
            if is_retried or key in failed:
                storage.mended_inputs = self.indexes_read
            if error:
                failed.add(key)
            if self.watch:
                self.watch.note_earlier(record, is_kept=not is_retried)
            self.inputs.earlier_rows.note(record, is_kept=not is_retried)
            if is_retried:
                self.follower.note_retried(record)
            else:
                self.seen.add_finished(key)
                self.run.count_earlier(record)
                self.follower.note_earlier(record)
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
