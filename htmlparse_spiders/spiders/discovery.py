"""The part of a spider that finds a site's feeds and sitemaps, and reads them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from htmlparse_spiders.errors import Code, PageError, Problem
from htmlparse_spiders.extraction.page.urls import resolve
from htmlparse_spiders.fetching.responses import read_response
from htmlparse_spiders.fetching.size_limit import HTML_ONLY
from htmlparse_spiders.inputs.announcements import (
    USUAL_FEEDS,
    USUAL_SITEMAPS,
    announced,
    sitemaps_in_robots,
)
from htmlparse_spiders.inputs.index_files import index_body, page_from
from htmlparse_spiders.inputs.indexes import MAX_INDEX_BYTES, is_index, is_text_sitemap
from htmlparse_spiders.items import Page
from htmlparse_spiders.runs.frontier import frontier_of
from htmlparse_spiders.runs.meta import pages_of
from htmlparse_spiders.runs.seen import Seen
from htmlparse_spiders.spiders.indexes import NO_REFERRER, IndexSpider

_NOTHING = Problem(
    Code.INVALID_URL,
    "The site announces no feed or sitemap with any entries, and has none at the usual addresses. "
    "--follow (-a follow=true) crawls its links instead.",
)
_UNANSWERED = (Code.TIMEOUT, Code.CONNECTION, Code.DNS, Code.TLS)


@dataclass
class _Search:
    """One site's. It goes in stages, whose requests are sent side by side."""

    row: Page
    number: int
    stages: Iterator[list[Request]] = field(init=False)
    unanswered: int = 0
    """The requests of this stage that have not ended."""
    home: str | None = None
    """The site's URL after redirects, once anything has answered."""
    feeds: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)
    plain_links: list[str] = field(default_factory=list)
    found: int = 0
    """How many indexes with entries it has led to."""
    trouble: Page | None = None
    """The first failure that may have hidden one."""
    is_down: bool = False


