"""Keeping numpy's matrix products on one thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import LibController, ThreadpoolController

_lock = Lock()  # the limit is the whole process's, so overlapping calls would not restore it


@cache
def _libraries() -> list[LibController]:
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Ours are too small to gain from more, and the others would spin and double the CPU time."""
    # The controller's own `limit()` gathers every library's details at each call.
    with _lock:
        usual = [(each, threads) for each in _libraries() if (threads := each.num_threads) != 1]
        for library, _ in usual:
            library.set_num_threads(1)
        try:
            yield
        finally:
            for library, threads in usual:
                library.set_num_threads(threads)
