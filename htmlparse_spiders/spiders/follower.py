"""Crawling what pages link to, on one machine: from the link store to the frontier, and back."""

import asyncio
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from scrapy import signals
from scrapy.exceptions import DontCloseSpider

from htmlparse_spiders.changes.state import State
from htmlparse_spiders.changes.watch import Watch
from htmlparse_spiders.errors import RunError, cause_of
from htmlparse_spiders.extraction.links.addresses import address
from htmlparse_spiders.extraction.links.context import FollowContext, FollowOptions, Link
from htmlparse_spiders.fetching.requests import url_to_fetch
from htmlparse_spiders.following.found_pages import (
    final_url,
    identity_key,
    is_walled_off,
    leads_elsewhere,
    likeness_key,
    linked_page,
    page_keys,
    reason_to_leave,
    start_key_of,
    territory_of,
)
from htmlparse_spiders.following.link_store import Claim, LinkStore
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Turn, Wholeness
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.runs.engine import wake
from htmlparse_spiders.runs.ledger import finished_page
from htmlparse_spiders.spiders.base import RecordSpider

_RECENT_LINKS = 50_000
_AT_ONCE = 32
"""How many of a site's links are moved to the frontier in one go."""


@dataclass
class _Site:
    start: Page
    """Only its id, columns and formats."""
    following: FollowContext
    territory: str
    pages: int = 0
    in_hand: int = 0
    depth: int = 0
    """Of the last link that was taken."""
    is_checking: bool = False
    """The links have run out, and the state file's other pages are being asked for."""

    @property
    def room(self) -> int:
        return self.following.options.most_pages - self.pages


