"""One named queue's keys in Redis, and what the commands do with them."""

import json
import zlib
from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import ConstantBackoff
from redis.exceptions import (
    AskError,
    ClusterCrossSlotError,
    ClusterError,
    RedisError,
    ResponseError,
)

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.logins import listed_url
from htmlparse_spiders.fetching.requests import host_of
from htmlparse_spiders.following.found_pages import reserved_key, unanswered
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.files import record_bytes
from htmlparse_spiders.runs.seen import Seen
from htmlparse_spiders.runs.stored_records import without_credentials
from htmlparse_spiders.shared_queue import scripts
from htmlparse_spiders.shared_queue.entries import from_entry, to_entry

VERSION = b"3"
_OUTAGE_SECONDS = 300
_KEY_BYTES = 16
_BATCH = 500


@dataclass
class Taken:
    """An entry that a worker holds."""

    slot: bytes
    """Its name in `waiting` and `leases`."""
    page: Page
    starts: int
    """How many workers died with this page in their pipelines."""
    abandoned: int
    """How many died with it anywhere in their hands."""
    has_begun: bool = False
    limit: str | None = None
    """For a link: what has kept it from being followed."""
    is_index: bool = False
    found: list[Page] = field(default_factory=list)
    """For a sitemap or a feed: its entries, which join the queue before it leaves."""


@contextmanager
def as_run_errors() -> Iterator[None]:
    try:
        yield
    except (AskError, ClusterCrossSlotError, ClusterError):
        raise RunError("a queue cannot use Redis Cluster; name a single Redis server") from None
    except RedisError as error:
        raise RunError(f"Redis failed: {error}") from None


def _client(url: str, retries: int) -> Any:
    try:
        pool = BlockingConnectionPool.from_url(
            url,
            protocol=2,
            max_connections=20,
            timeout=None,
            socket_timeout=30,
            socket_connect_timeout=5,
            retry=Retry(ConstantBackoff(0.5), retries),
        )
    except ValueError as error:
        raise RunError(f"the Redis URL is wrong: {error}") from None
    return Redis.from_pool(pool)


async def _eviction_policy(redis: Any) -> str:
    """A hosted Redis may forbid either way of asking, or both. It is then ""."""
    with suppress(ResponseError, KeyError):
        return str((await redis.info("memory"))["maxmemory_policy"])
    with suppress(ResponseError, KeyError):
        return str((await redis.config_get("maxmemory-policy"))["maxmemory-policy"])
    return ""


