"""One named queue's keys in Redis, and what the commands do with them."""

import json
import zlib
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import ConstantBackoff
from redis.exceptions import RedisError

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.inputs.seen import Seen
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.shared_queue import scripts

VERSION = b"1"
GROUP = "workers"
_OUTAGE_SECONDS = 300
_PARTS = ("version", "stream", "inputs", "records", "outcomes", "starts")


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


class SharedQueue:
    def __init__(self, url: str, name: str) -> None:
        self.name = name
        self._url = url
        self.redis = _client(url, retries=2 * _OUTAGE_SECONDS)
        self.keys = {part: f"htmlparse:queue:{name}:{part}" for part in _PARTS}

    async def open(self, *, create: bool = False) -> None:
        """Unlike later calls, this does not wait for Redis: a wrong address must show at once."""
        async with _client(self._url, retries=0) as redis:
            version = await redis.get(self.keys["version"])
            if version is None and create:
                async with redis.pipeline() as both:
                    both.xgroup_create(self.keys["stream"], GROUP, id="0", mkstream=True)
                    # Two commands may create the queue at once, and then one group is enough.
                    await both.set(self.keys["version"], VERSION).execute(raise_on_error=False)
            elif version is None:
                raise RunError(f"there is no queue named {self.name!r}; `queue add` makes one")
            elif version != VERSION:
                raise RunError(f"{self.name!r} was made by a newer htmlparse; upgrade to use it")

    @asynccontextmanager
    async def in_use(self) -> AsyncIterator[None]:
        """Turns Redis's errors into the run's, and closes the connections afterwards."""
        try:
            yield
        except* RedisError as errors:
            raise RunError(f"Redis failed: {errors.exceptions[0]}") from None
        finally:
            await self.redis.aclose()

    async def add(self, entries: Sequence[tuple[bytes, str]]) -> int:
        """Enqueue the (key, entry) pairs that the queue has never had; give their number."""
        flat = [part for pair in entries for part in pair]
        return int(await self.run(scripts.ADD, ("inputs", "stream"), *flat))

    async def run(self, script: str, parts: Sequence[str], *arguments: object) -> Any:
        return await self.redis.eval(script, len(parts), *(self.keys[p] for p in parts), *arguments)

    async def unfinished(self) -> int:
        return int(await self.redis.xlen(self.keys["stream"]))

    async def status(self) -> dict[str, Any]:
        async with self.redis.pipeline() as together:
            together.scard(self.keys["inputs"]).xlen(self.keys["stream"])
            together.xpending(self.keys["stream"], GROUP).hgetall(self.keys["outcomes"])
            inputs, unfinished, pending, outcomes = await together.execute()
        return {
            "inputs": inputs,
            "waiting": unfinished - pending["pending"],
            "in_progress": pending["pending"],
            "done": inputs - unfinished,
            "outcomes": {name.decode(): int(count) for name, count in outcomes.items()},
        }

    async def records(self) -> AsyncIterator[Record]:
        seen = Seen()  # a scan may give an element twice
        async for key, stored in self.redis.hscan_iter(self.keys["records"], count=100):
            if stored and not seen.reason_to_skip(key):
                yield Record(json.loads(zlib.decompress(stored)))

    async def delete(self) -> None:
        await self.redis.unlink(*self.keys.values())
