"""The part of a spider that reads sitemaps and feeds for their pages."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from htmlparse_spiders.crawl.frontier import frontier_of
from htmlparse_spiders.crawl.meta import pages_of
from htmlparse_spiders.crawl.seen import Seen
from htmlparse_spiders.errors import Code, PageError, Problem
from htmlparse_spiders.fetching.responses import read_response
from htmlparse_spiders.fetching.size_limit import HTML_ONLY
from htmlparse_spiders.inputs.index_files import (
    INDEX_SECONDS,
    MAX_DEPTH,
    MAX_SITEMAPS,
    Index,
    index_body,
)
from htmlparse_spiders.inputs.indexes import (
    MAX_INDEX_BYTES,
    index_entries,
    read_since,
    starts_as_index,
)
from htmlparse_spiders.items import Page
from htmlparse_spiders.spiders.base import RecordSpider

# A feed's address can hold a secret, which is nothing to the sites that it lists.
_NO_REFERRER = {"referrer_policy": "no-referrer"}
_INDEX_META = _NO_REFERRER | {
    HTML_ONLY: False,
    "download_maxsize": MAX_INDEX_BYTES,
    "download_timeout": INDEX_SECONDS,
}


class IndexSpider(RecordSpider):
    """An index that cannot be read is one failure record, so that its loss is never silent."""

    def __init__(self, *, since: str | None = None, **others: Any) -> None:
        super().__init__(**others)
        self.since = read_since(since) if since else None
        self.seen = Seen()
        self.indexes_read: set[bytes] = set()
        """The keys of the failure records that indexes have not needed."""
        self._indexes_asked: set[str] = set()

    def admit(self, page: Page) -> bool:
        """Whether the input is to be crawled: it is not, if it has had its turn."""
        if reason := self.seen.reason_to_skip(page.key):
            self.run.skip(reason)
            return False
        page.formats = self.formats
        return True

    def index_requests(self, index: Index) -> Iterator[Request]:
        if index.name in self._indexes_asked:
            return
        self._indexes_asked.add(index.name)
        page = index.page()
        if index.depth > MAX_DEPTH or len(self._indexes_asked) > MAX_SITEMAPS:
            limits = f"{MAX_DEPTH} levels and {MAX_SITEMAPS:,} files"
            page.error = Problem(Code.TOO_LARGE, f"Sitemaps are followed to {limits}.")
        yield self.request(
            [page],
            _INDEX_META,
            callback=self.parse_index,
            errback=self.index_failed,
            cb_kwargs={"index": replace(index, body=None)},
        )

    def parse_index(self, response: Response, index: Index) -> Iterator[Any]:
        assert response.request
        [page] = pages_of(response.request)
        try:
            yield from self._entry_requests(page, response, index)
        except PageError as error:
            page.error = error.problem
        except ValueError as error:
            page.error = Problem(Code.INVALID_URL, f"{index.name} {error}.")
        else:
            page.error = None
        yield from self._finish_index(page)

    def index_failed(self, failure: Failure) -> Iterator[Any]:
        for page in self.failed(failure):
            yield from self._finish_index(page)

    def _entry_requests(self, page: Page, response: Response, index: Index) -> Iterator[Request]:
        if not page.path:
            read_response(page, response)
            if page.error and page.error.code is Code.HTTP_STATUS:
                raise PageError(Code.HTTP_STATUS, page.error.message)
        body = index_body(response)
        if index.is_guess and not starts_as_index(body):
            yield from self.page_requests(index.name)
            return
        for entry in index_entries(body, None if page.path else response.url, self.since):
            if self.run.is_stopping:
                return
            if entry.is_sitemap:
                yield from self.index_requests(Index(entry.url, depth=index.depth + 1))
            else:
                yield from self.page_requests(entry.url)
        self.indexes_read.add(page.key)

    def page_requests(self, url: str) -> Iterator[Request]:
        if self.admit(page := Page(url=url)):
            yield self.request([page], _NO_REFERRER)

    def _finish_index(self, page: Page) -> Iterator[Page]:
        page.html = None
        if page.error and self.admit(page):
            yield page
        else:
            frontier_of(self.crawler).ledger.note_safe(page)