class DiscoverySpider(IndexSpider):
    def __init__(self, **others: Any) -> None:
        super().__init__(**others)
        self._searches: dict[int, _Search] = {}
        self._numbers = count()
        self._searched = Seen()

    def search_requests(self, row: Page) -> Iterator[Any]:
        if self._searched.reason_to_skip(row.key):
            return iter(())
        search = _Search(row, next(self._numbers))
        search.stages = self._stages(search)
        self._searches[search.number] = search
        return self._go_on(search)

    def _stages(self, search: _Search) -> Iterator[list[Request]]:
        yield [self._ask(search, search.row.url or "", "home")]
        if search.found or not (home := search.home):
            return
        # Feeds first: they say more of a page than a sitemap does.
        yield self._ask_for_indexes(search, search.feeds)
        if not search.found:
            untried = [url for url in search.plain_links if url not in search.feeds]
            search.feeds += untried
            yield [self._ask(search, url, "linked") for url in untried]
        yield [self._ask(search, resolve(home, "/robots.txt"), "robots")]
        root, folder = resolve(home, "/"), resolve(home, ".")
        if search.found and home.partition("?")[0] != root:
            # One blog among a host's many has its own feed, and no claim to the host's sitemaps.
            own = folder if folder != root or "." in home[len(root) :] else home
            search.sitemaps = [url for url in search.sitemaps if url.startswith(own)]
        yield self._ask_for_indexes(search, search.sitemaps)
        for base in dict.fromkeys((_as_folder(home), folder, root)):
            if search.found:
                return
            for names in (USUAL_FEEDS, USUAL_SITEMAPS):
                before = search.found
                for url in (base + name for name in names):
                    is_tried = url in search.feeds or url in search.sitemaps
                    if search.found == before and not (is_tried or search.is_down):
                        yield [self._ask(search, url, "guess")]

    def _ask_for_indexes(self, search: _Search, urls: list[str]) -> list[Request]:
        return [self._ask(search, url, "announced") for url in dict.fromkeys(urls)]

    def _ask(self, search: _Search, url: str, role: str) -> Request:
        page = page_from(search.row, url)
        meta: dict[str, Any] = NO_REFERRER.copy()
        if role == "home":
            meta |= {"download_maxsize": MAX_INDEX_BYTES, HTML_ONLY: False}
        elif role == "robots":
            meta |= {"dont_obey_robotstxt": True, HTML_ONLY: False}
        else:
            page.index_depth = 1
        meta["htmlparse_search"] = search.number, role
        return self.request([page], meta, callback=self._answered, errback=self._unanswered)

    def _answered(self, response: Response) -> Iterator[Any]:
        assert response.request
        [page], (number, role) = pages_of(response.request), response.meta["htmlparse_search"]
        search = self._searches[number]
        read_response(page, response)
        is_ok = not (page.error and page.error.code is Code.HTTP_STATUS)
        if role == "home":
            search.home = response.url.partition("#")[0]
        if role == "announced" or (is_ok and role != "robots" and _holds_index(response)):
            page.index_depth = 1
            has_entries = yield from self.read_index(page, response)
            search.found += has_entries
            yield from self._finish_probe(search, page, is_reported=role != "home")
        else:
            if is_ok and role == "home":
                search.feeds, search.sitemaps, search.plain_links = announced(response)
            elif is_ok and role == "robots":
                search.sitemaps += sitemaps_in_robots(response)
            if is_ok or not (role == "home" or response.status >= 500 or response.status == 429):
                page.error = None
            yield from self._finish_probe(search, page, is_reported=False)

    def _unanswered(self, failure: Failure) -> Iterator[Any]:
        number, role = failure.request.meta["htmlparse_search"]  # type: ignore[attr-defined]
        search = self._searches[number]
        for page in self.failed(failure):
            if role == "home" and page.error.code is Code.ROBOTS_DISALLOWED:
                search.home = failure.request.url  # type: ignore[attr-defined]
            search.is_down |= role == "guess" and page.error.code in _UNANSWERED
            if role in ("guess", "linked") and page.error.code is Code.ROBOTS_DISALLOWED:
                page.error = None
            yield from self._finish_probe(search, page, is_reported=role == "announced")

    def _finish_probe(self, search: _Search, page: Page, *, is_reported: bool) -> Iterator[Any]:
        """`is_reported` is whether a failure is to have a record of its own."""
        if is_reported:
            yield from self.finish_index(page)
        else:
            frontier_of(self.crawler).ledger.note_safe(page)
            search.trouble = search.trouble or (page if page.error else None)
        search.unanswered -= 1
        if not search.unanswered:
            yield from self._go_on(search)

    def _go_on(self, search: _Search) -> Iterator[Any]:
        if self.run.is_stopping:
            return
        if requests := next(filter(None, search.stages), None):
            search.unanswered = len(requests)
            yield from requests
            return
        del self._searches[search.number]
        row, trouble = search.row, search.trouble
        if row.following:  # its links are followed too, so it has its record
            return
        is_broken_index = trouble and trouble.index_depth and trouble.key == row.key
        if search.found and not is_broken_index:
            if not self.seen.has(row.key):
                self.indexes_read.add(row.key)
            return
        row.error, row.index_depth = _NOTHING, 1
        if trouble and trouble.error:
            place = (
                "" if trouble.key == row.key else f"No feed or sitemap was found. {trouble.url}: "
            )
            row.error = Problem(trouble.error.code, place + trouble.error.message)
            row.fetch = None if place else trouble.fetch
        yield from self.finish_index(row)


def _as_folder(url: str) -> str:
    """`/blog` is as likely a folder as a file."""
    url = url.partition("?")[0]
    return resolve(url, ".") if "." in url.rpartition("/")[2] else f"{url.removesuffix('/')}/"


def _holds_index(response: Response) -> bool:
    try:
        body = index_body(response)
    except PageError:
        return True  # reading it gives the reason
    return is_index(body) or is_text_sitemap(body)
