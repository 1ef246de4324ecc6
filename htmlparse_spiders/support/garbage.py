"""Keeping Python's garbage collector from searches that would find nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work whose objects all live until it is done, such as importing, or reading a page."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


def settle() -> None:
    """End start-up, and leave what it made out of every later collection, the one at exit too."""
    gc.freeze()
    gc.enable()


def collect_less_often() -> None:
    """A page makes many short-lived objects, and few cycles."""
    gc.set_threshold(20_000)
