"""The open connections: how many there may be, and the idle ones that can be used again."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from htmlparse_spiders.fetching.connection import Connection
from htmlparse_spiders.fetching.routes import Route

_IDLE_SECONDS = 4


class Pool:
    def __init__(self, most: int) -> None:
        self._most = most
        self._busy = 0
        self._places = asyncio.Semaphore(most)
        self._idle: dict[Connection, tuple[Route, asyncio.TimerHandle]] = {}  # oldest first
        self._idle_by_route: dict[Route, list[Connection]] = {}

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        """Wait until one more connection may be in use."""
        async with self._places:
            self._busy += 1
            try:
                yield
            finally:
                self._busy -= 1

    def take(self, route: Route) -> Connection | None:
        """The connection that was idle for the shortest time."""
        if waiting := self._idle_by_route.get(route):
            return self._remove(waiting[-1])
        return None

    def make_room(self) -> None:
        while self._idle and self._busy + len(self._idle) > self._most:
            self._drop(next(iter(self._idle)))

    def keep(self, route: Route, connection: Connection) -> None:
        drop = connection.on_activity = partial(self._drop, connection)
        self._idle[connection] = route, asyncio.get_running_loop().call_later(_IDLE_SECONDS, drop)
        self._idle_by_route.setdefault(route, []).append(connection)

    def close_idle(self) -> None:
        for connection in list(self._idle):
            self._drop(connection)

    def _drop(self, connection: Connection) -> None:
        self._remove(connection).close()

    def _remove(self, connection: Connection) -> Connection:
        route, timer = self._idle.pop(connection)
        timer.cancel()
        connection.on_activity = None
        self._idle_by_route[route].remove(connection)
        if not self._idle_by_route[route]:
            del self._idle_by_route[route]
        return connection
