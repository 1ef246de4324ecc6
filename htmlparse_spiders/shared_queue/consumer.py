"""One worker's hold on entries: from taking each one to storing its record."""

import asyncio
import zlib
from collections.abc import Iterable
from uuid import uuid4

from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.files import json_bytes
from htmlparse_spiders.shared_queue import scripts
from htmlparse_spiders.shared_queue.entries import from_entry
from htmlparse_spiders.shared_queue.store import GROUP, SharedQueue

_BATCH = 50


class Consumer:
    """An entry whose worker has been silent for `lease_seconds` goes to another worker."""

    def __init__(self, queue: SharedQueue, lease_seconds: float) -> None:
        self._queue = queue
        self._redis = queue.redis
        self._stream = queue.keys["stream"]
        self._lease = lease_seconds
        self._name = uuid4().hex
        self._held: dict[bytes, bytes] = {}  # a page's key: its entry's id
        self._begun: set[bytes] = set()
        self._cursor = b"0-0"

    async def take(self) -> list[Page]:
        """Some entries: those of dead workers first."""
        self._cursor, entries, *_ = await self._redis.xautoclaim(
            self._stream, GROUP, self._name, int(self._lease * 1000), self._cursor, _BATCH
        )
        if not entries:
            streams = await self._redis.xreadgroup(GROUP, self._name, {self._stream: ">"}, _BATCH)
            entries = streams[0][1] if streams else []
        pages = []
        for entry_id, fields in entries:
            page = from_entry(fields[b"entry"])
            if page.key not in self._held:  # after a restart, Redis may deliver one again
                pages.append(page)
            self._held[page.key] = entry_id
        return pages

    async def keep_holding(self) -> None:
        while True:
            await asyncio.sleep(self._lease / 4)
            if held := list(self._held.values()):
                await self._redis.xclaim(self._stream, GROUP, self._name, 0, held, justid=True)

    async def deaths(self, page: Page) -> int:
        """How many workers began this page and never finished it."""
        return int(await self._redis.hget(self._queue.keys["starts"], page.key) or 0)

    async def begin(self, page: Page) -> None:
        self._begun.add(page.key)
        await self._redis.hincrby(self._queue.keys["starts"], page.key, 1)

    async def finish(self, key: bytes, record: Record | None) -> None:
        """Store the record and acknowledge the entry, in one step. A pipeline may drop a record."""
        stored = zlib.compress(json_bytes(record), 1) if record else b""
        await self._queue.run(
            scripts.FINISH,
            ("stream", "records", "outcomes", "starts"),
            *(GROUP, self._held[key], key, stored, record.outcome if record else "dropped"),
        )
        del self._held[key]
        self._begun.discard(key)

    async def put_back(self, keys: Iterable[bytes]) -> None:
        if entry_ids := [self._held.pop(key) for key in keys]:
            await self._queue.run(scripts.PUT_BACK, ("stream",), GROUP, *entry_ids)

    async def leave(self) -> None:
        """Hand back what is unfinished. A clean stop is no page's fault."""
        for key in self._begun:
            await self._redis.hincrby(self._queue.keys["starts"], key, -1)
        await self.put_back(list(self._held))
