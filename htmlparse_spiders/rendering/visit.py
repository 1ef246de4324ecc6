"""Watching one page in the browser until its content has settled."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from math import inf
from time import monotonic

from playwright.async_api import Dialog, Page, Request, Response
from playwright.async_api import Error as BrowserError
from scrapy.http import HtmlResponse

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.extraction.links.anchors import CHARSET_HEADER
from htmlparse_spiders.rendering.settling import COUNT_TIMERS, LOOK, Settling
from htmlparse_spiders.userinfo import url_without_user

_POLL_SECONDS = 0.1
_LAST_LOOK_SECONDS = 1.5  # before the limit, which leaves time to read the page
_MAX_DIALOGS = 50
_ERROR_PAGE = "chrome-error:"


def render_failure(cause: str) -> PageError:
    return PageError(Code.RENDER_FAILED, f"Rendering failed: {cause}.")


class Visit:
    def __init__(self, wait_for: str | None, max_size: int, seconds: float) -> None:
        self.result: asyncio.Future[HtmlResponse] = asyncio.get_running_loop().create_future()
        self.last_navigation = ""
        self.on_capture: Callable[[Page], Awaitable[None]] | None = None
        self._wait_for = wait_for
        self._max_size = max_size
        self._seconds = seconds
        self._deadline = monotonic() + seconds
        self._settling = Settling(wait_for)
        self._answer: Response | None = None
        self._dialogs = 0

    async def outcome(self) -> HtmlResponse:
        while not self.result.done():
            if (left := self._deadline - monotonic()) <= 0:
                self.fail(
                    f"after {self._seconds:g} s, still waiting for {self._settling.waiting_for}"
                )
            await asyncio.wait([self.result], timeout=min(left, 1))
        return self.result.result()

    @contextmanager
    def off_the_clock(self) -> Iterator[None]:
        left, self._deadline = self._deadline - monotonic(), inf
        try:
            yield
        finally:
            self._deadline = monotonic() + left

    def fail(self, cause: str) -> None:
        if not self.result.done():
            self.result.set_exception(render_failure(cause))

    async def prepare(self, page: Page) -> None:
        def is_main(request: Request) -> bool:
            return request.is_navigation_request() and request.frame == page.main_frame

        def on_request(request: Request) -> None:
            if is_main(request):
                self.last_navigation = request.url
            self._settling.on_request(request)

        def on_response(response: Response) -> None:
            if is_main(response.request):
                self._answer = response
            self._settling.on_response(response)

        self._settling = Settling(self._wait_for)  # after a browser's crash, this is a second try
        page.on("request", on_request)
        page.on("response", on_response)
        page.on("requestfinished", self._settling.on_end)
        page.on("requestfailed", self._settling.on_end)
        page.on("crash", lambda _: self.fail("the page crashed, or took too much memory"))
        page.on("download", lambda _: self.fail("the page started a download"))
        page.context.on("dialog", self._dismiss)
        page.context.on("page", _close_popup)
        await page.add_init_script(COUNT_TIMERS)

    async def watch(self, page: Page) -> None:
        while not self.result.done():
            if page.url.startswith(_ERROR_PAGE):
                raise self._not_shown()
            try:
                look = await page.evaluate(LOOK, [self._wait_for, self._max_size])
                self._check_size(look["size"])
                is_last_look = self._deadline - monotonic() < _LAST_LOOK_SECONDS
                if self._settling.is_over(look, is_last_look=is_last_look):
                    await self._capture(page)
            except BrowserError as error:
                if "navigat" not in error.message:
                    raise
                self._settling.restart()
            await asyncio.sleep(_POLL_SECONDS)

    async def _capture(self, page: Page) -> None:
        answer = self._answer
        if answer is None or not page.url.startswith(("http://", "https://")):
            raise self._not_shown()
        if "html" not in (kind := answer.headers.get("content-type", "html")):
            raise PageError(Code.NOT_HTML, f"The page's scripts lead to {kind}, not HTML.")
        body = (await _markup_of(page)).encode(errors="replace")
        self._check_size(len(body))
        kept = {k: v for k, v in answer.headers.items() if not k.startswith("content-")}
        kind = "application/xhtml+xml" if "xhtml" in kind else "text/html"
        headers = kept | {"content-type": f"{kind}; charset=utf-8"}
        if self.on_capture:
            await self.on_capture(page)
        headers[CHARSET_HEADER] = await page.evaluate("document.characterSet")
        if "x-robots-tag" in headers:  # each may address one crawler
            headers["x-robots-tag"] = "\n".join(await answer.header_values("x-robots-tag"))
        if not self.result.done():
            url = url_without_user(page.url)
            self.result.set_result(
                HtmlResponse(
                    url, status=answer.status, headers=headers, body=body, flags=["playwright"]
                )
            )

    def _not_shown(self) -> PageError:
        return render_failure(f"the browser could not show {self.last_navigation}")

    def _check_size(self, size: int) -> None:
        if 0 < self._max_size < size:
            raise render_failure(f"the page grew past {self._max_size:,} bytes (--max-size)")

    async def _dismiss(self, dialog: Dialog) -> None:
        self._dialogs += 1
        if self._dialogs > _MAX_DIALOGS:
            self.fail("the page keeps opening dialogs")
        with suppress(BrowserError):
            await dialog.dismiss()


async def _markup_of(page: Page) -> str:
    """The page with its shadow roots, closed ones too, which no script can serialise."""
    session = await page.context.new_cdp_session(page)
    try:
        root = (await session.send("DOM.getDocument", {"depth": 0}))["root"]["nodeId"]
        found = await session.send("DOM.getOuterHTML", {"nodeId": root, "includeShadowDOM": True})
    except BrowserError as error:
        if "node" not in error.message.lower():
            raise
        raise BrowserError("The page navigated while it was read") from error
    finally:
        await session.detach()
    return str(found["outerHTML"])


async def _close_popup(popup: Page) -> None:
    with suppress(BrowserError):
        await popup.close()
