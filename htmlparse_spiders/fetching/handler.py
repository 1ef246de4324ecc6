"""The download handler: HTTP through aiohttp, whose sockets the address guard makes."""

import ssl
from functools import cached_property
from time import monotonic
from typing import Any

import aiohttp
from ada_url import URL
from scrapy import Request, signals
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    ResponseDataLossError,
)
from scrapy.http import Headers, Response
from scrapy.utils._download_handlers import check_stop_download, make_response
from scrapy.utils.ssl import _make_ssl_context
from yarl import URL as WireUrl

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.fetching.addresses import AddressPolicy
from htmlparse_spiders.fetching.connecting import GuardedResolver
from htmlparse_spiders.fetching.responses import ANSWERS
from htmlparse_spiders.fetching.size_limit import too_large
from htmlparse_spiders.fetching.time_limit import time_limit

_MAX_HEADER_BYTES = 64 * 1024
_IDLE_SECONDS = 4  # short, or a list of many hosts runs out of file descriptors


class GuardedDownloadHandler(BaseDownloadHandler):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._max_size = settings.getint("DOWNLOAD_MAXSIZE")
        self._proxy: str | None = settings.get("HTMLPARSE_PROXY") or None
        self._guard = GuardedResolver(AddressPolicy(settings.getlist("HTMLPARSE_ALLOW_NETWORKS")))
        # With a proxy, every connection is to that proxy, which the user chose.
        guarded: dict[str, Any] = {
            "resolver": self._guard,
            "socket_factory": self._guard.open_socket,
        }
        bind = settings.get("DOWNLOAD_BIND_ADDRESS")
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0,
                keepalive_timeout=_IDLE_SECONDS,
                ttl_dns_cache=60,
                local_addr=(bind, 0) if isinstance(bind, str) else bind,
                **({} if self._proxy else guarded),
            ),
            timeout=aiohttp.ClientTimeout(),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            max_line_size=_MAX_HEADER_BYTES,
            max_field_size=_MAX_HEADER_BYTES,
        )
        # aiohttp would repeat a dropped request unasked, on top of Scrapy's retries.
        self._session._retry_connection = False

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return _make_ssl_context(self.crawler.settings)

    async def close(self) -> None:
        await self._session.close()

    async def download_request(self, request: Request) -> Response:
        if request.meta.get("proxy") not in (None, self._proxy):
            raise PageError(
                Code.BLOCKED_ADDRESS,
                "A request's own proxy would bypass the address guard; set HTMLPARSE_PROXY.",
            )
        # Scrapy's exception classes, so that a project's own retry settings keep their meaning.
        try:
            async with time_limit(request):
                return await self._download(request)
        except aiohttp.ClientConnectorDNSError as error:
            raise CannotResolveHostError(f"{error.host} could not be resolved.") from error.os_error
        except aiohttp.ClientConnectorCertificateError as error:
            cause = getattr(error.certificate_error, "verify_message", error.certificate_error)
            raise PageError(Code.TLS, f"The certificate was refused: {cause}.") from error
        except aiohttp.ClientSSLError as error:
            raise PageError(Code.TLS, f"The TLS handshake failed: {error.os_error}") from error
        except aiohttp.ClientConnectorError as error:
            place = f"{error.host}:{error.port}"
            raise DownloadConnectionRefusedError(f"Could not connect to {place}.") from error
        except aiohttp.ClientPayloadError as error:
            raise ResponseDataLossError("The connection ended before the body did.") from error
        except aiohttp.ClientHttpProxyError as error:
            raise DownloadFailedError(f"The proxy answered {error.status}.") from None
        except aiohttp.ClientError as error:
            cause = getattr(error, "message", error)
            raise DownloadFailedError(f"The exchange failed: {str(cause)[:200]}") from error

    async def _download(self, request: Request) -> Response:
        url = WireUrl(URL(request.url).href, encoded=True)
        if self._proxy:
            await self._guard.check_for_proxy(url.raw_host or "")
        started = monotonic()
        async with self._session.request(
            request.method,
            url,
            data=request.body or None,
            headers=request.headers.to_tuple_list(),
            ssl=self._tls if url.scheme == "https" else True,
            allow_redirects=False,
            proxy=self._proxy,
        ) as answer:
            request.meta["download_latency"] = monotonic() - started
            request.meta.get(ANSWERS, []).append((request.url, answer.status))
            return await self._read(request, answer)

    async def _read(self, request: Request, answer: aiohttp.ClientResponse) -> Response:
        headers = Headers()
        for name, value in answer.raw_headers:
            headers.appendlist(name, value)
        declared = answer.content_length
        limit = request.meta.get("download_maxsize", self._max_size)
        body = bytearray()
        stop = check_stop_download(
            signals.headers_received, self.crawler, request, headers=headers, body_length=declared
        )
        if not stop and limit and (declared or 0) > limit and request.method != "HEAD":
            raise too_large(limit)
        while not stop and (chunk := await answer.content.readany()):
            body += chunk
            if limit and len(body) > limit:
                raise too_large(limit)
            stop = check_stop_download(signals.bytes_received, self.crawler, request, data=chunk)
        return make_response(request.url, answer.status, headers, bytes(body), stop_download=stop)
