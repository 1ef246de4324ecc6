"""The address guard at connect time, where no DNS answer or spelling can get round it."""

import asyncio
import socket
import threading
from collections import OrderedDict
from concurrent.futures import Future
from contextlib import suppress
from ipaddress import ip_address
from time import monotonic
from typing import Any

from aiohappyeyeballs import start_connection
from scrapy.exceptions import CannotResolveHostError, DownloadConnectionRefusedError
from scrapy.settings import BaseSettings

from htmlparse_spiders.fetching.addresses import AddressPolicy, refusal
from htmlparse_spiders.fetching.descriptors import raise_if_out_of_descriptors
from htmlparse_spiders.fetching.proxies import Endpoint
from htmlparse_spiders.options import Options

_NAMES_KEPT = 2000
_SECONDS_KEPT = 60
_SECONDS_UNTIL_NEXT_ADDRESS = 0.25

_Answers = list[Any]  # of `socket.getaddrinfo`


class Dialer:
    """Makes every socket of a crawl, a browser's too."""

    def __init__(self, settings: BaseSettings) -> None:
        self._policy = AddressPolicy(Options.allow_network.value_in(settings))
        bind = settings.get("DOWNLOAD_BIND_ADDRESS")
        self._bind = (bind, 0) if isinstance(bind, str) else bind
        self._names: OrderedDict[tuple[str, int], tuple[_Answers, float]] = OrderedDict()

    async def dial(self, site: Endpoint, proxy: Endpoint | None) -> socket.socket:
        """Only the allowed addresses are tried, and the name is not looked up a second time."""
        if not proxy:
            return await self._connect(site.host, site.port, await self._allowed_addresses(site))
        # Refuse what is private from here. A name that only the proxy knows is its to judge.
        with suppress(CannotResolveHostError):
            await self._allowed_addresses(site)
        # The user chose the proxy, so it may be anywhere.
        answers = await self._addresses(proxy.host, proxy.port)
        return await self._connect(f"the proxy {proxy.host}", proxy.port, answers)

    async def _allowed_addresses(self, site: Endpoint) -> _Answers:
        answers = await self._addresses(site.host, site.port)
        if allowed := [answer for answer in answers if self._policy.allows(answer[4][0])]:
            return allowed
        raise refusal(site.host, answers[0][4][0])

    async def _addresses(self, host: str, port: int) -> _Answers:
        answers, expiry = self._names.get((host, port), ([], 0))
        if expiry > monotonic():
            return answers
        try:
            answers = await _look_up(host, port)
        except OSError as error:
            raise_if_out_of_descriptors()
            raise CannotResolveHostError(f"{host} could not be resolved.") from error
        self._names[host, port] = answers, monotonic() + _SECONDS_KEPT
        if len(self._names) > _NAMES_KEPT:
            self._names.popitem(last=False)
        return answers

    async def _connect(self, name: str, port: int, answers: _Answers) -> socket.socket:
        try:
            return await start_connection(
                answers,
                local_addr_infos=await _look_up(*self._bind) if self._bind else None,
                happy_eyeballs_delay=_SECONDS_UNTIL_NEXT_ADDRESS,
            )
        except OSError as error:
            raise_if_out_of_descriptors(error)
            raise DownloadConnectionRefusedError(f"Could not connect to {name}:{port}.") from error


async def _look_up(host: str, port: int) -> _Answers:
    """One thread a lookup: in a pool, a few slow name servers would hold up every host."""
    with suppress(ValueError):
        return socket.getaddrinfo(str(ip_address(host)), port, type=socket.SOCK_STREAM)
    result: Future[_Answers] = Future()

    def ask() -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
            except OSError as error:
                result.set_exception(error)
            except ValueError as error:
                result.set_exception(socket.gaierror(socket.EAI_NONAME, str(error)))

    threading.Thread(target=ask, daemon=True).start()
    return await asyncio.wrap_future(result)
