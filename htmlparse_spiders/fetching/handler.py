"""The download handler: one HTTP exchange, over a connection that the address guard allowed."""

import asyncio
import re
from contextlib import suppress
from io import BytesIO
from ipaddress import ip_address
from time import monotonic
from typing import Any

from ada_url import URL
from scrapy import Request, signals
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError, ResponseDataLossError, StopDownload
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.fetching import http1
from htmlparse_spiders.fetching.connection import Connection
from htmlparse_spiders.fetching.descriptors import OutOfDescriptors, connections_allowed
from htmlparse_spiders.fetching.endings import check_ending
from htmlparse_spiders.fetching.logins import logins_of
from htmlparse_spiders.fetching.pool import Pool
from htmlparse_spiders.fetching.proxies import Endpoint, basic_authorization, proxy_for
from htmlparse_spiders.fetching.responses import ANSWERS
from htmlparse_spiders.fetching.routes import Route, Router
from htmlparse_spiders.fetching.screening import Screening, peek
from htmlparse_spiders.fetching.size_limit import FIRST_BYTES, too_large
from htmlparse_spiders.fetching.stock_middleware import restrain_stock_middleware
from htmlparse_spiders.fetching.time_limit import time_limit
from htmlparse_spiders.options import options_of
from htmlparse_spiders.readers.reader import START_BYTES

_REPEATABLE_METHODS = ("GET", "HEAD", "OPTIONS", "PUT", "DELETE")
_SECONDS_TO_WAIT_FOR_A_DESCRIPTOR = 30
_SECONDS_FOR_A_REDIRECTS_BODY = 0.2


