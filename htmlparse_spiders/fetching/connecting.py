"""The address guard at connect time, where no DNS answer or spelling can get round it."""

import asyncio
import socket
import threading
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from aiohttp.abc import AbstractResolver, ResolveResult

from htmlparse_spiders.fetching.addresses import AddressPolicy, refusal


class GuardedResolver(AbstractResolver):
    """Gives only the allowed addresses of a host, and makes sockets only for allowed ones."""

    def __init__(self, policy: AddressPolicy) -> None:
        self._policy = policy

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        answers = await _look_up(host, port, family)
        allowed = [
            ResolveResult(
                hostname=host,
                host=address[0],
                port=port,
                family=found_family,
                proto=protocol,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for found_family, _, protocol, _, address in answers
            if self._policy.allows(address[0])
        ]
        if not allowed:
            raise refusal(host, answers[0][4][0])
        return allowed

    async def check_for_proxy(self, host: str) -> None:
        """Refuse what is private from here. A name that only the proxy knows is its to judge."""
        with suppress(OSError):
            await self.resolve(host)

    def open_socket(self, address_info: tuple[Any, ...]) -> socket.socket:
        family, kind, protocol, _, address = address_info
        self._policy.check(address[0])
        return socket.socket(family, kind, protocol)

    async def close(self) -> None:
        """Nothing is held open."""


async def _look_up(host: str, port: int, family: int) -> list[Any]:
    """One thread a lookup: in a pool, a few slow name servers would hold up every host."""
    result: Future[list[Any]] = Future()

    def ask() -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(socket.getaddrinfo(host, port, family, socket.SOCK_STREAM))
            except OSError as error:
                result.set_exception(error)
            except ValueError as error:
                result.set_exception(socket.gaierror(socket.EAI_NONAME, str(error)))

    threading.Thread(target=ask, daemon=True).start()
    return await asyncio.wrap_future(result)
