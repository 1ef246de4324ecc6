"""Choosing which of a page's URLs gets its record, on one machine.

The first to answer would, and that differs from run to run. So a URL waits while a better one has
yet to answer: one that the state file knows, the canonical one, or the one without a query.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from htmlparse_spiders.changes.impressions import impression_of
from htmlparse_spiders.changes.state import State, earlier_in
from htmlparse_spiders.extraction.links.addresses import address, identity
from htmlparse_spiders.extraction.page.tracking import without_tracking
from htmlparse_spiders.following.found_pages import (
    final_url,
    fingerprint_keys,
    has_own_error,
    identity_key,
    is_down,
    kin_key,
    link_group,
    start_key_of,
    unanswered,
)
from htmlparse_spiders.following.link_store import LinkStore
from htmlparse_spiders.following.store import Status
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import input_key

_MOST_FOR_ONE_URL = 4
"""Of pages that differ, at most one can be the same as the URL that they wait for."""
_MOST_KIN = 50


class Waiting(NamedTuple):
    page: Page
    link_id: str
    keys: list[bytes]
    preferred: str

    def gives_way_to(self, page: Page) -> bool:
        """Whether that has the URL which it waited for."""
        wanted = identity(f"http://{self.preferred}")
        return identity(final_url(page)) == wanted != identity(self.page.url or "")


class Twins:
    def __init__(self, store: LinkStore, state: State | None, is_listed: Callable[[bytes], bool]):
        self._store, self._state, self._is_listed = store, state, is_listed
        self._waiting: dict[bytes, Waiting] = {}
        """Under each of their fingerprints."""
        self._waiting_for: Counter[str] = Counter()
        self._is_over = False

    def known_url(self, page: Page) -> str | None:
        """The URL under which earlier runs had this page, if that is to be its URL again."""
        if not self._state or has_own_error(page):
            return None
        own = identity_key(final_url(page), page.job_id)
        if page.is_link:
            return self._state.followed_url(own)
        if self._state.knows(page) or not page.origin:
            return None
        for key, url in self._state.entries_like(own, kin_key(page), fingerprint_keys(page)):
            if not self._is_listed(key):  # or it will answer for itself
                return str(url)
        # The last release took more parameters off an entry's URL.
        url = without_tracking(page.url or "", if_likely=True)
        row = self._state.recall(input_key(url, None, page.job_id))
        is_same = row and not row.kin and earlier_in(row, page, impression_of(page)).is_same
        return url if is_same else None

    def keys_of(self, page: Page) -> list[bytes]:
        """A page that is unchanged or down may not have been read. It has those of last time."""
        is_unread = page.change == "unchanged" or is_down(page)
        row = self._state.recall(page.key) if self._state and is_unread else None
        stored = [key for key in (row.identity, row.fingerprint) if key] if row else []
        return stored + fingerprint_keys(page)

    def must_wait(self, page: Page) -> bool:
        if self._is_over or not (page.origin and page.results.fingerprints):
            return False
        has_rival = self._has_kin_to_come(page) or self._has_better_url_to_come(page)
        return has_rival and bool(fingerprint_keys(page))

    def hold(self, page: Page, link_id: str) -> None:
        assert page.results.fingerprints
        preferred = page.results.fingerprints.preferred
        self._waiting_for[preferred] += 1
        waiting = Waiting(unanswered(page), link_id, fingerprint_keys(page), preferred)
        self._waiting |= dict.fromkeys(waiting.keys, waiting)

    def waiting_with(self, keys: list[bytes]) -> Waiting | None:
        return next(filter(None, map(self._waiting.get, keys)), None)

    def drop(self, waiting: Waiting) -> None:
        for key in waiting.keys:
            del self._waiting[key]

    def release(self) -> list[Waiting]:
        """Call it when all else has answered. Those that are left are pages of their own."""
        left = [each for key, each in self._waiting.items() if key == each.keys[0]]
        self._waiting, self._is_over = {}, True
        return left

    def _has_kin_to_come(self, page: Page) -> bool:
        if not self._state:
            return False
        start = start_key_of(page) if page.following else None
        kin = self._state.kin_not_met(kin_key(page), start, _MOST_KIN)
        return len(kin) == _MOST_KIN or any(
            self._is_open(key) and ((is_link and start) or self._is_listed(key))
            for key, is_link in kin
        )

    def _has_better_url_to_come(self, page: Page) -> bool:
        links, prints = page.results.links, page.results.fingerprints
        if not (links and prints):
            return False
        url, preferred = final_url(page), prints.preferred
        status = self._store.status_of(link_group(page) + preferred)
        if not status and preferred == f"{address(url)}/":  # as for most pages
            return False
        key = identity_key(f"http://{preferred}", page.job_id)
        is_crowded = self._waiting_for[preferred] >= _MOST_FOR_ONE_URL
        if key == identity_key(url, page.job_id) or (
            is_crowded and not self.waiting_with(fingerprint_keys(page))
        ):
            return False
        if claim := self._store.claim_on(key):
            return claim.status in (Status.RESERVED, Status.WORKED)
        if status in ("waiting", "taken", "done"):
            return status != "done"
        return any(link.address == preferred and not link.limit for link in links.found)

    def _is_open(self, key: bytes) -> bool:
        claim = self._store.claim_on(key)
        return not claim or claim.status is Status.RESERVED
