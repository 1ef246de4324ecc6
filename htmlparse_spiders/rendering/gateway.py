"""A page's only way to the network: a SOCKS5 proxy that applies the address policy.

A browser's request interception misses redirects, WebSockets, workers and popups. This does not.
"""

import asyncio
import socket
from asyncio import StreamReader, StreamWriter
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from aiohappyeyeballs import start_connection
from yarl import URL

from htmlparse_spiders.errors import PageError, Problem
from htmlparse_spiders.fetching.connecting import GuardedResolver

_NO_AUTHENTICATION = b"\x05\x00"
_CONNECT_TO_NAME = b"\x05\x01\x00\x03"  # the only request that Chromium makes for a page
_GRANTED = b"\x05\x00\x00\x01" + bytes(6)
_MAX_CONNECTIONS = 256


class Gateway:
    """It listens on loopback for one render, and calls `on_overflow` past `max_bytes`."""

    def __init__(
        self,
        guard: GuardedResolver,
        upstream: str | None,
        max_bytes: int,
        on_overflow: Callable[[], None],
    ) -> None:
        self._guard = guard
        self._upstream = URL(upstream) if upstream else None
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
            try:
                far_reader, far_writer = await self._connect(host.strip("[]"), port)
            except PageError as error:
                self.refusals[host.strip("[]")] = error.problem
                return
            try:
                writer.write(_GRANTED)
                await asyncio.gather(self._pass(reader, far_writer), self._pass(far_reader, writer))
            finally:
                far_writer.close()

    async def _connect(self, host: str, port: int) -> tuple[StreamReader, StreamWriter]:
        if self._upstream:
            await self._guard.check_for_proxy(host)
            return await _through(self._upstream, URL.build(host=host, port=port).raw_authority)
        addresses = [
            (each["family"], socket.SOCK_STREAM, each["proto"], "", (each["host"], port))
            for each in await self._guard.resolve(host, port)
        ]
        connected = await start_connection(
            addresses, happy_eyeballs_delay=0.25, socket_factory=self._guard.open_socket
        )
        return await asyncio.open_connection(sock=connected)

    async def _pass(self, reader: StreamReader, writer: StreamWriter) -> None:
        with suppress(OSError):
            while chunk := await reader.read(65536):
                self._bytes_left -= len(chunk)
                if self._bytes_left < 0:
                    self._on_overflow()
                    break
                writer.write(chunk)
                await writer.drain()
        writer.close()


async def _through(proxy: URL, target: str) -> tuple[StreamReader, StreamWriter]:
    reader, writer = await asyncio.open_connection(
        proxy.host, proxy.port, ssl=proxy.scheme == "https"
    )
    request = f"CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n"
    if proxy.user:
        token = b64encode(f"{proxy.user}:{proxy.password or ''}".encode()).decode()
        request += f"Proxy-Authorization: Basic {token}\r\n"
    writer.write(f"{request}\r\n".encode())
    if (await reader.readuntil(b"\r\n\r\n"))[9:10] != b"2":
        writer.close()
        raise ConnectionRefusedError
    return reader, writer
