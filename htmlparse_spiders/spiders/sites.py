"""Moving each site's waiting links from the link store to the frontier, a few at a time."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial

from htmlparse_spiders.changes.state import State
from htmlparse_spiders.extraction.links.addresses import address
from htmlparse_spiders.extraction.links.context import Link
from htmlparse_spiders.following.found_pages import context_of, start_key_of
from htmlparse_spiders.following.link_store import LinkStore
from htmlparse_spiders.following.policy import Policy
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Turn
from htmlparse_spiders.runs.frontier import feeders_of
from htmlparse_spiders.runs.ledger import on_page_end
from htmlparse_spiders.spiders.indexes import NO_REFERRER, IndexSpider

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


class Sites:
    def __init__(
        self,
        spider: IndexSpider,
        store: LinkStore,
        policy: Policy,
        state: State | None,
        guard: Callable[[], AbstractContextManager[None]],
    ) -> None:
        """`guard` ends the run at a fault in the store."""
        self._spider, self._run, self._feeders = spider, spider.run, feeders_of(spider.crawler)
        self._store, self._policy, self._state, self._guard = store, policy, state, guard
        self._sites: dict[str, _Site] = {}
        self._to_top_up: set[str] = set()
        self.link_ids: dict[int, str] = {}
        """Of the unfinished pages, by ticket."""
        self._window = 2 * _AT_ONCE + spider.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        if spider.options.follow:
            on_page_end(spider.crawler, self._finished)

    def send(self, page: Page, link_id: str) -> None:
        request = self._spider.request([page], None if page.is_link else NO_REFERRER)
        self.link_ids[page.ticket] = link_id
        self._feeders.send(request)

    def open(self, start: Page, *, is_in_hand: bool) -> None:
        """`is_in_hand` is whether the start URL's own page is still in the pipelines."""
        key = start_key_of(start)
        row = Page(job_id=start.job_id, columns=dict(start.columns), formats=self._spider.formats)
        row.url, row.following = start.url, context_of(start)._replace(start_key=key)
        self._sites[key] = site = _Site(key, row, unfinished=int(is_in_hand))
        if not is_in_hand:
            self._top_up_soon(site)

    def _finished(self, page: Page, _: object) -> None:
        if page.answer.turn is Turn.SECOND:
            return
        if page.following and (site := self._sites.get(start_key_of(page))):
            self.link_ids.pop(page.ticket, None)
            site.unfinished -= 1
            self._top_up_soon(site)

    def _top_up_soon(self, site: _Site) -> None:
        self._to_top_up.add(site.key)
        self._feeders.start(self._top_up)

    async def _top_up(self) -> None:
        with self._guard():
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
        options = context_of(site.row).options
        room = options.most_pages - self._store.pages(site.key) - site.unfinished
        most = _AT_ONCE if site.is_checking else max(0, min(_AT_ONCE, room))
        # Level by level, a limit cuts the same pages on every run, and at their true depth.
        by_level = options.is_limited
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
                    self._run.skip("repeated", page.url)
                    continue
                self._store.mark(link_id, "taken")
                site.unfinished, site.depth = site.unfinished + 1, depth
                self.send(page, link_id)
        return 0 < most == len(waiting)

    def _end(self, site: _Site) -> None:
        self._store.stop_waiting(site.key, "max_pages")
        del self._sites[site.key]
        if self._state and not site.is_checking:
            self._feeders.start(partial(self._check_known, site, self._state))

    async def _check_known(self, site: _Site, state: State) -> None:
        """Line up the pages that an earlier run found. Those that this one has met stay done."""
        context = context_of(site.row)
        for batch in state.followed_pages(site.key):
            if self._run.is_stopping:
                return
            found = [
                (Link(known.url, address(known.url), known.evidence), known.parent, known.depth)
                for known in batch
                if context.options.allows(known.url)
            ]
            with self._guard(), self._store.at_once():
                if not context_of(site.row).scope:  # the start URL gave none this time
                    site.row.following = context._replace(scope=batch[0].scope)
                    self._store.add_start(site.row)
                self._store.add(site.row, found)
            await asyncio.sleep(0)
        self._sites[site.key], site.is_checking = site, True
        self._top_up_soon(site)
