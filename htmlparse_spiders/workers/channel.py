"""A worker's two pipes, on the event loop."""

import asyncio
import os
from collections import deque
from collections.abc import Callable
from itertools import islice

from htmlparse_spiders.workers.frames import HEADER
from htmlparse_spiders.workers.launch import Process, end_worker

_READ_BYTES = 256 * 1024
_PARTS_AT_ONCE = 16  # every system takes that many


class Channel:
    """asyncio's own cannot take over a running process, and copies what a pipe has no room for."""

    def __init__(
        self, process: Process, on_reply: Callable[[bytes], None], on_end: Callable[[int], None]
    ) -> None:
        """`on_end` gets the exit status of a worker that ended by itself, after its last reply."""
        assert process.stdin and process.stdout
        self._process, self._on_reply, self._on_end = process, on_reply, on_end
        self._requests, self._replies = process.stdin.fileno(), process.stdout.fileno()
        self._unsent: deque[memoryview] = deque()
        self._received = bytearray()
        self._loop = asyncio.get_running_loop()
        os.set_blocking(self._requests, False)
        self._loop.add_reader(self._replies, self._read)

    def send(self, parts: list[bytes]) -> None:
        self._unsent += map(memoryview, parts)
        self._write()

    def close(self) -> None:
        self._loop.remove_reader(self._replies)
        self._loop.remove_writer(self._requests)
        end_worker(self._process)

    def _write(self) -> None:
        unsent = self._unsent
        try:
            while unsent:
                written = os.writev(self._requests, list(islice(unsent, _PARTS_AT_ONCE)))
                while unsent and written >= len(unsent[0]):
                    written -= len(unsent.popleft())
                if written:
                    unsent[0] = unsent[0][written:]
        except BlockingIOError:
            pass
        except BrokenPipeError:  # `_read` is about to see its end
            unsent.clear()
        if unsent:
            self._loop.add_writer(self._requests, self._write)
        else:
            self._loop.remove_writer(self._requests)

    def _read(self) -> None:
        if not (data := os.read(self._replies, _READ_BYTES)):
            status = self._process.wait()
            self.close()
            self._on_end(status)
            return
        received = self._received
        received += data
        while len(received) >= HEADER.size:
            end = HEADER.size + HEADER.unpack_from(received)[0]
            if len(received) < end:
                break
            reply = bytes(memoryview(received)[HEADER.size : end])
            del received[:end]
            self._on_reply(reply)
