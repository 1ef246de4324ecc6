"""Opening a connection to a site: straight or through a proxy, plain or with TLS."""

import asyncio
import ssl
from dataclasses import dataclass
from functools import cached_property

from scrapy.exceptions import DownloadFailedError
from scrapy.http import Headers
from scrapy.settings import BaseSettings

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.fetching.connecting import Dialer
from htmlparse_spiders.fetching.connection import Connection
from htmlparse_spiders.fetching.http1 import read_head, write_request
from htmlparse_spiders.fetching.proxies import Endpoint, Proxy
from htmlparse_spiders.fetching.tls import tls_context


@dataclass(frozen=True, slots=True)
class Route:
    """Requests share a connection only if all of this is the same."""

    site: Endpoint
    proxy: Proxy | None = None

    @property
    def is_forwarded(self) -> bool:
        """Whether the proxy reads the request, instead of passing it through a tunnel."""
        return self.proxy is not None and not self.site.is_secure


class Router:
    def __init__(self, settings: BaseSettings) -> None:
        self._settings = settings
        self._dialer = Dialer(settings)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return tls_context(self._settings)

    async def open(self, route: Route, always_tunnel: bool = False) -> Connection:
        site, proxy = route.site, route.proxy
        sock = await self._dialer.dial(site, proxy.endpoint if proxy else None)
        _, connection = await asyncio.get_running_loop().create_connection(Connection, sock=sock)
        try:
            if proxy and proxy.endpoint.is_secure:
                await self.secure(connection, proxy.endpoint.host)
            if proxy and (site.is_secure or always_tunnel):
                await _tunnel(connection, site, proxy)
            if site.is_secure:
                await self.secure(connection, site.host)
        except BaseException:
            connection.close()
            raise
        return connection

    async def secure(self, connection: Connection, host: str) -> None:
        # Bytes sent ahead of the handshake would pass for the site's own.
        if not connection.is_quiet:
            raise PageError(Code.TLS, "The TLS handshake failed: the other side spoke first.")
        try:
            secured = await asyncio.get_running_loop().start_tls(
                connection.transport, connection, self._tls, server_hostname=host.rstrip(".")
            )
        except ssl.SSLCertVerificationError as error:
            cause = error.verify_message
            raise PageError(Code.TLS, f"The certificate was refused: {cause}.") from error
        except (ssl.SSLError, ValueError) as error:
            raise PageError(Code.TLS, f"The TLS handshake failed: {error}") from error
        except OSError as error:
            raise DownloadFailedError("The connection ended in the TLS handshake.") from error
        if secured is None:
            raise DownloadFailedError("The connection ended in the TLS handshake.")
        connection.connection_made(secured)


async def _tunnel(connection: Connection, site: Endpoint, proxy: Proxy) -> None:
    headers = Headers({"Host": site.authority, "Proxy-Authorization": proxy.authorization})
    connection.transport.write(write_request("CONNECT", site.authority, headers))
    status = (await read_head(connection, "CONNECT")).status
    if not 200 <= status < 300:
        raise DownloadFailedError(f"The proxy answered {status}.")
