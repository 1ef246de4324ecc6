"""What becomes of a followed page and its links, on one machine or in a queue."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from htmlparse_spiders.extraction.links.addresses import address
from htmlparse_spiders.extraction.links.context import Link
from htmlparse_spiders.extraction.links.page_numbers import is_later_by_query
from htmlparse_spiders.following.found_pages import (
    context_of,
    final_url,
    gap_key,
    has_own_error,
    identity_key,
    is_down,
    is_walled_off,
    leads_elsewhere,
    link_group,
    page_keys,
    piece_key,
    reason_to_leave,
    reserved_key,
    start_key_of,
    url_keys,
    visit_key,
)
from htmlparse_spiders.following.link_adder import LinkAdder, has_its_links
from htmlparse_spiders.following.rivals import (
    add_spare,
    is_reserved_for_another,
    rival_of,
    standing_of,
)
from htmlparse_spiders.following.store import VISITED, Claim, Query, Standing, Status, Store
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Wholeness
from htmlparse_spiders.support.digests import digest
from htmlparse_spiders.support.parts import Part

HELD = "held"
"""As a reason: the page waits to see whether a better URL is the same page."""

LATER = "later"
"""As a reason: it waits for all else, to see whether a piece takes it in. See `is_joined`."""
_LEAST_NOINDEX = 1000
"""How many `noindex` pages are read for their links, however low `max_pages` is."""


class Follower(Protocol):
    async def take_in(self, page: Page) -> str | None:
        """Put the page to the policy. Gives the reason, if it is to have no record."""


FOLLOWER = Part[Follower]("follower")


class History(NamedTuple):
    """What a state file, or the rest of a run on one machine, says of a page."""

    is_known: bool = False
    is_doubted: bool = False
    """It is a start URL that has newly led somewhere else."""
    url: str | None = None
    """The URL that the page's record had, whichever link to it answered first."""
    must_wait: bool = False
    """Another URL, which is still to answer, should have the record if it is the same page."""


class Decision(NamedTuple):
    reason: str | None
    """Why the page gets no record, if it gets none."""
    limit: str | None = None
    """What has kept its link from being followed."""
    record: bytes | None = None
    """The key of the record that stands for it: its own, or another spelling's."""
    counts: bool = False
    """Towards `max_pages`."""


_NO_HISTORY = History()


