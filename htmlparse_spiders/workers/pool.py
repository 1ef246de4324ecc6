"""Which worker gets which page."""

import asyncio
import os
import pickle
import signal
import sys
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from time import monotonic

from htmlparse_spiders.formats.loading import Loaded, extraction_failed
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.rules_file import read_rules
from htmlparse_spiders.options import Options
from htmlparse_spiders.readers.reader import LARGE_FILE_SECONDS
from htmlparse_spiders.readers.table import is_large_kind
from htmlparse_spiders.workers.channel import Channel
from htmlparse_spiders.workers.frames import Request, pickled
from htmlparse_spiders.workers.groups import Groups
from htmlparse_spiders.workers.launch import SAMPLE, start_worker
from htmlparse_spiders.workers.loader_choice import loaders_of

_SLOW_SECONDS = 0.25
_PAGES_AT_A_WORKER = 3
_TOO_LATE = pickle.dumps(None, pickle.HIGHEST_PROTOCOL)


@dataclass(slots=True, eq=False)
class _Job:
    request: list[bytes]
    seconds: float
    reply: asyncio.Future[bytes]


@dataclass(slots=True, eq=False)
class _Worker:
    channel: Channel = field(init=False)
    jobs: deque[_Job | None] = field(default_factory=deque)
    """It is at work on the first. None stands for one that has gone to another worker."""
    slow_at: float = 0
    timer: asyncio.TimerHandle | None = None
    is_slow: bool = False


class WorkerPool:
    """Workers start when first needed, and one that dies is replaced.

    A busy worker is sent its next pages in advance, so that it never waits for this process. If its
    page turns out slow, or ends it, those go to another.
    """

    def __init__(self, options: Options) -> None:
        self.size = options.workers or _cores()
        self._spares = options.spare_workers
        self._seconds = options.extraction_timeout
        is_fixed = options.is_users(Options.extraction_timeout)
        self._seconds_if_large = self._seconds if is_fixed else LARGE_FILE_SECONDS
        self._memory = options.worker_memory
        self._loaders = loaders_of(options)
        self._rules = read_rules(options.rules) if options.rules else {}
        self._workers: list[_Worker] = []
        self._waiting: deque[_Job] = deque()
        self._unanswered: set[asyncio.Future[bytes]] = set()
        self._groups = Groups()

    @property
    def waiting(self) -> int:
        """The pages that no worker has started on."""
        at_work = sum(bool(worker.jobs) for worker in self._workers)
        return max(0, len(self._unanswered) - at_work)

    async def load(self, page: Page) -> None:
        """Replace the page's markup with its loaded items, or with an error."""
        if page.html is not None:
            (await self.answer(self._request(page))).fill(page)

    async def answer(self, request: Request) -> Loaded:
        self._waiting.append(job := self._job(request))
        self._dispatch()
        loaded: Loaded = pickle.loads(await self._reply(job))
        return loaded

    async def warm_up(self) -> None:
        """Start every worker and one spare, and have each load what its first page would."""
        while len(self._workers) < self.size + bool(self._spares):
            self._start()
        jobs = [self._job(self._request(Page(**SAMPLE))) for _ in self._workers]
        for worker, job in zip(self._workers, jobs, strict=True):
            self._send(worker, job)
        await asyncio.gather(*map(self._reply, jobs))

    async def close(self) -> None:
        # `scrapy parse --pipelines` closes the spider without waiting for its items.
        while self._unanswered:
            await asyncio.wait(self._unanswered)
            await asyncio.sleep(0)
        self.kill()

    def kill(self) -> None:
        """The pages that are at a worker get no answer."""
        while self._workers:
            worker = self._workers.pop()
            worker.channel.close()
            if worker.timer:
                worker.timer.cancel()

    def _request(self, page: Page) -> Request:
        is_large = isinstance(page.html, bytes) and is_large_kind("", page.html)
        seconds = self._seconds_if_large if is_large else self._seconds
        return Request(self._loaders.with_rules_for(page, self._rules), page, seconds)

    def _job(self, request: Request) -> _Job:
        """It is pickled now, while the page is in the processor's caches."""
        return _Job(pickled(request), request.seconds, asyncio.get_running_loop().create_future())

    async def _reply(self, job: _Job) -> bytes:
        self._unanswered.add(job.reply)
        try:
            return await job.reply
        finally:
            self._unanswered.discard(job.reply)

    def _dispatch(self) -> None:
        while self._waiting:
            job = self._waiting.popleft()
            if job.reply.cancelled():
                continue
            try:
                if not (worker := self._worker_with_room()):
                    self._waiting.appendleft(job)
                    return
                self._send(worker, job)
            except Exception as error:  # no process can start
                job.reply.set_exception(error)

    def _worker_with_room(self) -> _Worker | None:
        """A slow page gives its turn to a spare worker, so that quick pages do not wait for it."""
        quick = [worker for worker in self._workers if worker.jobs and not worker.is_slow]
        slow = sum(worker.is_slow for worker in self._workers)
        if len(quick) + max(0, slow - self._spares) < self.size:
            return next((each for each in self._workers if not each.jobs), None) or self._start()
        worker = min(quick, key=lambda each: len(each.jobs), default=None)
        # The last pages wait here, for whichever worker is free first.
        room = min(_PAGES_AT_A_WORKER, 1 + len(self._waiting) // self.size)
        return worker if worker and len(worker.jobs) < room else None

    def _start(self) -> _Worker:
        worker = _Worker()
        handlers = partial(self._on_reply, worker), partial(self._on_end, worker)
        worker.channel = Channel(start_worker(), *handlers)
        worker.channel.send(pickled(self._memory))
        self._workers.append(worker)
        return worker

    def _send(self, worker: _Worker, job: _Job) -> None:
        start_by = worker.slow_at if worker.jobs else None
        worker.channel.send(pickled(start_by) + job.request)
        worker.jobs.append(job)
        if len(worker.jobs) == 1:
            self._time_first_job(worker)

    def _time_first_job(self, worker: _Worker) -> None:
        if worker.timer:
            worker.timer.cancel()
        worker.is_slow = False
        if worker.jobs:
            worker.slow_at = monotonic() + _SLOW_SECONDS
            loop = asyncio.get_running_loop()
            worker.timer = loop.call_later(_SLOW_SECONDS, self._on_slow, worker)

    def _on_slow(self, worker: _Worker) -> None:
        worker.is_slow = True
        self._take_back(worker)
        self._dispatch()

    def _take_back(self, worker: _Worker) -> None:
        for place in range(len(worker.jobs) - 1, 0, -1):
            if job := worker.jobs[place]:
                worker.jobs[place] = None
                self._waiting.appendleft(job)

    def _on_reply(self, worker: _Worker, reply: bytes) -> None:
        job = worker.jobs.popleft()
        self._time_first_job(worker)
        if job and reply == _TOO_LATE:
            self._waiting.appendleft(job)
        elif job:
            self._groups.add(job.reply, reply, len(self._waiting))
        self._dispatch()

    def _on_end(self, worker: _Worker, status: int) -> None:
        self._workers.remove(worker)
        self._take_back(worker)
        if worker.jobs and (job := worker.jobs[0]):
            failure = extraction_failed(_cause_of_death(status, job.seconds))
            self._groups.add(job.reply, pickle.dumps(failure), len(self._waiting))
        if worker.timer:
            worker.timer.cancel()
        self._dispatch()


def _cause_of_death(status: int, seconds: float) -> str:
    if status == -signal.SIGALRM:
        return f"it took over {seconds:g} s."
    return f"its worker process ended with status {status}."


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