class GuardedDownloadHandler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._options = options_of(crawler)
        self._logins = logins_of(crawler)
        self._router = Router(crawler.settings)
        # Scrapy makes one handler for http and one for https.
        self._pool = Pool(max(1, connections_allowed() // 2))
        crawler.signals.connect(self._spider_opened, signals.spider_opened)

    def _spider_opened(self) -> None:
        restrain_stock_middleware(self.crawler)

    async def close(self) -> None:
        self._pool.close_idle()

    async def download_request(self, request: Request) -> Response:
        """It raises Scrapy's exception classes, so that retry settings keep their meaning."""
        url = URL(request.url)
        route = Route(Endpoint.of(url), proxy_for(request, self.crawler.settings))
        message = _message(request, url, route, self._logins.to_send(request))
        # Waiting for a descriptor is queue time, and so is outside the time limit.
        async with self._pool.place():
            give_up = monotonic() + _SECONDS_TO_WAIT_FOR_A_DESCRIPTOR
            while monotonic() < give_up:
                try:
                    async with time_limit(request):
                        return await self._exchange(request, route, message)
                except OutOfDescriptors:
                    self._pool.close_idle()
                    await asyncio.sleep(0.2)
        raise PageError(
            Code.CONNECTION,
            "This process has too many open files, so the site was not asked. Raise `ulimit -n`.",
        )

    async def _exchange(self, request: Request, route: Route, message: bytes) -> Response:
        started = monotonic()
        # An idle connection may be closed just as we use it, and a POST cannot be repeated.
        retries = request.meta.get("retry_times", 0)
        may_share = request.method in _REPEATABLE_METHODS and not retries
        idle = self._pool.take(route) if may_share else None
        if idle and (response := await self._ask(idle, request, route, message, started, True)):
            return response
        self._pool.make_room()
        fresh = await self._router.open(route)
        try:
            response = await self._ask(fresh, request, route, message, started, False)
        except DownloadFailedError:
            if idle:  # so the first connection was not at fault, and this was a retry
                request.meta["retry_times"] = retries + 1
            raise
        assert response
        return response

    async def _ask(
        self,
        connection: Connection,
        request: Request,
        route: Route,
        message: bytes,
        started: float,
        was_idle: bool,
    ) -> Response | None:
        """None if the site had given up on the idle connection."""
        can_be_kept = False
        try:
            peer = _peer(connection)
            received = connection.bytes_received
            connection.transport.write(message)
            try:
                head = await http1.read_head(connection, request.method)
            except DownloadFailedError:
                if was_idle and connection.bytes_received == received:
                    return None
                raise
            if was_idle and head.status == 408:
                return None
            request.meta["download_latency"] = monotonic() - started
            request.meta.get(ANSWERS, []).append((request.url, head.status))
            self._logins.keep_cookies(request, head.headers)
            read = self._read_aside if _is_redirect(request, head) else self._read_body
            body, stop = await read(connection, request, head)
            if not stop and request.method != "HEAD":
                await check_ending(connection, head, body)
            can_be_kept = not stop and head.keeps_alive and connection.is_quiet
        finally:
            if can_be_kept:
                self._pool.keep(route, connection)
            else:
                connection.close()
        response = _response(request, head, body, peer)
        if stop:
            response.flags.append("download_stopped")
            if stop.fail:
                stop.response = response
                raise stop
        elif head.status == 206 and "Range" not in request.headers and not _is_whole(response):
            raise ResponseDataLossError("The server sent only a part of the page, unasked (206).")
        return response

    async def _read_aside(
        self, connection: Connection, request: Request, head: http1.Head
    ) -> tuple[bytes, StopDownload | None]:
        """A redirect's body, which is read only to keep the connection."""
        with suppress(TimeoutError, ResponseDataLossError, PageError):
            async with asyncio.timeout(_SECONDS_FOR_A_REDIRECTS_BODY):
                return await self._read_body(connection, request, head)
        return b"", StopDownload(fail=False)

    async def _read_body(
        self, connection: Connection, request: Request, head: http1.Head
    ) -> tuple[bytes, StopDownload | None]:
        enough = 2 * request.meta.get(FIRST_BYTES, 0)  # a coding can make a body longer
        if stop := self._signal(
            signals.headers_received, request, headers=head.headers, body_length=head.length
        ):
            return b"", stop
        screening = Screening(request, head, self._options)
        if screening.refuses_type():
            return b"", StopDownload(fail=False)
        limit = screening.allow(b"")
        if limit and (head.length or 0) > limit:
            if screening.refuses(start := await peek(connection)):
                return b"", StopDownload(fail=False)
            limit = screening.allow(start)
            if (head.length or 0) > limit:
                raise too_large(limit)
        # Closing frees it. A failure's traceback would keep it until the next collection.
        with BytesIO() as body:
            async for piece in http1.read_body(connection, head):
                body.write(piece)
                if body.tell() - len(piece) < START_BYTES <= body.tell():
                    if screening.refuses(start := body.getvalue()[:START_BYTES]):
                        return b"", StopDownload(fail=False)
                    limit = screening.allow(start)
                if limit and body.tell() > limit:
                    raise too_large(limit)
                if stop := self._signal(signals.bytes_received, request, data=piece):
                    break
                if 0 < enough < body.tell():
                    return body.getvalue(), StopDownload(fail=False)
            return body.getvalue(), stop

    def _signal(self, signal: object, request: Request, **details: Any) -> StopDownload | None:
        results = self.crawler.signals.send_catch_log(
            signal, request=request, spider=self.crawler.spider, **details
        )
        errors = (getattr(result, "value", None) for _, result in results)
        return next((error for error in errors if isinstance(error, StopDownload)), None)


def _message(request: Request, url: URL, route: Route, login: Headers) -> bytes:
    headers = Headers({"Host": url.host})
    headers.update(request.headers)
    headers.update(login)
    # The proxy's credentials go only where the proxy, and not the site, reads them.
    headers.pop(b"Proxy-Authorization", None)
    if route.proxy and route.is_forwarded and route.proxy.authorization:
        headers[b"Proxy-Authorization"] = [route.proxy.authorization]
    if credentials := basic_authorization(url):
        headers.setdefault(b"Authorization", [credentials])
    headers.pop(b"Transfer-Encoding", None)
    if request.body or b"Content-Length" in headers or request.method in ("POST", "PUT", "PATCH"):
        headers[b"Content-Length"] = [b"%d" % len(request.body)]
    # Not `url.search`, which is the same for an empty query as for none.
    _, mark, query = url.href.partition("#")[0].partition("?")
    target = f"{url.origin if route.is_forwarded else ''}{url.pathname}{mark}{query}"
    return http1.write_request(request.method, target, headers, request.body)


def _is_redirect(request: Request, head: http1.Head) -> bool:
    is_followed = head.headers.get("Location") and not request.meta.get("dont_redirect")
    return head.status in http1.REDIRECT_STATUSES and bool(is_followed)


def _peer(connection: Connection) -> dict[str, Any]:
    """A response's arguments that describe the other side. They are gone once it hangs up."""
    address = connection.transport.get_extra_info("peername")
    tls = connection.transport.get_extra_info("ssl_object")
    return {
        "ip_address": ip_address(address[0]) if address else None,
        "certificate": tls.getpeercert(binary_form=True) if tls else None,
    }


def _response(request: Request, head: http1.Head, body: bytes, peer: dict[str, Any]) -> Response:
    headers = head.headers
    # A compressing transfer coding is undone in the same place as the content's own.
    for coding in http1.listed(headers, "Transfer-Encoding"):
        if coding not in ("chunked", "identity"):
            headers.appendlist("Content-Encoding", coding)
    kind = responsetypes.from_args(headers=headers, url=request.url, body=body)
    response = kind(request.url, head.status, body=body, protocol=head.protocol, **peer)
    response.headers = headers  # the constructor would copy them, name by name
    return response


def _is_whole(response: Response) -> bool:
    size = len(response.body)
    written = response.headers.get("Content-Range") or b""
    return bool(re.fullmatch(rb"(?i)bytes[ =]+0-%d/%d" % (size - 1, size), written))
