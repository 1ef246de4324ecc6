"""Crawling what pages link to, on one machine: from the link store to the frontier, and back."""

import asyncio
import json
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from functools import partial
from pathlib import Path

from scrapy import signals

from htmlparse_spiders.changes.state import State
from htmlparse_spiders.changes.watch import Watch
from htmlparse_spiders.errors import RunError, cause_of
from htmlparse_spiders.extraction.links.addresses import address
from htmlparse_spiders.extraction.links.context import FollowContext, FollowOptions, Link
from htmlparse_spiders.following.found_pages import (
    context_of,
    final_url,
    fingerprint_key,
    identity_key,
    reserved_key,
    start_key_of,
)
from htmlparse_spiders.following.link_store import LinkStore
from htmlparse_spiders.following.policy import History, Policy
from htmlparse_spiders.following.store import Claim, Status
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Turn
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.runs.frontier import feeders_of
from htmlparse_spiders.runs.ledger import finished_page
from htmlparse_spiders.spiders.base import RecordSpider

_AT_ONCE = 32
"""How many of a site's links are moved to the frontier in one go."""


@dataclass
class _Site:
    """The crawl from one start URL."""

    key: str
    row: Page
    """What its pages have in common."""
    unfinished: int = 0
    """How many have been sent, and are not through the pipelines."""
    depth: int = 0
    """Of the last link that was sent."""
    is_checking: bool = False
    """The links have run out, and the state file's other pages are being asked for."""


