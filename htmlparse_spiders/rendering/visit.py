"""Watching one page in the browser until its content has settled."""

import asyncio
from contextlib import suppress
from time import monotonic
from typing import Any

from playwright.async_api import Dialog, Page, Request, Response
from playwright.async_api import Error as BrowserError
from scrapy.http import HtmlResponse

from htmlparse_spiders.errors import Code, PageError

_POLL_SECONDS = 0.1
_QUIET_SECONDS = 0.4
# A page that polls or keeps timers is never idle, so unchanged text must be enough in the end.
_PATIENCE_SECONDS = 3
_LITTLE_TEXT = 500
_MAX_DIALOGS = 50
_BRINGS_CONTENT = ("document", "script", "xhr", "fetch")

_COUNT_TIMERS = f"""{{
  const pending = new Set(), set = setTimeout, clear = clearTimeout;
  Object.defineProperty(window, "__htmlparseTimers", {{value: pending}});
  window.setTimeout = (work, delay, ...rest) => {{
    const id = set(work, delay, ...rest);
    if (!(delay > {_PATIENCE_SECONDS * 1000})) {{
      pending.add(id);
      set(() => pending.delete(id), delay);
    }}
    return id;
  }};
  window.clearTimeout = id => {{ pending.delete(id); clear(id); }};
}}"""
# Digits are left out, so that a clock or a counter is no change.
_LOOK = """selector => ({
  text: (document.body?.innerText ?? "").replace(/[\\d\\s]/g, "").length,
  size: document.documentElement?.outerHTML.length ?? 0,
  busy: document.readyState == "loading" || window.__htmlparseTimers?.size > 0,
  found: !selector || document.querySelector(selector) != null,
})"""


def render_failure(cause: str) -> PageError:
    return PageError(Code.RENDER_FAILED, f"Rendering failed: {cause}.")


class Visit:
    def __init__(self, wait_for: str | None, max_size: int) -> None:
        self.result: asyncio.Future[HtmlResponse] = asyncio.get_running_loop().create_future()
        self.waiting_for = "the page to load"
        self.last_navigation = ""
        self._wait_for = wait_for
        self._max_size = max_size
        self._loading: set[Request] = set()
        self._answer: Response | None = None
        self._dialogs = 0

    def fail(self, cause: str) -> None:
        if not self.result.done():
            self.result.set_exception(render_failure(cause))

    async def prepare(self, page: Page, _: object) -> None:
        def is_main(request: Request) -> bool:
            return request.is_navigation_request() and request.frame == page.main_frame

        def on_request(request: Request) -> None:
            if is_main(request):
                self.last_navigation = request.url
            if request.resource_type in _BRINGS_CONTENT:
                self._loading.add(request)

        def on_response(response: Response) -> None:
            if is_main(response.request):
                self._answer = response

        self._loading.clear()  # after a browser's crash, this is a second try
        page.on("request", on_request)
        page.on("response", on_response)
        page.on("requestfinished", lambda request: self._loading.discard(request))
        page.on("requestfailed", lambda request: self._loading.discard(request))
        page.on("crash", lambda _: self.fail("the page crashed, or took too much memory"))
        page.on("download", lambda _: self.fail("the page started a download"))
        page.context.on("dialog", self._dismiss)
        page.context.on("page", _close_popup)
        await page.add_init_script(_COUNT_TIMERS)

    async def watch(self, page: Page) -> None:
        length, changed = None, monotonic()
        while not self.result.done():
            await asyncio.sleep(_POLL_SECONDS)
            try:
                look = await page.evaluate(_LOOK, self._wait_for)
                if look["text"] != length:
                    length, changed = look["text"], monotonic()
                self._check_size(look["size"])
                if self._has_settled(look, monotonic() - changed):
                    await self._capture(page)
            except BrowserError as error:
                if "navigat" not in error.message:
                    raise
                length = None

    def _has_settled(self, look: dict[str, Any], quiet: float) -> bool:
        self.waiting_for = "its content to settle" if look["found"] else repr(self._wait_for)
        has_little = look["text"] < _LITTLE_TEXT and not self._wait_for
        if not look["found"]:
            return False
        if self._loading and has_little:
            return quiet >= 3 * _PATIENCE_SECONDS
        is_busy = look["busy"] or self._loading or has_little
        return quiet >= (_PATIENCE_SECONDS if is_busy else _QUIET_SECONDS)

    async def _capture(self, page: Page) -> None:
        answer = self._answer
        if answer is None or not page.url.startswith(("http://", "https://")):
            raise render_failure(f"the browser could not show {self.last_navigation}")
        if "html" not in (kind := answer.headers.get("content-type", "html")):
            raise PageError(Code.NOT_HTML, f"The page's scripts lead to {kind}, not HTML.")
        body = (await _markup_of(page)).encode(errors="replace")
        self._check_size(len(body))
        kept = {k: v for k, v in answer.headers.items() if not k.startswith("content-")}
        kind = "application/xhtml+xml" if "xhtml" in kind else "text/html"
        headers = kept | {"content-type": f"{kind}; charset=utf-8"}
        if not self.result.done():
            self.result.set_result(
                HtmlResponse(
                    page.url, status=answer.status, headers=headers, body=body, flags=["playwright"]
                )
            )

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
