"""Deciding when a page in the browser has its content."""

import re
from time import monotonic
from typing import Any

from playwright.async_api import Request, Response

_QUIET_SECONDS = 0.4
# A page that polls or keeps timers is never idle, so unchanged text must be enough in the end.
_PATIENCE_SECONDS = 3
_NEXT_TO_NO_TEXT = 100
_LITTLE_TEXT = 500
_MUCH_TEXT = 3000
_BRINGS_CONTENT = ("document", "script", "xhr", "fetch")

COUNT_TIMERS = f"""{{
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
# Digits are left out, so that a clock or a counter is no change. `own` is the text outside the
# page's frame and notices.
LOOK = """([selector, maxSize]) => {
  const size = document.documentElement?.outerHTML.length ?? 0;
  if (maxSize && size > maxSize) return {size};  // laying it out would take long
  const count = element => (element?.innerText ?? "").replace(/[\\d\\s]/g, "").length;
  const around = `nav, footer, aside, dialog, [role*=dialog], [aria-modal=true], [id*=cookie i],
    [class*=cookie i], [id*=consent i], [class*=consent i]`;
  const text = count(document.body);
  let own = text, last = null;
  for (const each of document.body?.querySelectorAll(around) ?? []) {
    if (last?.contains(each) || !each.checkVisibility() || each.querySelector("main, article"))
      continue;
    own -= count(last = each);
  }
  return {
    text,
    own,
    size,
    busy: document.readyState == "loading" || window.__htmlparseTimers?.size > 0,
    found: !selector || document.querySelector(selector) != null,
  };
}"""


class Settling:
    """It is told of the page's requests, and shown each result of `LOOK`."""

    def __init__(self, wait_for: str | None) -> None:
        self.waiting_for = "the page to load"
        self._wait_for = wait_for
        self._loading: dict[Request, bool] = {}  # whether it may bring something new
        self._asked: set[tuple[str, int]] = set()
        self._length: int | None = None
        self._changed = self._answered = monotonic()

    def restart(self) -> None:
        self._length = None

    def on_request(self, request: Request) -> None:
        if request.resource_type in _BRINGS_CONTENT:
            self._loading[request] = _subject(request) not in self._asked

    def on_response(self, response: Response) -> None:
        is_stream = "event-stream" in response.headers.get("content-type", "")
        if is_stream and response.request in self._loading:
            self._loading[response.request] = False

    def on_end(self, request: Request) -> None:
        if self._loading.pop(request, False):
            self._asked.add(_subject(request))
            self._answered = monotonic()

    def is_over(self, look: dict[str, Any], *, is_last_look: bool) -> bool:
        now = monotonic()
        if look["text"] != self._length:
            self._length, self._changed = look["text"], now
        if not look["found"]:
            self.waiting_for = repr(self._wait_for)
            return False
        self.waiting_for = "its content to settle"
        has_little = look["own"] < _LITTLE_TEXT and not self._wait_for
        # Until a page has much text, what it shows may be a notice, with the content on its way.
        if look["own"] < _MUCH_TEXT and not self._wait_for:
            awaited = next((each for each, is_new in self._loading.items() if is_new), None)
            if awaited and (look["own"] < _NEXT_TO_NO_TEXT or not is_last_look):
                self.waiting_for = awaited.url[:200]
                return False
            if now - self._answered < _QUIET_SECONDS and not is_last_look:
                return False
        is_busy = look["busy"] or self._loading or has_little
        return now - self._changed >= (_PATIENCE_SECONDS if is_busy else _QUIET_SECONDS)


def _subject(request: Request) -> tuple[str, int]:
    """A poll asks for the same thing again, give or take a counter or a time in its query."""
    path, _, query = request.url.partition("?")
    return path + re.sub(r"[\d.]+", "", query), len(request.post_data_buffer or b"")
