"""Counting events over the last minute."""

import math
from collections import OrderedDict, deque
from time import monotonic

from htmlparse_spiders.server.refusals import Refusal

_WINDOW_SECONDS = 60


class Throttle:
    def __init__(self, events: str) -> None:
        self._events = events
        self._times: OrderedDict[str, deque[float]] = OrderedDict()  # the longest idle first

    def count(self, name: str, limit: int) -> None:
        """Count one event for `name`, or refuse it if the last minute had `limit` already."""
        now = monotonic()
        start = now - _WINDOW_SECONDS
        while self._times and next(iter(self._times.values()))[-1] <= start:
            self._times.popitem(last=False)
        times = self._times.setdefault(name, deque())
        while times and times[0] <= start:
            times.popleft()
        if len(times) >= limit:
            wait = math.ceil(times[-limit] - start)
            raise Refusal("rate_limited", f"More than {limit} {self._events} in a minute.", wait)
        times.append(now)
        self._times.move_to_end(name)
