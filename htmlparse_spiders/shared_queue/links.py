"""The store that following needs, in a queue's keys."""

import sys
from collections.abc import Collection, Sequence

from htmlparse_spiders.extraction.links.context import Link
from htmlparse_spiders.fetching.requests import host_of
from htmlparse_spiders.following.found_pages import context_of, link_group, linked_page, visit_key
from htmlparse_spiders.following.store import VISITED, Claim, Query, Standing, Status
from htmlparse_spiders.items import Page
from htmlparse_spiders.shared_queue import scripts
from htmlparse_spiders.shared_queue.entries import to_entry
from htmlparse_spiders.shared_queue.store import SharedQueue
from htmlparse_spiders.support.digests import digest

_BATCH = 500


class QueueLinks:
    def __init__(self, queue: SharedQueue) -> None:
        self._queue = queue

    async def look_up(self, queries: Sequence[Query]) -> list[Standing]:
        flat = [part for query in queries for part in _flat(query)]
        rows, standings = await self._queue.run(scripts.LOOK_UP, *flat), []
        for query, (pages, is_counted, *texts) in zip(queries, rows, strict=True):
            pairs = zip(query.keys, texts, strict=True)
            claims = {key: _read_claim(key, text) for key, text in pairs if text}
            standings.append(Standing(claims, pages, bool(is_counted)))
        return standings

    async def claim(
        self, keys: Collection[bytes], claim: Claim, unclaimed: Query, count_up_to: int | None
    ) -> bool:
        text = f"{claim.group} {claim.depth}".encode()
        if claim.status is Status.RESERVED:
            text += b" " + claim.record
        arguments = *_flat(unclaimed), count_up_to or "", text, *keys
        return bool(await self._queue.run(scripts.CLAIM, *arguments))

    async def add_links(self, page: Page, links: Sequence[Link]) -> None:
        context, group, parent = context_of(page), link_group(page), page.url or ""
        depth = context.depth + 1
        for start in range(0, len(links), _BATCH):
            # An entry cannot be changed. A shorter way is worth a second one only under a limit.
            flat: list[object] = [int(context.options.max_depth is not None)]
            for link in links[start : start + _BATCH]:
                flat.append(digest([group, link.address]))
                if link.limit:
                    flat += 0 if link.limit == VISITED else link.limit, "", "", link.url
                else:
                    found = linked_page(page, link.url, parent, depth, link.evidence)
                    flat += depth, visit_key(found), host_of(found), to_entry(found)
            await self._queue.run(scripts.ADD_LINKS, *flat)


def _flat(query: Query) -> tuple[object, ...]:
    return query.start_key, query.visit_key, len(query.keys), *query.keys


def _read_claim(key: bytes, text: bytes) -> Claim:
    """No queue is resumed from an output, so only a reserved record's key is worth its memory."""
    group, _, rest = text.partition(b" ")
    depth, _, record = rest.partition(b" ")
    status = Status.RESERVED if record else Status.GRANTED
    # Version 2 stored only the group.
    return Claim(record or key, status, group.decode() or None, int(depth or sys.maxsize))
