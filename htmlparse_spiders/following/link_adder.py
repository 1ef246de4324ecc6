"""Adding a page's links to the store, unless they are known to be there."""

import sys

from htmlparse_spiders.extraction.links.context import Link
from htmlparse_spiders.following.found_pages import context_of, link_group
from htmlparse_spiders.following.store import Claim, Query, Status, Store
from htmlparse_spiders.items import Page
from htmlparse_spiders.support.digests import digest

_RECENT_LINKS = 50_000
_STOPPED, _UNSEEN = sys.maxsize - 1, sys.maxsize


class LinkAdder:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._recent: dict[str, int] = {}
        """The depths of links that the store has: a menu's need not be sent each time."""

    async def pass_through(self, page: Page, links: list[Link]) -> None:
        """Add the links of a page that gets no record, unless only their tokens are new."""
        if not (links and (prints := page.results.fingerprints)):
            return await self.add(page, links)
        key = digest([prints.links, group := link_group(page)])
        [standing] = await self._store.look_up([query := Query("", key, [key])])
        if key not in standing.claims or not has_its_links(standing.claims[key], page):
            await self.add(page, links)
            claim = Claim(key, Status.GRANTED, group, context_of(page).depth)
            await self._store.claim([key], claim, query._replace(keys=[]), None)
        return None

    async def add(self, page: Page, links: list[Link]) -> None:
        if not links:
            return
        group, depth, recent = link_group(page), context_of(page).depth + 1, self._recent
        if len(recent) > _RECENT_LINKS:
            recent.clear()
        # A link with a limit replaces nothing, and is replaced by one without.
        new = [
            link
            for link in links
            if recent.get(group + link.address, _UNSEEN) > (_STOPPED if link.limit else depth)
        ]
        if new:
            await self._store.add_links(page, new)
            recent.update((group + link.address, _STOPPED if link.limit else depth) for link in new)


def has_its_links(claim: Claim, page: Page) -> bool:
    """Found again by a shorter way, a page may have links that were too deep before."""
    if not page.is_link:
        return False
    context = context_of(page)
    is_nearer = context.options.max_depth is not None and context.depth < claim.depth
    return claim.group == link_group(page) and not is_nearer