class SharedQueue:
    def __init__(self, url: str, name: str) -> None:
        self.name = name
        self._url = url
        self.redis = _client(url, retries=2 * _OUTAGE_SECONDS)
        self.keys = {part: f"htmlparse:queue:{name}:{part}" for part in scripts.PARTS}
        self._old_origins: set[str] = set()

    async def open(self, *, create: bool = False, for_work: bool = False) -> None:
        """Unlike later calls, this does not wait for Redis: a wrong address must show at once."""
        async with _client(self._url, retries=0) as redis:
            await redis.exists(*self.keys.values())  # a cluster refuses so many keys at once
            # The other policies evict only keys that expire, and a queue's do not.
            if for_work and (policy := await _eviction_policy(redis)).startswith("allkeys-"):
                raise RunError(
                    f"Redis has maxmemory-policy {policy}, so it may drop the queue when it is "
                    "full; set it to noeviction"
                )
            version = await redis.get(self.keys["version"])
            if version is None and not create:
                raise RunError(f"there is no queue named {self.name!r}; `queue add` makes one")
            if version not in (None, b"1", b"2", VERSION):
                raise RunError(f"{self.name!r} was made by a newer htmlparse; upgrade to use it")
            if version == b"2":
                async for _, entry in redis.hscan_iter(self.keys["entries"], count=_BATCH):
                    await self._add_origin_of(from_entry(entry))
            if version != VERSION:
                await redis.set(self.keys["version"], VERSION)
        await self._empty_old_stream()

    async def close(self) -> None:
        await self.redis.aclose()

    async def may_lose_work(self) -> bool:
        try:
            return not (await self.redis.info("persistence"))["aof_enabled"]
        except (ResponseError, KeyError):  # a hosted Redis may not say
            return False

    async def add(self, pages: Iterable[Page]) -> int:
        """Enqueue those that the queue has never had, and give their number."""
        added, rest, inputs = 0, iter(pages), self.keys["inputs"]
        while batch := list(islice(rest, _BATCH)):
            flat: list[object] = []
            for page in batch:
                if page.secret_url and await self.redis.sismember(inputs, page.former_key):
                    continue
                reserved = reserved_key(page) if page.following else None
                flat += page.key, host_of(page), to_entry(page), reserved or ""
            added += await self.run(scripts.ADD, *flat)
        return added

    async def add_origins(self, origins: Iterable[str]) -> None:
        rest = iter(origins)
        while batch := list(islice(rest, _BATCH)):
            await self.run(scripts.ADD_ORIGINS, *batch)

    async def origins(self, start: int) -> list[str]:
        return [each.decode() for each in await self.redis.zrange(self.keys["origins"], start, -1)]

    async def take(self, seconds: float, most: int, share: int, full: Iterable[str]) -> list[Taken]:
        """Lease up to `share` entries of each host in turn, except the `full` hosts'."""
        rows = await self.run(scripts.TAKE, int(1000 * seconds), most, share, *full)
        return [Taken(slot, from_entry(entry), *counts) for slot, entry, *counts in rows]

    async def renew(self, seconds: float, slots: Collection[bytes]) -> None:
        if slots:
            await self.run(scripts.RENEW, int(1000 * seconds), *slots)

    async def begin(self, taken: Taken) -> None:
        taken.has_begun = True
        await self._set_starts(taken, taken.starts + 1)

    async def finish(self, taken: Taken, record: Record | None) -> None:
        """Store the record and end the entry, in one step."""
        await self.add(taken.found)
        stored = zlib.compress(record_bytes(record), 1) if record else b""
        needs_none = taken.page.may_have_twins or taken.is_index or taken.found
        outcome = record.outcome if record else "skipped" if needs_none else "dropped"
        stopped = (taken.limit, taken.page.url) if taken.limit else ("", "")
        await self.run(scripts.FINISH, taken.slot, stored, outcome, *stopped)

    async def put_off(self, taken: Taken) -> None:
        """No worker gets it again until every other entry is finished."""
        await self.run(scripts.PUT_OFF, taken.slot, to_entry(unanswered(taken.page)))

    async def put_back(self, entries: Sequence[Taken]) -> None:
        for taken in entries:
            if taken.has_begun:
                await self._set_starts(taken, taken.starts)
        if entries:
            await self.run(scripts.PUT_BACK, *(taken.slot for taken in entries))

    async def unfinished(self) -> int:
        _, waiting, leased, _ = await self.run(scripts.STATUS)
        return int(waiting + leased)

    async def status(self) -> dict[str, Any]:
        inputs, waiting, leased, flat = await self.run(scripts.STATUS)
        outcomes = zip(flat[::2], flat[1::2], strict=True)
        limits = await self.limits()
        return {
            "inputs": inputs,
            "waiting": waiting,
            "in_progress": leased,
            "done": inputs - waiting - leased,
            "outcomes": {name.decode(): int(count) for name, count in outcomes},
        } | ({"limits": limits} if limits else {})

    async def limits(self) -> dict[str, dict[str, Any]]:
        """For each limit that kept links from being followed, their number and an example."""
        counts = await self.redis.hgetall(self.keys["limits"])
        examples = await self.redis.hgetall(self.keys["examples"])
        return {
            name.decode(): {"links": int(count), "example": examples[name].decode()}
            for name, count in sorted(counts.items())
            if int(count)
        }

    async def records(self) -> AsyncIterator[Record]:
        seen = Seen()  # a scan may give an element twice
        async for key, stored in self.redis.hscan_iter(self.keys["records"], count=100):
            if stored and not seen.reason_to_skip(key):
                yield without_credentials(Record(json.loads(zlib.decompress(stored))))

    async def delete(self) -> None:
        await self.redis.unlink(*self.keys.values())

    async def _set_starts(self, taken: Taken, count: int) -> None:
        await self.redis.hset(self.keys["starts"], taken.slot[-_KEY_BYTES:], count)

    async def _add_origin_of(self, page: Page) -> None:
        """Earlier versions kept no origins. A found page has only the one that it came from."""
        source = Page(url=page.origin["from"]) if page.origin else page
        if (url := listed_url(source)) and url.origin not in self._old_origins:
            self._old_origins.add(url.origin)
            await self.add_origins([url.origin])

    async def _empty_old_stream(self) -> None:
        """Version 1 kept the entries in one stream. A move that was cut off goes on next time."""
        stream = self.keys["stream"]
        while await self.redis.exists(stream):
            rows = await self.redis.xrange(stream, count=500)
            moves: list[object] = []
            for stream_id, fields in rows:
                page = from_entry(fields[b"entry"])
                await self._add_origin_of(page)
                moves += stream_id, page.key, host_of(page), fields[b"entry"]
            await self.run(scripts.MIGRATE, *moves)

    async def run(self, script: str, *arguments: object) -> Any:
        try:
            return await self.redis.eval(script, len(self.keys), *self.keys.values(), *arguments)
        except ResponseError as error:
            if scripts.LOST not in str(error):
                raise
        raise RunError(
            f"the queue {self.name!r} is gone from Redis, wholly or in part: it was deleted or "
            "evicted, or Redis restarted without it"
        )
