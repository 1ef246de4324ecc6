"""One connection's bytes, which keeps a clean end apart from a reset."""

import asyncio
import re
from collections.abc import Callable
from typing import cast

_MOST_BUFFERED = 1024 * 1024


class HeadTooLong(ValueError):
    pass


class Connection(asyncio.Protocol):
    """Unlike asyncio's streams, it gives out the bytes that arrived before a reset."""

    transport: asyncio.Transport

    def __init__(self) -> None:
        self._buffer = bytearray()
        self._changed = asyncio.Event()
        self._ended = self._is_paused = False
        self._error: Exception | None = None
        self.bytes_received = 0
        self.has_kept_us_waiting = False
        """Whether more was ever awaited after an answer's declared end."""
        self.on_activity: Callable[[], None] | None = None
        """Called when bytes arrive or the connection ends."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast("asyncio.Transport", transport)

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        self.bytes_received += len(data)
        if len(self._buffer) > _MOST_BUFFERED:
            self._is_paused = True
            self.transport.pause_reading()
        self._notify()

    def eof_received(self) -> None:
        self.connection_lost(None)

    def connection_lost(self, exc: Exception | None) -> None:
        if not self._ended:
            self._ended, self._error = True, exc
            self._notify()

    def _notify(self) -> None:
        self._changed.set()
        if self.on_activity:
            self.on_activity()

    @property
    def bytes_read(self) -> int:
        return self.bytes_received - len(self._buffer)

    @property
    def is_quiet(self) -> bool:
        """Open, with nothing unread."""
        return not (self._ended or self._buffer)

    @property
    def unread(self) -> bytes:
        return bytes(self._buffer)

    def put_back(self, data: bytes) -> None:
        self._buffer[:0] = data

    def close(self) -> None:
        """At once: a polite TLS goodbye would hold the descriptor until the other side answers."""
        self.on_activity = None
        self.transport.abort()
        self._buffer.clear()  # a failure's traceback can outlast the connection by far

    async def read(self, most: int = _MOST_BUFFERED) -> bytes:
        """Some bytes; none at a clean end; an OSError at a reset."""
        if not self._buffer:
            await self.wait_for_more()
        return self._take(most)

    async def read_through(self, ending: re.Pattern[bytes], most: int) -> bytes:
        """With the ending, which is a line break or two. EOFError if the connection ends first."""
        searched = 0
        while not (found := ending.search(self._buffer, max(0, searched - 2), most)):
            searched = len(self._buffer)
            if searched >= most:
                raise HeadTooLong
            if not await self.wait_for_more():
                raise EOFError
        return self._take(found.end())

    def _take(self, count: int) -> bytes:
        taken = bytes(memoryview(self._buffer)[:count])
        del self._buffer[:count]
        # At once, or an idle connection would not notice further bytes, or its end.
        if self._is_paused and len(self._buffer) <= _MOST_BUFFERED and not self._ended:
            self._is_paused = False
            self.transport.resume_reading()
        return taken

    async def wait_for_more(self) -> bool:
        """False at a clean end; an OSError at a reset."""
        before = self.bytes_received
        while self.bytes_received == before and not self._ended:
            self._changed.clear()
            await self._changed.wait()
        if self.bytes_received == before and self._error:
            raise ConnectionResetError from self._error
        return self.bytes_received > before
