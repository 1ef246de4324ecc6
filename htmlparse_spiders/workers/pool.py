"""The parent's side of the workers."""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from scrapy.settings import BaseSettings

from htmlparse_spiders.items import Page
from htmlparse_spiders.items.loading import Loaded
from htmlparse_spiders.workers.frames import HEADER, frame
from htmlparse_spiders.workers.launch import after_death, child_environment, worker_command
from htmlparse_spiders.workers.loader_choice import LoaderChoice

_SLOW_SECONDS = 0.25


class WorkerPool:
    """Workers start when first needed, and one that dies is replaced."""

    def __init__(self, settings: BaseSettings) -> None:
        self.size = settings.getint("HTMLPARSE_WORKERS") or _cores()
        self._seconds = settings.getfloat("HTMLPARSE_EXTRACTION_TIMEOUT")
        self._memory = settings.getint("HTMLPARSE_WORKER_MEMORY")
        self._loaders = LoaderChoice(settings)
        self._spares = settings.getint("HTMLPARSE_SPARE_WORKERS")
        self._turns = asyncio.Semaphore(self.size)
        self._is_killed = False
        self._idle: list[Process] = []
        self._started: set[Process] = set()

    async def load(self, page: Page) -> None:
        """Replace the page's markup with its loaded items, or with an error."""
        if page.html is None:
            return
        async with self._turn():
            (await self._ask(page)).fill(page)

    async def warm_up(self, sample: Page) -> None:
        """Start every worker and one spare, and have each load what its first page would."""
        await asyncio.gather(*(self._ask(sample) for _ in range(self.size + bool(self._spares))))

    async def close(self) -> None:
        # `scrapy parse --pipelines` closes the spider without waiting for its items.
        for _ in range(self.size):
            await self._turns.acquire()
        await asyncio.gather(*map(self._end, list(self._started)))

    async def kill(self) -> None:
        """For a process that is about to exit. Pages that wait for a worker wait for ever."""
        self._is_killed = True
        while self._started:
            await asyncio.gather(*map(self._end, list(self._started)))

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """A slow page gives its turn to a spare worker, so that quick pages do not wait for it."""
        gave_way = False

        def give_way() -> None:
            nonlocal gave_way
            if self._spares:
                self._spares, gave_way = self._spares - 1, True
                self._turns.release()

        await self._turns.acquire()
        timer = asyncio.get_running_loop().call_later(_SLOW_SECONDS, give_way)
        try:
            yield
        finally:
            timer.cancel()
            if gave_way:
                self._spares += 1
            else:
                self._turns.release()

    async def _ask(self, page: Page) -> Loaded:
        request = frame((self._loaders.for_page(page), page))
        worker = await self._worker()
        assert worker.stdin and worker.stdout
        try:
            worker.stdin.write(request)
            (size,) = HEADER.unpack(await worker.stdout.readexactly(HEADER.size))
            loaded: Loaded = pickle.loads(await worker.stdout.readexactly(size))
        except asyncio.IncompleteReadError:
            status = await worker.wait()
            self._started.discard(worker)
            return after_death(status, self._seconds)
        except BaseException:  # a reply may still come, and would be taken for the next page's
            await self._end(worker)
            raise
        self._idle.append(worker)
        return loaded

    async def _worker(self) -> Process:
        if self._is_killed:
            await asyncio.Future()
        while self._idle:
            if (worker := self._idle.pop()).returncode is None:
                return worker
            self._started.discard(worker)
        worker = await asyncio.create_subprocess_exec(
            *worker_command(self._seconds, self._memory),
            stdin=PIPE,
            stdout=PIPE,
            env=child_environment(),
            limit=1024 * 1024,
            process_group=0,  # out of reach of the terminal's Ctrl-C
        )
        self._started.add(worker)
        return worker

    async def _end(self, worker: Process) -> None:
        self._started.discard(worker)
        with suppress(ProcessLookupError):
            worker.kill()
        await worker.wait()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
