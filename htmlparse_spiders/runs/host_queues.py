"""A queue for each host, in memory that does not grow with their length."""

import copyreg
import pickle
from collections import Counter
from contextlib import suppress
from io import BytesIO
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from scrapy import Spider

from htmlparse_spiders.support.database import scratch_database

T = TypeVar("T")

_KEPT_IN_MEMORY = 2000
_SPIDERS: WeakValueDictionary[int, Spider] = WeakValueDictionary()


class HostQueues(Generic[T]):
    """Highest priority first, then first come. What cannot be pickled stays in memory."""

    def __init__(self, spider: Spider) -> None:
        _SPIDERS[id(spider)] = spider
        # Many times quicker than `Request.to_dict`, which searches the spider for each callback.
        self._reducers = copyreg.dispatch_table | {type(spider): lambda it: (_spider, (id(it),))}
        self.lengths: Counter[str] = Counter()
        """Only hosts with something waiting are keys."""
        self._in_memory: dict[int, T] = {}
        self._database = scratch_database(
            "CREATE TABLE waiting (host, rank, stored); CREATE INDEX turns ON waiting (host, rank)"
        )

    def put(self, host: str, entry: T, priority: int = 0) -> None:
        stored = None
        if len(self._in_memory) >= _KEPT_IN_MEMORY:
            with suppress(pickle.PicklingError, TypeError, AttributeError):
                pickler = pickle.Pickler(file := BytesIO(), pickle.HIGHEST_PROTOCOL)
                pickler.dispatch_table = self._reducers
                pickler.dump(entry)
                stored = file.getvalue()
        row = (host, -priority, stored)
        number = self._database.execute("INSERT INTO waiting VALUES (?, ?, ?)", row).lastrowid
        if stored is None:
            self._in_memory[number or 0] = entry
        self.lengths[host] += 1

    def take(self, host: str) -> T:
        number, stored = self._database.execute(
            "SELECT rowid, stored FROM waiting WHERE host = ? ORDER BY rank, rowid LIMIT 1", (host,)
        ).fetchone()
        self._database.execute("DELETE FROM waiting WHERE rowid = ?", (number,))
        count_down(self.lengths, host)
        entry: T = self._in_memory.pop(number) if stored is None else pickle.loads(stored)
        return entry


def count_down(counts: Counter[str], host: str) -> None:
    counts[host] -= 1
    if not counts[host]:
        del counts[host]


def _spider(number: int) -> Spider:
    """In a pickle, stands for the spider that a request's callbacks are bound to."""
    return _SPIDERS[number]
