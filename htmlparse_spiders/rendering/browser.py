"""scrapy-playwright's handler, held to our address, time and size limits."""

import asyncio
import logging
import os
import socket
from contextlib import suppress
from time import monotonic
from urllib.parse import urlsplit
from uuid import uuid4

from playwright.async_api import Error as BrowserError
from playwright.async_api import Page
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod

from htmlparse_spiders.errors import PageError
from htmlparse_spiders.fetching.logins import logins_of
from htmlparse_spiders.fetching.proxies import proxy_for
from htmlparse_spiders.fetching.routes import Router
from htmlparse_spiders.options import Options
from htmlparse_spiders.rendering.flags import FLAGS, PORT_BOUND_COOKIES
from htmlparse_spiders.rendering.gateway import Gateway
from htmlparse_spiders.rendering.identity import Identity
from htmlparse_spiders.rendering.processes import kill_browser, limit_page_memory
from htmlparse_spiders.rendering.trust import gateway_certificate, has_own_trust
from htmlparse_spiders.rendering.visit import Visit, render_failure
from htmlparse_spiders.runs.frontier import frontier_of
from htmlparse_spiders.runs.meta import slot_of
from htmlparse_spiders.runs.run import run_of

_CLOSING_SECONDS = 10
_PAGE_MEMORY = 1536 * 1024**2
_NO_BYPASS = "<-loopback>"  # by default Chromium reaches loopback without its proxy


class GuardedBrowser(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    def __init__(self, crawler: Crawler, executable: str) -> None:
        super().__init__(crawler)
        self._settings = crawler.settings
        # Scrapy filters in its handler. Unless told, this logger asks the browser for the headers
        # of every request and answer, for lines that are then dropped.
        if not (theirs := logging.getLogger("scrapy-playwright")).level:
            theirs.setLevel(crawler.settings["LOG_LEVEL"])
        self._router = Router(crawler.settings)
        self._gateway_tls, flags = None, FLAGS
        if has_own_trust(crawler.settings):
            self._gateway_tls, flag = gateway_certificate()
            flags = [*flags, flag]
        if logins_of(crawler).has_header_cookie:
            flags = [*flags, PORT_BOUND_COOKIES]
        # Bound and never listening: the proxy for whatever the browser does outside a page.
        self._dead_end = socket.socket()
        self._dead_end.bind(("127.0.0.1", 0))
        nowhere = f"socks5://127.0.0.1:{self._dead_end.getsockname()[1]}"
        self.config.cdp_url = self.config.connect_url = None
        self.config.browser_type_name = "chromium"
        self.config.navigation_timeout_ms = 0
        self.config.max_pages_per_context = 1  # its default is CONCURRENT_REQUESTS, which may be 0
        self.config.launch_options = {
            "executable_path": executable,
            "args": flags,
            "proxy": {"server": nowhere, "bypass": _NO_BYPASS},
            "chromium_sandbox": os.geteuid() != 0,  # Chromium refuses a sandbox to root
            "handle_sigint": False,
        }
        self.process_request_headers = None
        self.abort_request = lambda request: request.resource_type in ("image", "font", "media")
        self._started = asyncio.create_task(self._launch())
        self._memory_limit = asyncio.create_task(limit_page_memory(_PAGE_MEMORY))

    async def close(self) -> None:
        self._memory_limit.cancel()
        self._dead_end.close()
        await asyncio.wait([self._started])
        try:
            await asyncio.wait_for(super().close(), _CLOSING_SECONDS)
        except Exception:  # a browser or driver that is dead or stuck
            kill_browser()

    async def render(self, request: Request) -> Response:
        await self._start_browser()
        settings = self._settings
        max_bytes = Options.render_maxsize.value_in(settings)
        meta = request.meta
        visit = Visit(
            meta["wait_for"], Options.max_size.value_in(settings), meta["download_timeout"]
        )
        async with Gateway(
            self._router,
            proxy_for(request, settings),
            self._gateway_tls,
            max_bytes,
            lambda: visit.fail(f"it loads over {max_bytes:,} bytes (HTMLPARSE_RENDER_MAXSIZE)"),
        ) as gateway:
            name = uuid4().hex
            work = asyncio.create_task(self._load(request, name, gateway, visit))
            try:
                return await visit.outcome()
            except PageError:
                if refusal := gateway.refusals.get(urlsplit(visit.last_navigation).hostname or ""):
                    raise PageError(refusal.code, refusal.message) from None
                raise
            finally:
                await self._end(name, work)

    async def _start_browser(self) -> None:
        await self._started
        try:
            await self._maybe_launch_browser()
        except BrowserError as error:
            lines = [line for line in error.message.splitlines() if "[err]" in line]
            cause = (lines or error.message.splitlines())[0].rpartition("[err]")[2].strip()
            run_of(self._crawler).fail(f"the browser did not start: {cause[:300]}")
            raise render_failure("the browser did not start") from error

    async def _wait_for_turn(self, host: str) -> None:
        """A render is one more request to its host, and keeps the same delay as the others."""
        frontier = frontier_of(self._crawler)
        delay = frontier.delay(host)
        if slot := self._crawler.engine.downloader.slots.get(host):
            while delay and (wait := slot.lastseen + delay - monotonic()) > 0:
                frontier.pause(host, wait + delay)
                await asyncio.sleep(wait)
            slot.lastseen = monotonic()
        frontier.pause(host, delay)

    async def _load(
        self, request: Request, context_name: str, gateway: Gateway, visit: Visit
    ) -> None:
        identity = Identity(request, logins_of(self._crawler))
        visit.on_capture = identity.keep_cookies

        async def prepare(page: Page, _: object) -> None:
            try:
                await visit.prepare(page)
                await identity.give_to(page)
            except BrowserError as error:  # scrapy-playwright would log it, and load the page
                if not page.is_closed():
                    visit.fail(error.message.partition("\n")[0][:300])
            with visit.off_the_clock():
                await self._wait_for_turn(slot_of(request))

        meta = {
            "verbatim_url": True,
            "playwright": True,
            "playwright_include_page": True,
            "playwright_context": context_name,
            "playwright_context_kwargs": {
                "proxy": {"server": gateway.url, "bypass": _NO_BYPASS},
                **identity.context_options,
                "service_workers": "block",
                "accept_downloads": False,
            },
            "playwright_page_goto_kwargs": {"wait_until": "commit", "referer": identity.referer},
            "playwright_page_init_callback": prepare,
            "playwright_page_methods": [PageMethod(visit.watch)],
        }
        try:
            await self.download_request(Request(request.url, meta=meta))
        except PageError as error:
            if not visit.result.done():
                visit.result.set_exception(error)
        except Exception as error:  # Playwright raises plain exceptions too
            visit.fail(str(error).partition("\n")[0][:300])

    async def _end(self, context_name: str, work: "asyncio.Task[None]") -> None:
        """Only closing its context stops a page that spins."""
        try:
            async with asyncio.timeout(_CLOSING_SECONDS):
                # Cancelled while it makes the context, the work would leave one behind unseen.
                async with self.context_launch_lock:
                    work.cancel()
                await asyncio.wait([work])
                if wrapper := self.context_wrappers.get(context_name):
                    with suppress(BrowserError):
                        await wrapper.context.close()
        except TimeoutError:
            work.cancel()
            kill_browser()  # the next page starts another
