"""Keeping Python's garbage collector away from modules and the like, which are never garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For start-up. It lasts until the block ends, or until `settle` is called."""
    gc.disable()
    try:
        yield
    finally:
        settle()


def settle() -> None:
    """Leave all that now exists out of every later collection, the one at exit too."""
    gc.freeze()
    gc.enable()
