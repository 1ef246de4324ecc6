"""Letting finished pages go on in groups, while other pages wait for a worker anyway.

Scrapy's code then runs for each in turn, while it is in the processor's caches.
"""

import asyncio

_MOST_PAGES = 48
_MOST_SECONDS = 0.25


class Groups:
    def __init__(self) -> None:
        self._held: list[tuple[asyncio.Future[bytes], bytes]] = []
        self._timer: asyncio.TimerHandle | None = None

    def add(self, future: asyncio.Future[bytes], reply: bytes, pages_waiting: int) -> None:
        self._held.append((future, reply))
        if len(self._held) >= min(_MOST_PAGES, pages_waiting):
            self._release()
        elif not self._timer:
            self._timer = future.get_loop().call_later(_MOST_SECONDS, self._release)

    def _release(self) -> None:
        if self._timer:
            self._timer.cancel()
        held, self._held, self._timer = self._held, [], None
        for future, reply in held:
            if not future.cancelled():
                future.set_result(reply)
