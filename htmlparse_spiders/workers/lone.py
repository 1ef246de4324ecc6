"""One worker for a caller that has no event loop."""

import os
import pickle
import threading
import weakref
from contextlib import suppress
from subprocess import PIPE, Popen

from htmlparse_spiders.items import Page
from htmlparse_spiders.items.loading import Loaded, Loaders
from htmlparse_spiders.workers.frames import HEADER, frame
from htmlparse_spiders.workers.launch import after_death, child_environment, worker_command

_of_thread = threading.local()


def load_apart(loaders: Loaders, page: Page, seconds: float, memory: int) -> Loaded:
    """A worker takes half a second to start, so each thread keeps its own until it ends."""
    worker: _Worker | None = getattr(_of_thread, "worker", None)
    if worker is None or not worker.can_serve(seconds, memory):
        worker = _of_thread.worker = _Worker(seconds, memory)
    return worker.load(loaders, page)


class _Worker:
    def __init__(self, seconds: float, memory: int) -> None:
        self._seconds, self._terms = seconds, (seconds, memory, os.getpid())
        command, environment = worker_command(seconds, memory), child_environment()
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, env=environment)
        self._end = weakref.finalize(self, _end, self._process, os.getpid())

    def can_serve(self, seconds: float, memory: int) -> bool:
        """After a fork, the worker is still the parent's."""
        return self._terms == (seconds, memory, os.getpid()) and self._process.poll() is None

    def load(self, loaders: Loaders, page: Page) -> Loaded:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            requests.write(frame((loaders, page)))
            requests.flush()
            replies.read(HEADER.size)
            loaded: Loaded = pickle.load(replies)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            return after_death(self._process.wait(), self._seconds)
        except BaseException:  # a reply may still come, and would be taken for the next page's
            self._end()
            raise
        return loaded


def _end(process: "Popen[bytes]", owner: int) -> None:
    if owner == os.getpid():
        with suppress(BrokenPipeError), process:
            process.kill()
