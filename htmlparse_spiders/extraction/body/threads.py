"""Keeping numpy's matrix products on one thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_lock = Lock()  # the limit is the whole process's, so overlapping calls would not restore it


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """Ours are too small to gain from more, and the others would spin and double the CPU time."""
    with _lock, _controller().limit(limits=1):
        yield
