"""The part of a spider that reads sitemaps and feeds for their pages."""

import hashlib
from collections.abc import Generator, Iterator
from typing import Any

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import SETTINGS_PRIORITIES
from twisted.python.failure import Failure

from htmlparse_spiders.errors import Code, PageError, Problem
from htmlparse_spiders.extraction.links.addresses import bare
from htmlparse_spiders.fetching.responses import charset, read_response
from htmlparse_spiders.fetching.retries import ONE_TIMEOUT
from htmlparse_spiders.fetching.size_limit import HTML_ONLY, OR_INDEX
from htmlparse_spiders.inputs.index_files import (
    INDEX_SECONDS,
    MAX_DEPTH,
    MAX_SITEMAPS,
    entry_page,
    index_body,
    suggests_index,
)
from htmlparse_spiders.inputs.indexes import (
    MAX_INDEX_BYTES,
    index_entries,
    is_index,
    is_text_sitemap,
)
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Answer
from htmlparse_spiders.runs.frontier import frontier_of
from htmlparse_spiders.runs.meta import pages_of
from htmlparse_spiders.runs.seen import Seen
from htmlparse_spiders.spiders.base import RecordSpider
from htmlparse_spiders.spiders.breaks import BREAK

# A feed's address can hold a secret, which is nothing to the sites that it lists.
NO_REFERRER = {"referrer_policy": "no-referrer"}
_ENTRIES_BETWEEN_BREAKS = 100
_COMMAND_LINE = SETTINGS_PRIORITIES["cmdline"]
_TOO_MANY = Problem(
    Code.TOO_LARGE,
    f"Sitemaps and feeds are followed to {MAX_DEPTH} levels and {MAX_SITEMAPS:,} files.",
)


