"""Following links through a queue: what one worker finds, any worker may fetch."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from htmlparse_spiders.extraction.links.addresses import address
from htmlparse_spiders.extraction.links.context import FollowContext
from htmlparse_spiders.fetching.requests import host_of
from htmlparse_spiders.following.found_pages import (
    final_url,
    is_walled_off,
    linked_page,
    page_keys,
    reason_to_leave,
    start_key_of,
    territory_of,
)
from htmlparse_spiders.items import Page
from htmlparse_spiders.shared_queue import scripts
from htmlparse_spiders.shared_queue.entries import entry_key, to_entry
from htmlparse_spiders.shared_queue.store import SharedQueue
from htmlparse_spiders.support.digests import digest

_RECENT_LINKS = 50_000
_BATCH = 500


class QueueFollower:
    """Each step can be repeated, so a worker may die between any two."""

    def __init__(
        self, queue: SharedQueue, stopping_on_faults: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self._queue = queue
        self._stopping_on_faults = stopping_on_faults
        self._recent: dict[str, int] = {}
        """The depths of links that the queue has: a menu's need not be sent each time."""

    async def take_in(self, page: Page) -> str | None:
        with self._stopping_on_faults():
            return reason_to_leave(page) or await self._take_in(page)
        return None

    async def is_over_limit(self, page: Page) -> bool:
        """Whether a link is not worth fetching, since its start URL has all its pages."""
        if not (page.following and page.following.depth and page.following.options.max_pages):
            return False
        return await self._claim(page, entry_key(page), page.following, []) == "over_limit"

    async def _take_in(self, page: Page) -> str | None:
        assert page.following
        owner = entry_key(page)
        following = page.following._replace(start_key=start_key_of(page))
        following = (
            following._replace(scope=page.results.links.scope) if page.results.links else following
        )
        if is_walled_off(page):
            page.results.links = None
        elif following.depth and not page.error:
            page.url = final_url(page)
        verdict = await self._claim(page, owner, following, page_keys(page))
        # Found again by a shorter way, a page may have links that were too deep before.
        is_read = verdict == "read" and following.options.max_depth is None and following.depth
        if page.results.links and verdict != "over_limit" and not is_read:
            await self._add(page, following)
        return "repeated" if verdict == "read" else verdict or None

    async def _claim(
        self, page: Page, owner: bytes, following: FollowContext, keys: list[bytes]
    ) -> str:
        # A listed URL gives way only to a record under its own key.
        rivals = len(keys) if page.origin else 1
        most = following.options.most_pages if following.depth else 0
        about = (
            owner,
            territory_of(page, following),
            following.start_key,
            most,
            page.url or "",
            rivals,
        )
        return str((await self._queue.run(scripts.CLAIM, *about, *keys)).decode())

    async def _add(self, page: Page, following: FollowContext) -> None:
        assert page.results.links
        territory, depth, recent = territory_of(page, following), following.depth + 1, self._recent
        if len(recent) > _RECENT_LINKS:
            recent.clear()
        new = [
            link
            for link in page.results.links.found
            if recent.get(territory + link.address, depth + 1) > depth
        ]
        own = digest([territory, address(final_url(page))])
        for start in range(0, len(new) or 1, _BATCH):
            flat: list[object] = [own, depth, int(following.options.max_depth is not None)]
            for link in new[start : start + _BATCH]:
                flat += digest([territory, link.address]), link.limit or ""
                if link.limit:
                    flat += "", "", link.url
                else:
                    found = linked_page(
                        page, following, link.url, page.url or "", depth, link.evidence
                    )
                    flat += entry_key(found), host_of(found), to_entry(found)
            await self._queue.run(scripts.ADD_LINKS, *flat)
        recent.update((territory + link.address, depth) for link in new if not link.limit)
