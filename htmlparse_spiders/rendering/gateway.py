"""A page's only way to the network: a SOCKS5 proxy that applies the address policy.

A browser's request interception misses redirects, WebSockets, workers and popups. This does not.
"""

import asyncio
import socket
import ssl
from asyncio import StreamReader, StreamWriter, WriteTransport
from collections.abc import Callable
from contextlib import suppress
from typing import Self, cast

from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
)

from htmlparse_spiders.errors import PageError, Problem
from htmlparse_spiders.fetching.connection import Connection
from htmlparse_spiders.fetching.failures import problem_of
from htmlparse_spiders.fetching.proxies import Endpoint, Proxy
from htmlparse_spiders.fetching.routes import Route, Router

_NO_AUTHENTICATION = b"\x05\x00"
_CONNECT_TO_NAME = b"\x05\x01\x00\x03"  # the only request that Chromium makes for a page
_GRANTED = b"\x05\x00\x00\x01" + bytes(6)
_TLS_HANDSHAKE = b"\x16"
_MAX_CONNECTIONS = 256


class Gateway:
    """It listens on loopback for one render, and calls `on_overflow` past `max_bytes`.

    With `tls`, it checks the sites' certificates in the browser's place; see `trust`.
    """

    def __init__(
        self,
        router: Router,
        upstream: Proxy | None,
        tls: ssl.SSLContext | None,
        max_bytes: int,
        on_overflow: Callable[[], None],
    ) -> None:
        self._router = router
        self._upstream = upstream
        self._tls = tls
        self._bytes_left = max_bytes
        self._on_overflow = on_overflow
        self._tunnels: set[asyncio.Task[None]] = set()
        self.refusals: dict[str, Problem] = {}
        """By host."""

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.url = f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *error: object) -> None:
        self._server.close()
        for tunnel in self._tunnels:
            tunnel.cancel()
        await asyncio.gather(*self._tunnels, return_exceptions=True)

    def _accept(self, reader: StreamReader, writer: StreamWriter) -> None:
        if len(self._tunnels) >= _MAX_CONNECTIONS:
            writer.close()
            return
        tunnel = asyncio.create_task(self._tunnel(reader, writer))
        self._tunnels.add(tunnel)
        tunnel.add_done_callback(self._tunnels.discard)
        tunnel.add_done_callback(lambda _: writer.close())

    async def _tunnel(self, reader: StreamReader, writer: StreamWriter) -> None:
        # The browser learns of a failure from the closed connection.
        with suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError):
            _, method_count = await reader.readexactly(2)
            await reader.readexactly(method_count)
            writer.write(_NO_AUTHENTICATION)
            if await reader.readexactly(4) != _CONNECT_TO_NAME:
                return
            host = (await reader.readexactly((await reader.readexactly(1))[0])).decode("ascii")
            port = int.from_bytes(await reader.readexactly(2))
            site = Endpoint(host.strip("[]"), port)
            try:
                await self._join(reader, writer, site)
            except (PageError, CannotResolveHostError) as error:
                self.refusals[site.host] = problem_of(error)
            except (DownloadConnectionRefusedError, DownloadFailedError):
                return

    async def _join(self, reader: StreamReader, writer: StreamWriter, site: Endpoint) -> None:
        far = await self._router.open(Route(site, self._upstream), always_tunnel=True)
        try:
            near = cast("asyncio.Transport", writer.transport)
            near.pause_reading()  # a handshake's first bytes must not be read before it starts
            writer.write(_GRANTED)
            if self._tls and await _peek(near) == _TLS_HANDSHAKE:
                await self._router.secure(far, site.host)
                await writer.start_tls(self._tls)
            else:
                near.resume_reading()
            await asyncio.gather(
                self._pass(reader, far.transport), self._pass(far, writer.transport)
            )
        finally:
            far.close()

    async def _pass(self, reader: StreamReader | Connection, writer: WriteTransport) -> None:
        """What waits to be written is bounded by the page's limit on bytes."""
        with suppress(OSError):
            while chunk := await reader.read(65536):
                self._bytes_left -= len(chunk)
                if self._bytes_left < 0:
                    self._on_overflow()
                    break
                writer.write(chunk)
        writer.close()


async def _peek(transport: asyncio.Transport) -> bytes:
    """The next byte, which stays unread."""
    loop, is_readable = asyncio.get_running_loop(), asyncio.Event()
    with transport.get_extra_info("socket").dup() as twin:
        loop.add_reader(twin, is_readable.set)
        try:
            await is_readable.wait()
        finally:
            loop.remove_reader(twin)
        return bytes(twin.recv(1, socket.MSG_PEEK))