class LocalFollower:
    def __init__(self, spider: RecordSpider, options: FollowOptions, watch: Watch | None) -> None:
        self._spider, self._run, self._options, self._watch = spider, spider.run, options, watch
        self._state = watch.state if watch else None
        self._store: LinkStore
        self._policy: Policy
        self._path: Path | None = None
        self._sites: dict[str, _Site] = {}
        self._to_top_up: set[str] = set()
        self._link_ids: dict[int, str] = {}
        """Of the unfinished pages, by ticket."""
        self._window = 2 * _AT_ONCE + spider.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        for end in (signals.item_scraped, signals.item_dropped):
            spider.crawler.signals.connect(self._finished, end)

    def open(self, output: Path | None, *, resume: bool) -> None:
        """The store lies beside an output that can be resumed, and under that output's lock."""
        self._path = output and output.with_name(f"{output.name}.links")
        options = json.dumps(astuple(replace(self._options, max_pages=self._options.is_limited)))
        with self._stopping_on_faults():
            self._store = LinkStore(self._path, options, keep=resume)
            self._policy = Policy(self._store)
            self._spider.crawler.signals.connect(self._close, signals.spider_closed)

    def note_listed(self, page: Page) -> None:
        if key := reserved_key(page):
            self._store.reserve(page.key, key)

    def note_earlier(self, record: Record) -> None:
        keys, status = [record.key], Status.FAILED
        if record.get("fetch") and record.outcome == "ok" and record.get("path") is None:
            keys.append(identity_key(record["fetch"]["final_url"], record.get("id")))
            status = Status.WORKED
        self._store.put_claim(keys, Claim(record.key, status))

    def square_with_output(self) -> None:
        if lost := self._store.square_with_output():
            self._run.notes.append(
                f"{self._path} lacked the links of {lost:,} stored page{'s' * (lost != 1)}, "
                "which had to be read again."
            )

    def goes_on_from(self, start: Page) -> bool:
        """For a start URL that has its record. False if it must be read again for its links."""
        if (scope := self._store.scope_if_finished(start_key_of(start))) is None:
            return False
        self._top_up_soon(self._open_site(start, scope))
        return True

    async def take_in(self, page: Page) -> str | None:
        with self._stopping_on_faults(), self._store.at_once():
            history = self._history(page)
            reason, limit, record, counts = await self._policy.after_fetch(page, history)
            if not page.is_link:
                self._begin(page, context_of(page).scope).unfinished = 1
            link_id = self._link_ids.get(page.ticket) or start_key_of(page)
            fingerprint = fingerprint_key(page) if record else None
            self._store.mark(link_id, limit or "done", record, fingerprint, counts=counts)
            if reason == "over_limit" and history.is_known and self._watch:
                self._watch.count_without_record(page)
            return reason
        return None

    def _history(self, page: Page) -> History:
        if not (self._watch and self._state):
            return History()
        is_known = self._state.knows(page)
        if not page.is_link:
            return History(is_known, is_doubted=is_known and self._watch.doubts_links_of(page))
        identity = identity_key(final_url(page), page.job_id)
        return History(is_known, url=self._state.followed_url(identity))

    def _begin(self, start: Page, scope: str) -> _Site:
        self._store.add_start(start_key_of(start), start.url or "", scope)
        return self._open_site(start, scope)

    def _open_site(self, start: Page, scope: str) -> _Site:
        key = start_key_of(start)
        row = Page(job_id=start.job_id, columns=dict(start.columns), formats=self._spider.formats)
        row.url, row.following = start.url, FollowContext(self._options, key, scope)
        site = self._sites[key] = _Site(key, row)
        return site

    def _finished(self, exception: Exception | None = None) -> None:
        page = finished_page(exception)
        if not page or page.answer.turn is Turn.SECOND:
            return
        if page.following and (site := self._sites.get(start_key_of(page))):
            self._link_ids.pop(page.ticket, None)
            site.unfinished -= 1
            self._top_up_soon(site)

    def _top_up_soon(self, site: _Site) -> None:
        self._to_top_up.add(site.key)
        feeders_of(self._spider.crawler).start(self._top_up)

    async def _top_up(self) -> None:
        with self._stopping_on_faults():
            while self._to_top_up and not self._run.is_stopping:
                site = self._sites[self._to_top_up.pop()]
                if await self._send_some(site):
                    self._to_top_up.add(site.key)
                elif not site.unfinished:
                    self._end(site)

    async def _send_some(self, site: _Site) -> bool:
        """False when there is no more to send for now."""
        if site.unfinished + _AT_ONCE > self._window:
            return False
        room = self._options.most_pages - self._store.pages(site.key) - site.unfinished
        most = _AT_ONCE if site.is_checking else max(0, min(_AT_ONCE, room))
        # Level by level, a limit cuts the same pages on every run, and at their true depth.
        by_level = self._options.is_limited
        deepest = site.depth if by_level and site.unfinished else sys.maxsize
        waiting = self._store.waiting(site.row, most, deepest)
        decisions = await self._policy.before_fetch(list(waiting.values()))
        with self._store.at_once():
            for (link_id, page), decision in zip(waiting.items(), decisions, strict=True):
                depth = context_of(page).depth
                if by_level and site.unfinished and depth > site.depth:
                    return False
                # A known page beyond a limit is fetched all the same, to see if it is gone.
                if decision and not decision.limit:
                    self._store.mark(link_id, "done", decision.record)
                    continue
                request = self._spider.request([page])
                self._store.mark(link_id, "taken")
                self._link_ids[page.ticket] = link_id
                site.unfinished, site.depth = site.unfinished + 1, depth
                feeders_of(self._spider.crawler).send(request)
        return 0 < most == len(waiting)

    def _end(self, site: _Site) -> None:
        self._store.stop_waiting(site.key, "max_pages")
        del self._sites[site.key]
        if self._state and not site.is_checking:
            feeders_of(self._spider.crawler).start(partial(self._check_known, site, self._state))

    async def _check_known(self, site: _Site, state: State) -> None:
        """Line up the pages that an earlier run found. Those that this one has met stay done."""
        for batch in state.followed_pages(site.key):
            if self._run.is_stopping:
                return
            found = [
                (Link(known.url, address(known.url), known.evidence), known.parent, known.depth)
                for known in batch
                if self._options.allows(known.url)
            ]
            with self._stopping_on_faults(), self._store.at_once():
                if not context_of(site.row).scope:  # the start URL gave none this time
                    site = self._begin(site.row, batch[0].scope)
                self._store.add(site.row, found)
            await asyncio.sleep(0)
        self._sites[site.key], site.is_checking = site, True
        self._top_up_soon(site)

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
