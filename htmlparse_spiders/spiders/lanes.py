"""Working through pages a few at a time for each host, so that a slow host delays only itself."""

import asyncio
import pickle
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable

from htmlparse_spiders.database import scratch_database
from htmlparse_spiders.fetching.urls import written_host
from htmlparse_spiders.items import Page


def host_of(page: Page) -> str:
    """Empty for a page that needs no fetch."""
    return "" if page.error or page.path else written_host(page.url or "")


class Lanes:
    """A lane handles one host's pages, one after another.

    A page whose host has no free lane waits on disk, so reading goes on past it to other hosts.
    """

    def __init__(
        self, handle: Callable[[Page], Awaitable[None]], *, total: int, per_host: int, local: int
    ) -> None:
        self._handle = handle
        self._free = asyncio.Semaphore(total)
        self._per_host, self._local = per_host, local
        self._running: Counter[str] = Counter()
        self._waiting: Counter[str] = Counter()
        self._backlog = scratch_database(
            "CREATE TABLE backlog (host, page); CREATE INDEX by_host ON backlog (host)"
        )

    async def run(self, pages: AsyncIterator[Page]) -> None:
        """Handle every page. If reading them fails, those already read are handled first."""
        failure = None
        async with asyncio.TaskGroup() as lanes:
            try:
                async for page in pages:
                    host = host_of(page)
                    if self._running[host] < (self._per_host if host else self._local):
                        await self._free.acquire()
                        self._running[host] += 1
                        lanes.create_task(self._lane(host, page))
                    else:
                        self._put(host, page)
            except Exception as error:
                failure = error
        if failure:
            raise failure

    def waiting(self, host: str) -> int:
        return self._waiting[host]

    async def pause(self, seconds: float) -> None:
        """Sleep inside a lane, and let another host have its place meanwhile."""
        self._free.release()
        await asyncio.sleep(seconds)
        await self._free.acquire()

    async def _lane(self, host: str, first: Page) -> None:
        page: Page | None = first
        while page:
            await self._handle(page)
            # Hosts take turns; otherwise the first few of a long list would keep every place.
            await self.pause(0)
            page = self._take(host)
        _count_down(self._running, host)
        self._free.release()

    def _put(self, host: str, page: Page) -> None:
        self._waiting[host] += 1
        row = (host.encode(errors="replace"), pickle.dumps(page))
        self._backlog.execute("INSERT INTO backlog VALUES (?, ?)", row)

    def _take(self, host: str) -> Page | None:
        if not self._waiting[host]:
            return None
        _count_down(self._waiting, host)
        number, stored = self._backlog.execute(
            "SELECT rowid, page FROM backlog WHERE host = ? ORDER BY rowid LIMIT 1",
            (host.encode(errors="replace"),),
        ).fetchone()
        self._backlog.execute("DELETE FROM backlog WHERE rowid = ?", (number,))
        page: Page = pickle.loads(stored)
        return page


def _count_down(counts: Counter[str], host: str) -> None:
    counts[host] -= 1
    if not counts[host]:
        del counts[host]
