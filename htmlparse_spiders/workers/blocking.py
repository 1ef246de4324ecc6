"""The pool, for callers that have no event loop to give it."""

import asyncio
from threading import Thread

from htmlparse_spiders.formats.loading import Loaded
from htmlparse_spiders.options import Options
from htmlparse_spiders.workers.frames import Request
from htmlparse_spiders.workers.pool import WorkerPool


class BlockingPool:
    """Any thread may call it. Its loop has a thread of its own, as the caller's may run another."""

    def __init__(self, options: Options) -> None:
        self._pool, self._loop = WorkerPool(options), asyncio.new_event_loop()
        Thread(target=self._loop.run_forever, name="htmlparse workers", daemon=True).start()

    def answer(self, request: Request) -> Loaded:
        return asyncio.run_coroutine_threadsafe(self._pool.answer(request), self._loop).result()
