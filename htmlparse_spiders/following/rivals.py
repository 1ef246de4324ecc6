"""The claims that cost a page its record.

A listed URL reserves its page before it answers, and other spellings give way to it. If it then
fails, or leads elsewhere, one of them is fetched again.
"""

import json
from copy import copy

from htmlparse_spiders.extraction.links.addresses import address
from htmlparse_spiders.extraction.links.context import Link
from htmlparse_spiders.following.found_pages import context_of
from htmlparse_spiders.following.store import Claim, Query, Standing, Status, Store
from htmlparse_spiders.items import Page
from htmlparse_spiders.support.digests import digest


def rival_of(page: Page, standing: Standing) -> tuple[bytes, Claim | None]:
    """The claim that costs the page its record, and its key."""
    for key, claim in standing.claims.items():
        if page.is_link or (claim.record, claim.status) != (page.key, Status.RESERVED):
            return key, claim
    return b"", None


async def standing_of(store: Store, page: Page, query: Query) -> tuple[Query, Standing]:
    """Without the key that a listed URL reserved, if that has failed or led elsewhere."""
    [standing] = await store.look_up([query])
    key, rival = rival_of(page, standing)
    if not (rival and is_reserved_for_another(rival, page)):
        return query, standing
    # Either we see that it has answered, or it sees this note.
    note = json.dumps([page.url, page.origin and page.origin["from"], _scope_of(page)])
    spare = Claim(note.encode(), Status.RESERVED)
    await store.claim([_spare_key(rival.record)], spare, query._replace(keys=[]), None)
    [now] = await store.look_up([query._replace(keys=[key, rival.record])])
    is_open = [claim.status is Status.RESERVED for claim in now.claims.values()]
    if is_open != [True, False]:
        return query, standing
    return await standing_of(store, page, query._replace(keys=[k for k in query.keys if k != key]))


async def add_spare(store: Store, listed: Page) -> None:
    """Line up again the other spelling that gave way to it, if one did."""
    [standing] = await store.look_up([Query("", listed.key, [_spare_key(listed.key)])])
    for note in standing.claims.values():
        url, parent_url, scope = json.loads(note.record)
        listed.following = context_of(listed)._replace(scope=_scope_of(listed) or scope)
        parent = copy(listed)
        parent.url = parent_url
        await store.add_links(parent, [Link(url, f"{address(url)}#again")])


def _spare_key(listed: bytes) -> bytes:
    """Its claim has a note in place of a record's key."""
    return digest(["spare", listed.hex()])


def _scope_of(page: Page) -> str:
    return page.following.scope if page.following else ""


def is_reserved_for_another(claim: Claim, page: Page) -> bool:
    return claim.status is Status.RESERVED and claim.record != page.key
