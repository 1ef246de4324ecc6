"""Feeding the frontier from a long list, a few pages of each host at a time."""

from collections.abc import AsyncIterator, Iterator

from scrapy import Spider

from htmlparse_spiders.fetching.requests import host_of
from htmlparse_spiders.items import Page
from htmlparse_spiders.runs.frontier import LOCAL_AT_ONCE, Frontier
from htmlparse_spiders.runs.host_queues import HostQueues
from htmlparse_spiders.runs.meta import NO_HOST

_WAITING_PER_HOST = 16
_READY_HOSTS = 100


class Backlog:
    """A start request costs several turns of the event loop, and a row put on disk costs none.

    So a busy host's rows wait here, and reading goes on quickly to the other hosts.
    """

    def __init__(self, spider: Spider, frontier: Frontier) -> None:
        self._frontier, self._feeders = frontier, frontier.feeders
        self._held: HostQueues[list[Page]] = HostQueues(spider)

    async def paced(self, groups: AsyncIterator[list[Page]]) -> AsyncIterator[list[Page]]:
        self._feeders.enough = _WAITING_PER_HOST
        async for group in groups:
            host = host_of(group[0])
            # With work enough for now, reading on would only fill memory with hosts or markup.
            while self._frontier.ready_hosts >= _READY_HOSTS or (
                host == NO_HOST and not self._has_room(host)
            ):
                await self._feeders.until_moved()
                for held in self._due():
                    yield held
            if host in self._held.lengths or not self._has_room(host):
                self._held.put(host, group)
            else:
                yield group
            for held in self._due():
                yield held
        while self._held.lengths:
            await self._feeders.until_moved()
            for held in self._due():
                yield held
        self._feeders.enough = 0

    def _due(self) -> Iterator[list[Page]]:
        """One for each host that has room, so that reading never waits for long."""
        running_low = self._feeders.running_low
        for _ in range(len(running_low)):
            host, _ = running_low.popitem(last=False)
            if host in self._held.lengths and self._has_room(host):
                yield self._held.take(host)
                running_low[host] = None

    def _has_room(self, host: str) -> bool:
        most = LOCAL_AT_ONCE if host == NO_HOST else _WAITING_PER_HOST
        return self._frontier.waiting[host] < most
