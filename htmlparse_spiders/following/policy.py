"""What becomes of a followed page and its links, on one machine or in a queue."""

import sys
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from htmlparse_spiders.extraction.links.addresses import address
from htmlparse_spiders.extraction.links.context import Link
from htmlparse_spiders.following.found_pages import (
    context_of,
    final_url,
    identity_key,
    is_walled_off,
    leads_elsewhere,
    link_group,
    page_keys,
    reason_to_leave,
    start_key_of,
    visit_key,
)
from htmlparse_spiders.following.store import VISITED, Claim, Query, Standing, Status, Store
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Wholeness
from htmlparse_spiders.support.parts import Part

_RECENT_LINKS = 50_000


class Follower(Protocol):
    async def take_in(self, page: Page) -> str | None:
        """Put the page to the policy. Gives the reason, if it is to have no record."""


FOLLOWER = Part[Follower]("follower")


class History(NamedTuple):
    """What a state file says of a page."""

    is_known: bool = False
    is_doubted: bool = False
    """It is a start URL that has newly led somewhere else."""
    url: str | None = None
    """The URL that the page's record had, whichever link to it answered first."""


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
        self._store = store
        self._recent: dict[str, int] = {}
        """The depths of links that the store has: a menu's need not be sent each time."""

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
        visit, is_known = visit_key(page), history.is_known
        is_notice = page.wholeness is Wholeness.NOTICE
        if history.is_doubted or (is_notice and (is_known or leads_elsewhere(page))):
            page.results.links = None  # they are not the page's
        reason, url, found = reason_to_leave(page), final_url(page), page.results.links
        # A page that we knew keeps its URL wherever that leads: `Watch` says what has become of it.
        if is_known and leads_elsewhere(page):
            page.results.links = None
            links = [] if is_notice or reason else [Link(url, address(url))]
            return await self._claim(page, visit, [page.key], links, is_limited=False)
        if reason and not (is_known and page.error):
            return Decision(reason)
        links = found.found if found else []
        is_limited = page.is_link and not (is_known and page.is_not_found)
        if not page.is_link:
            scope = found.scope if found else ""
            page.following = context_of(page)._replace(start_key=start_key_of(page), scope=scope)
            links = links and [*links, Link(url, address(url), limit=VISITED)]
        elif not (page.error or is_walled_off(page)):
            page.url = history.url or url
        return await self._claim(page, visit, page_keys(page), links, is_limited=is_limited)

    async def _claim(
        self, page: Page, visit: bytes, keys: list[bytes], links: list[Link], *, is_limited: bool
    ) -> Decision:
        """The first of the keys is the page's own."""
        context = context_of(page)
        # A listed URL gives way only to a record under its own key.
        query = Query(context.start_key, visit, keys if page.origin else keys[:1])
        most = context.options.most_pages if is_limited else sys.maxsize
        standing = Standing({}, 0)  # true of most pages, and the store refuses the claim if not
        while not standing.is_counted:
            rival = _rival(page, standing)
            claim = Claim(keys[0], Status.GRANTED, link_group(page), context.depth)
            if rival and _has_its_links(rival, page):
                claim = rival
            elif is_limited and (limit := _limit_on(page, standing)):
                return Decision("over_limit", limit)
            elif rival:
                await self._add(page, links)  # before the claim says that they are there
                if rival.status is Status.WORKED and not page.results.links:
                    return Decision("resumed", "unread")
                status = rival.status if rival.status is Status.RESERVED else Status.GRANTED
                claim = claim._replace(record=rival.record, status=status)
            counts = not rival or rival.status in (Status.WORKED, Status.FAILED)
            unclaimed = query._replace(keys=[k for k in query.keys if k not in standing.claims])
            all_keys = {*keys, claim.record}
            if not await self._store.claim(all_keys, claim, unclaimed, most if counts else None):
                [standing] = await self._store.look_up([query])
                continue
            if rival:
                return Decision("resumed" if counts else "repeated", None, claim.record, counts)
            break
        # Only now, or its links could use up `max_pages` before it is counted itself.
        await self._add(page, links)
        return Decision(None, None, keys[0], counts=True)

    async def _add(self, page: Page, links: list[Link]) -> None:
        group, depth, recent = link_group(page), context_of(page).depth + 1, self._recent
        if len(recent) > _RECENT_LINKS:
            recent.clear()
        if new := [link for link in links if recent.get(group + link.address, depth + 1) > depth]:
            await self._store.add_links(page, new)
            recent.update((group + link.address, depth) for link in new if not link.limit)


def _without_fetch(page: Page, standing: Standing) -> Decision | None:
    if standing.is_counted:
        return None
    if (rival := _rival(page, standing)) and _has_its_links(rival, page):
        return Decision("repeated", record=rival.record)
    limit = _limit_on(page, standing)
    return Decision("over_limit", limit) if limit else None


def _rival(page: Page, standing: Standing) -> Claim | None:
    """The claim that costs the page its record."""
    for claim in standing.claims.values():
        if page.is_link or (claim.record, claim.status) != (page.key, Status.RESERVED):
            return claim
    return None


def _has_its_links(claim: Claim, page: Page) -> bool:
    """Found again by a shorter way, a page may have links that were too deep before."""
    context = context_of(page)
    is_nearer = context.options.max_depth is not None and context.depth < claim.depth
    return page.is_link and claim.group == link_group(page) and not is_nearer


def _limit_on(page: Page, standing: Standing) -> str | None:
    context = context_of(page)
    if standing.pages >= context.options.most_pages:
        return "max_pages"
    max_depth = context.options.max_depth
    return "max_depth" if max_depth is not None and context.depth > max_depth else None