class LocalFollower:
    def __init__(self, spider: RecordSpider, reach: FollowOptions, watch: Watch | None) -> None:
        self._spider, self._run, self._watch = spider, spider.run, watch
        self._state = watch.state if watch else None
        self.follow_options = reach
        self._store: LinkStore
        self._path: Path | None = None
        self._sites: dict[str, _Site] = {}
        self._places: dict[int, str] = {}
        """Of the links in hand, by ticket."""
        self._recent: dict[str, int] = {}
        """The depths of places that are stored: a menu's links need not be looked up each time."""
        self._tasks: set[asyncio.Task[None]] = set()
        self._window = 2 * _AT_ONCE + spider.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        for end in (signals.item_scraped, signals.item_dropped):
            spider.crawler.signals.connect(self._finished, end)
        spider.crawler.signals.connect(self._stay_open, signals.spider_idle)

    def open(self, output: Path | None, *, resume: bool) -> None:
        """The store lies beside an output that can be resumed, and under that output's lock."""
        self._path = output and output.with_name(f"{output.name}.links")
        options = json.dumps(
            astuple(replace(self.follow_options, max_pages=self.follow_options.is_limited))
        )
        with self._stopping_on_faults():
            self._store = LinkStore(self._path, options, keep=resume)
            self._spider.crawler.signals.connect(self._close, signals.spider_closed)

    def note_listed(self, page: Page) -> None:
        """A listed URL gets its own record, even if a link to it is found first."""
        if (url := url_to_fetch(page)) and not self._store.claimed(page.key):
            keys = page.key, identity_key(url, page.job_id)
            self._store.claim(
                (key for key in keys if not self._store.claimed(key)), Claim(page.key, None, None)
            )

    def note_earlier(self, record: Record) -> None:
        keys, fetch = [record.key], record.get("fetch")
        if has_worked := bool(fetch and record.outcome == "ok" and record.get("path") is None):
            keys.append(identity_key(record["fetch"]["final_url"], record.get("id")))
        self._store.claim(keys, Claim(record.key, None, "worked" if has_worked else "failed"))

    def square_with_output(self) -> None:
        if lost := self._store.square_with_output():
            self._run.notes.append(
                f"{self._path} lacked the links of {lost:,} stored page{'s' * (lost != 1)}, "
                "which had to be read again."
            )

    def goes_on_from(self, start: Page) -> bool:
        """For a start URL that has its record. False if it must be read again for its links."""
        if (scope := self._store.finished_start(start_key_of(start))) is None:
            return False
        self._feed(self._open_site(start, scope))
        return True

    async def take_in(self, page: Page) -> str | None:
        with self._stopping_on_faults(), self._store.at_once():
            return self._take_in(page)
        return None

    def _take_in(self, page: Page) -> str | None:
        assert page.following
        is_known = bool(self._state and self._state.knows(page))
        is_notice = page.wholeness is Wholeness.NOTICE
        is_doubted = (
            is_known and not page.is_link and self._watch and self._watch.doubts_links_of(page)
        )
        if is_doubted or (is_notice and (is_known or leads_elsewhere(page))):
            page.results.links = None  # they are not the page's
        if not page.is_link:
            self._begin(page)
        site = self._sites[start_key_of(page)]
        place = self._places.get(page.ticket, site.following.start_key)
        # A page that we knew keeps its URL wherever that leads: `Watch` says what has become of it.
        is_displaced = is_known and leads_elsewhere(page)
        if not (is_displaced or (is_known and page.error)) and (reason := reason_to_leave(page)):
            self._store.mark(place, "done")
            return reason
        may_be_gone = is_displaced or (is_known and page.is_not_found)
        if (
            page.is_link
            and not may_be_gone
            and (site.room <= 0 or self._is_too_deep(page.following))
        ):
            self._store.mark(place, "max_pages" if site.room <= 0 else "max_depth")
            if is_known and self._watch:
                self._watch.count_without_record(page)
            return "over_limit"
        if is_displaced:
            if not (is_notice or reason_to_leave(page)):
                self._add(site, page, [Link(final_url(page), address(final_url(page)))])
            page.results.links = None
        elif page.is_link and not (page.error or is_walled_off(page)):
            self._settle_url(page)
        return self._claim(site, place, page, [page.key] if is_displaced else page_keys(page))

    def _begin(self, page: Page) -> None:
        scope = page.results.links.scope if page.results.links else ""
        self._store.add_start(start_key_of(page), page.url or "", scope)
        self._open_site(page, scope).in_hand = 1

    def _open_site(self, start: Page, scope: str) -> _Site:
        following = FollowContext(self.follow_options, start_key_of(start), scope)
        row = Page(job_id=start.job_id, columns=dict(start.columns), formats=self._spider.formats)
        pages = self._store.earlier_pages(following.start_key)
        site = self._sites[following.start_key] = _Site(
            row, following, territory_of(row, following), pages
        )
        return site

    def _is_too_deep(self, following: FollowContext) -> bool:
        return (
            self.follow_options.max_depth is not None
            and following.depth > self.follow_options.max_depth
        )

    def _settle_url(self, page: Page) -> None:
        """A page keeps one URL from run to run, whichever link to it happens to answer first."""
        url = final_url(page)
        known = self._state and self._state.followed_url(identity_key(url, page.job_id))
        page.url = known or url

    def _claim(self, site: _Site, place: str, page: Page, keys: list[bytes]) -> str | None:
        assert page.following
        # A listed URL gives way to nothing but its own record from an earlier run.
        held = next(filter(None, map(self._store.claimed, keys if page.origin else keys[:1])), None)
        if held and not page.origin and held.record == page.key and not held.earlier:
            held = None
        if held and held.earlier == "worked" and not page.results.links:
            self._store.mark(place, "unread")
            return "resumed"
        is_resumed = bool(held and held.earlier in ("worked", "failed"))
        counts = is_resumed or not held
        site.pages += counts
        record = held.record if held else page.key
        if page.results.links and not (
            held and held.territory == site.territory and page.following.depth
        ):
            self._add(site, page, page.results.links.found)
        earlier = "counted" if held and held.earlier else None
        self._store.claim({*keys, record}, Claim(record, site.territory, earlier))
        self._store.mark(place, "done", record, likeness_key(page), counts=counts)
        return None if not held else "resumed" if is_resumed else "repeated"

    def _add(self, site: _Site, page: Page, links: list[Link]) -> None:
        assert page.following
        recent, depth, new = self._recent, page.following.depth + 1, []
        if len(recent) > _RECENT_LINKS:
            recent.clear()
        for link in links:
            if recent.get(place := site.territory + link.address, depth + 1) > depth:
                new.append((link, page.url or "", depth))
                if not link.limit:
                    recent[place] = depth
        self._store.add(site.territory, site.following.start_key, new)

    def _finished(self, exception: Exception | None = None) -> None:
        page = finished_page(exception)
        if not page or page.answer.turn is Turn.SECOND:
            return
        if page.following and (site := self._sites.get(start_key_of(page))):
            self._places.pop(page.ticket, None)
            site.in_hand -= 1
            self._feed(site)

    def _feed(self, site: _Site) -> None:
        with self._run.stopping_on_faults(), self._stopping_on_faults():
            while not self._run.is_stopping and self._send_some(site):
                pass
            if site.in_hand or self._run.is_stopping:
                return
            self._store.stop_waiting(site.following.start_key, "max_pages")
            if self._state and not site.is_checking:
                site.is_checking = True
                self._tasks.add(task := asyncio.create_task(self._check_known(site, self._state)))
                task.add_done_callback(self._end_task)
            else:
                del self._sites[site.following.start_key]

    def _send_some(self, site: _Site) -> bool:
        """False when there is no more to send for now."""
        most = _AT_ONCE if site.is_checking else min(_AT_ONCE, site.room - site.in_hand)
        if most <= 0 or site.in_hand + _AT_ONCE > self._window:
            return False
        waiting = self._store.take(site.following.start_key, most)
        if not waiting:
            return False
        with self._store.at_once():
            for place, url, parent, depth, signs in waiting:
                # Level by level, a limit cuts the same pages on every run, and at their true depth.
                if self.follow_options.is_limited and site.in_hand and depth > site.depth:
                    return False
                held = self._store.claimed(identity_key(url, site.start.job_id))
                if held and held.territory == site.territory:
                    self._store.mark(place, "done", held.record)
                    continue
                page = linked_page(site.start, site.following, url, parent, depth, signs)
                request = self._spider.request([page])
                self._store.mark(place, "taken")
                self._places[page.ticket] = place
                site.in_hand, site.depth = site.in_hand + 1, depth
                self._spider.crawler.engine.crawl(request)
        return len(waiting) == most

    async def _check_known(self, site: _Site, state: State) -> None:
        """Line up the pages that an earlier run found. Those that this one has met stay done."""
        for batch in state.followed_pages(site.following.start_key):
            if self._run.is_stopping:
                return
            site.following = site.following._replace(scope=site.following.scope or batch[0].scope)
            found = [
                (Link(known.url, address(known.url), known.evidence), known.parent, known.depth)
                for known in batch
                if self.follow_options.allows(known.url)
            ]
            with self._stopping_on_faults(), self._store.at_once():
                self._store.add(site.territory, site.following.start_key, found)
            await asyncio.sleep(0)
        self._feed(site)
        wake(self._spider.crawler)

    def _end_task(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self._run.fail_with(error)

    @property
    def is_busy(self) -> bool:
        return bool(self._tasks)

    def _stay_open(self) -> None:
        if self.is_busy:
            raise DontCloseSpider

    def _close(self) -> None:
        with self._stopping_on_faults():
            self._run.limits = self._store.limits()
            self._store.close()

    @contextmanager
    def _stopping_on_faults(self) -> Iterator[None]:
        try:
            yield
        except RunError as error:
            self._run.fail(str(error))
        except (sqlite3.Error, OSError) as error:
            self._run.fail(f"cannot use {self._path or 'a temporary file'}: {cause_of(error)}")