class IndexSpider(RecordSpider):
    """Any listed URL may turn out to be a sitemap or a feed, and then stands for its entries.

    One that cannot be read is a failure record, so that its loss is never silent.
    """

    def __init__(self, **others: Any) -> None:
        super().__init__(**others)
        self.seen = Seen()
        self.indexes_read: set[bytes] = set()
        """The keys of the failure records that indexes have not needed."""
        self._indexes_asked: set[bytes] = set()
        self._feed_pages: set[bytes] = set()
        """A digest of the links of each feed whose next page was asked for."""
        self._child_sitemaps = 0

    def admit(self, page: Page) -> bool:
        """Whether the input is to be crawled: it is not, if it has had its turn."""
        reason = self.seen.reason_to_skip(page.key)
        if not reason or (reason == "resumed" and self.needs_turn_again(page)):
            return True
        self.run.skip(reason, page.url or page.path)
        return False

    def needs_turn_again(self, page: Page) -> bool:
        """Whether an input that has its record from an earlier run is still to be fetched."""
        return False

    def request(self, pages: list[Page], meta: dict[str, Any] | None = None, **own: Any) -> Request:
        first = pages[0]
        is_listed = not (first.origin or first.path or own) and first.html is None
        if first.index_depth or (is_listed and suggests_index(first.url or "")):
            return self._index_request(pages, meta or {}, **own)
        return super().request(pages, {OR_INDEX: is_listed} | (meta or {}), **own)

    def index_requests(self, page: Page) -> Iterator[Request]:
        """It is read once a run, whatever an earlier run's output holds."""
        if page.key not in self._indexes_asked:
            self._indexes_asked.add(page.key)
            yield self.request([self.within_limits(page)])

    def within_limits(self, index: Page) -> Page:
        self._child_sitemaps += index.index_depth > 1
        if index.index_depth > MAX_DEPTH or self._child_sitemaps > MAX_SITEMAPS:
            index.error = _TOO_MANY
        return index

    def parse(self, response: Response, **_: Any) -> Iterator[Any]:
        if response.meta.get(OR_INDEX) and response.status == 200 and is_index(response.body):
            return self.parse_index(response)
        return super().parse(response)

    def failed(self, failure: Failure) -> Iterator[Any]:
        request: Request = failure.request  # type: ignore[attr-defined]
        pages = list(super().failed(failure))
        is_cut_short = pages and pages[0].error.code in (Code.TOO_LARGE, Code.TIMEOUT)
        if is_cut_short and request.meta.get(OR_INDEX) == "answered":  # by a page's limits
            yield self._index_request(_afresh(pages), {})
        else:
            yield from pages

    def parse_index(self, response: Response) -> Iterator[Any]:
        assert response.request
        pages = pages_of(response.request)
        for page in pages:
            if not page.path:
                read_response(page, response)
        first = pages[0]
        is_page = not (is_index(response.body) or is_text_sitemap(response.body))
        if not first.index_depth and first.html is not None and is_page:
            # Only its URL suggested an index. A page has other limits, and may be a redirect.
            yield super().request(_afresh(pages), NO_REFERRER)
            return
        for page in pages:
            yield from self.read_index(page, response)
            yield from self.finish_index(page)

    def index_failed(self, failure: Failure) -> Iterator[Any]:
        for page in super().failed(failure):
            yield from self.finish_index(page)

    def read_index(self, page: Page, response: Response) -> Generator[Any, None, bool]:
        """Gives whether it has entries, of any age. It leaves an error if it is not read whole."""
        has_entries = False
        if page.error and page.error.code is Code.HTTP_STATUS:
            return False
        try:
            body = index_body(response)
            if not (page.index_depth or is_index(body) or is_text_sitemap(body)):
                return False  # it is not HTML either, as its error says
            url = None if page.path else response.url
            page.error = None
            links, is_old = hashlib.md5(usedforsecurity=False), False
            for number, entry in enumerate(index_entries(body, url, charset(response.headers)), 1):
                if number % _ENTRIES_BETWEEN_BREAKS == 0:  # they may all be skipped
                    yield BREAK
                if self.run.is_stopping:
                    break
                if entry.is_next:
                    # Some feeds name a next page for ever, with no entries or with the same ones.
                    if has_entries and not is_old and links.digest() not in self._feed_pages:
                        self._feed_pages.add(links.digest())
                        yield from self.found_requests(page, entry_page(page, entry))
                    continue
                has_entries, is_old = True, entry.is_older_than(page.since)
                links.update(entry.url.encode(errors="replace"))
                patterns = None if entry.is_sitemap else page.entry_patterns
                if is_old:
                    self.run.skip("too_old", entry.url)
                elif patterns and not patterns.allows(entry.url):
                    self.run.skip("excluded", entry.url)
                else:
                    found = entry_page(page, entry, is_discovered=self.options.discover)
                    yield from self.found_requests(page, found)
        except PageError as error:
            page.error = error.problem
        except ValueError as error:
            page.error = Problem(Code.INVALID_URL, f"{page.url or page.path} {error}.")
        return has_entries

    def found_requests(self, index: Page, page: Page) -> Iterator[Request]:
        if page.index_depth:
            yield from self.index_requests(page)
        else:
            yield from self.entry_requests(self.untracked(page))

    def entry_requests(self, page: Page) -> Iterator[Request]:
        if self.admit(page):
            yield self.request([page], NO_REFERRER)

    def untracked(self, page: Page) -> Page:
        """One story under two campaigns or fragments is one page. Earlier releases kept them."""
        if (url := bare(page.url or "")) != page.url and not self.is_stored(page):
            page.url = url
        return page

    def is_stored(self, page: Page) -> bool:
        return self.seen.has(page.key)

    def finish_index(self, page: Page) -> Iterator[Any]:
        page.html = None
        if not (page.error or self.run.is_stopping):
            self.indexes_read.add(page.key)
        # A list's row has been admitted already.
        if page.error and (not page.index_depth or self.admit(page)):
            yield page
        else:
            yield from self.without_record(page)

    def without_record(self, page: Page) -> Iterator[Any]:
        frontier_of(self.crawler).ledger.note_safe(page)
        return iter(())

    def _index_request(self, pages: list[Page], meta: dict[str, Any], **own: Any) -> Request:
        limits: dict[str, Any] = {HTML_ONLY: False, "download_maxsize": MAX_INDEX_BYTES}
        seconds = self.settings.getfloat("DOWNLOAD_TIMEOUT")
        is_users = (self.settings.getpriority("DOWNLOAD_TIMEOUT") or 0) >= _COMMAND_LINE
        if pages[0].index_depth or not is_users:  # a list's row may be a mere page
            seconds = max(seconds, INDEX_SECONDS)
        limits |= {"download_timeout": seconds, ONE_TIMEOUT: seconds >= INDEX_SECONDS}
        callbacks = {"callback": self.parse_index, "errback": self.index_failed}
        return super().request(pages, NO_REFERRER | limits | meta, **callbacks | own)


def _afresh(pages: list[Page]) -> list[Page]:
    for page in pages:
        page.answer = Answer()
    return pages
