"""One worker for a caller that has no event loop."""

import os
import pickle
import threading
import weakref

from htmlparse_spiders.formats.loading import Loaded, Loaders, extraction_failed
from htmlparse_spiders.items import Page
from htmlparse_spiders.workers.frames import HEADER, Limits, Request, pickled
from htmlparse_spiders.workers.launch import Process, cause_of_death, end_worker, start_worker

_of_thread = threading.local()


def load_apart(loaders: Loaders, page: Page, limits: Limits) -> Loaded:
    """A worker is slow to start, so each thread keeps its own until it ends."""
    worker: _Worker | None = getattr(_of_thread, "worker", None)
    if worker is None or not worker.can_serve(limits):
        worker = _of_thread.worker = _Worker(limits)
    return worker.load(loaders, page)


class _Worker:
    def __init__(self, limits: Limits) -> None:
        self._limits, self._owner = limits, os.getpid()
        self._process = start_worker()
        self._unsent = pickled(limits)
        self._end = weakref.finalize(self, _end, self._process, self._owner)

    def can_serve(self, limits: Limits) -> bool:
        """After a fork, the worker is still the parent's."""
        is_ours = self._owner == os.getpid()
        return is_ours and self._limits == limits and self._process.poll() is None

    def load(self, loaders: Loaders, page: Page) -> Loaded:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        parts, self._unsent = self._unsent + pickled(None) + pickled(Request(loaders, page)), []
        try:
            requests.writelines(parts)
            requests.flush()
            replies.read(HEADER.size)
            loaded: Loaded = pickle.load(replies)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            return extraction_failed(cause_of_death(self._process.wait(), self._limits.seconds))
        except BaseException:  # a reply may still come, and would be taken for the next page's
            self._end()
            raise
        return loaded


def _end(process: Process, owner: int) -> None:
    if owner == os.getpid():
        end_worker(process)