class Policy:
    """Workers may share the store, and any may die between two steps: each can be taken again."""

    def __init__(self, store: Store) -> None:
        self._store, self._links = store, LinkAdder(store)

    async def before_fetch(self, pages: Sequence[Page]) -> list[Decision | None]:
        """For each, None if it is worth fetching."""
        queries = [
            Query(start_key_of(page), visit_key(page), [identity_key(page.url or "", page.job_id)])
            for page in pages
            if page.is_link
        ]
        standings = iter(await self._store.look_up(queries) if queries else ())
        return [_without_fetch(page, next(standings)) if page.is_link else None for page in pages]

    async def after_fetch(self, page: Page, history: History = _NO_HISTORY) -> Decision:
        """It also settles the page's URL, and a start URL's scope."""
        decision = await self._decide(page, history)
        if page.joins_pages and (decision.record or decision.reason == HELD):
            await self._claim_piece(page, history, has_record=not decision.reason)
        return decision

    async def is_joined(self, page: Page) -> bool:
        """Whether the piece that it waited for has a record. If not, it needs its own."""
        first = page.waited_for
        return bool(first and await self._is_claimed(piece_key(first, page.job_id)))

    async def _is_claimed(self, key: bytes) -> bool:
        [standing] = await self._store.look_up([Query("", key, [key])])
        return bool(standing.claims)

    async def _claim_piece(self, page: Page, history: History, *, has_record: bool) -> None:
        """The claim names a record only if that holds the whole piece."""
        url, job, is_whole = page.url or "", page.job_id, has_record and not page.error
        if page.fetch and page.fetch.pages:
            keys = {piece_key(url, job), piece_key(page.fetch.pages[0], job)}
            if page.content and page.content.next_page:
                keys.add(gap_key(page.content.next_page, job))
        elif history.is_known and is_down(page) and not is_later_by_query(url):
            keys, is_whole = {piece_key(url, job)}, False  # an earlier record has its later pages
        else:
            return
        claim = Claim(page.key if is_whole else b"", Status.GRANTED)
        for key in keys:
            await self._store.claim([key], claim, Query("", b"", [] if is_whole else [key]), None)

    async def _decide(self, page: Page, history: History) -> Decision:
        visit, is_known = visit_key(page), history.is_known
        is_notice = page.wholeness is Wholeness.NOTICE
        if history.is_doubted or (is_notice and (is_known or leads_elsewhere(page))):
            page.results.links = None  # they are not the page's
        reason, url, found = reason_to_leave(page), final_url(page), page.results.links
        # A page that we knew keeps its URL wherever that leads: `Watch` says what has become of it.
        if is_known and leads_elsewhere(page):
            page.results.links = None
            links = [] if is_notice or reason else [Link(url, address(url))]
            return await self._claim(page, visit, [page.key], links, history, is_limited=False)
        if reason and not (is_known and page.error):
            return Decision(reason)
        links = found.found if found else []
        if page.answer.is_part:
            await self._links.pass_through(page, links)
            page.waited_for = page.content.first_page if page.content else None
            return Decision("joined" if not is_known and await self.is_joined(page) else LATER)
        may_be_part = page.joins_pages and page.is_link and is_down(page) and not is_known
        if may_be_part and await self._is_claimed(gap_key(page.url or "", page.job_id)):
            return Decision("joined")
        is_limited = page.is_link and not (is_known and page.is_not_found)
        if page.is_link:
            if not (has_own_error(page) or is_walled_off(page)):
                page.url = history.url or url
            is_unwanted = found and found.is_noindex and not context_of(page).options.keeps_noindex
            if is_unwanted and not (is_known or history.url):
                return await self._pass_noindex(page, links)
        else:
            if page.following:
                _begin_site(page)
                links = links and [*links, Link(url, address(url), limit=VISITED)]
            page.url = history.url or page.url
        return await self._claim(page, visit, page_keys(page), links, history, is_limited)

    async def _claim(
        self,
        page: Page,
        visit: bytes,
        keys: list[bytes],
        links: list[Link],
        history: History,
        is_limited: bool,
    ) -> Decision:
        """The first of the keys is the page's own."""
        by_url = url_keys(page)
        # A listed URL gives way only to a record under its own key, and a page that had a record
        # to none that merely looks the same.
        asked = keys if page.origin else keys[:1]
        if history.is_known or history.url:
            asked = [key for key in asked if key in by_url[: 1 + page.is_link]]
        query = Query(start_key_of(page), visit, asked)
        most = context_of(page).options.most_pages if is_limited else sys.maxsize
        depth = page.following.depth if page.following else 0
        standing = Standing({}, 0)  # true of most pages, and the store refuses the claim if not
        if history.must_wait:
            query, standing = await standing_of(self._store, page, query)
        while not standing.is_counted:
            key, rival = rival_of(page, standing)
            claim = Claim(keys[0], Status.GRANTED, link_group(page), depth)
            if rival and (key not in by_url or is_reserved_for_another(rival, page)):
                # Only under one URL are the same links sure to lead to the same places.
                prints = page.results.fingerprints
                is_loosely_same = prints and prints.loose and keys[-1] in standing.claims
                if not (is_loosely_same and has_its_links(rival, page)):
                    await self._links.pass_through(page, links)
                return Decision("repeated" if key in by_url else "duplicate", record=rival.record)
            if rival and has_its_links(rival, page):
                claim = rival
            elif is_limited and (limit := _limit_on(page, standing)):
                return Decision("over_limit", limit)
            elif rival:
                await self._links.add(page, links)  # before the claim says that they are there
                if rival.status is Status.WORKED and page.following and not page.results.links:
                    return Decision("resumed", "unread")
                status = rival.status if rival.status is Status.RESERVED else Status.GRANTED
                claim = claim._replace(record=rival.record, status=status)
            elif history.must_wait:
                await self._links.pass_through(page, links)
                return Decision(HELD)
            counts = not rival or rival.status in (Status.WORKED, Status.FAILED)
            unclaimed = query._replace(keys=[k for k in query.keys if k not in standing.claims])
            all_keys = {*(by_url if claim.status is Status.RESERVED else keys), claim.record}
            if not await self._store.claim(all_keys, claim, unclaimed, most if counts else None):
                query, standing = await standing_of(self._store, page, query)
                continue
            if rival:
                same = "repeated" if page.following else "duplicate"
                return Decision("resumed" if counts else same, None, claim.record, counts)
            break
        # Only now, or its links could use up `max_pages` before it is counted itself.
        await self._links.add(page, links)
        if page.following and not page.origin and reserved_key(page) not in keys:
            await add_spare(self._store, page)
        return Decision(None, None, keys[0], counts=True)

    async def _pass_noindex(self, page: Page, links: list[Link]) -> Decision:
        """Such pages have a count of their own, or a limit would not end the crawl."""
        most = max(_LEAST_NOINDEX, context_of(page).options.most_pages)
        query = Query(f"{start_key_of(page)} noindex", digest([visit_key(page).hex()]), [])
        if not await self._store.claim([], Claim(page.key, Status.GRANTED), query, most):
            [standing] = await self._store.look_up([query])
            if not standing.is_counted:
                return Decision("over_limit", "max_pages")
        await self._links.pass_through(page, links)
        return Decision("noindex")


def _begin_site(page: Page) -> None:
    context, found = context_of(page), page.results.links
    if found and found.is_noindex:  # as every page of a staging site is
        context = context._replace(options=replace(context.options, keeps_noindex=True))
    scope = found.scope if found else ""
    page.following = context._replace(start_key=start_key_of(page), scope=scope)


def _without_fetch(page: Page, standing: Standing) -> Decision | None:
    if standing.is_counted:
        return None
    _, rival = rival_of(page, standing)
    if rival and has_its_links(rival, page) and not is_reserved_for_another(rival, page):
        return Decision("repeated", record=rival.record)
    limit = _limit_on(page, standing)
    return Decision("over_limit", limit) if limit else None


def _limit_on(page: Page, standing: Standing) -> str | None:
    context = context_of(page)
    if standing.pages >= context.options.most_pages:
        return "max_pages"
    max_depth = context.options.max_depth
    return "max_depth" if max_depth is not None and context.depth > max_depth else None
