"""The crawl behind `htmlparse read`: one page, printed."""

import os
import re
import sys
from collections.abc import AsyncIterator
from typing import Any

from ada_url import URL

from htmlparse_spiders.errors import Code, RunError, UsageError
from htmlparse_spiders.extraction.writing.markdown_text import escaped
from htmlparse_spiders.fetching.urls import has_scheme, looks_like_url
from htmlparse_spiders.formats.loading import MAX_PAGE_BYTES
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.front_matter import front_matter
from htmlparse_spiders.output.standard_output import print_texts
from htmlparse_spiders.readers.table import is_readable_file
from htmlparse_spiders.runs.ledger import on_page_end
from htmlparse_spiders.spiders.base import RecordSpider

_LOG_IN = "If you have an account, log in with a browser and pass its cookies with --cookies FILE."
_ADVICE: dict[object, str] = {
    Code.TIMEOUT: "--timeout SECONDS allows longer.",
    Code.ROBOTS_DISALLOWED: "If the site is yours, -s ROBOTSTXT_OBEY=false skips robots.txt.",
    Code.TLS: "For a private certificate authority, set SSL_CERT_FILE.",
    401: "Log in with --netrc FILE, --header 'Authorization: ...' or --cookies FILE.",
    **dict.fromkeys((403, "login-required", "subscription-required"), _LOG_IN),
    **dict.fromkeys(
        ("bot-detected", "captcha", "adblock-detected", "other"),
        "Save the page from a browser and read that file, or pass its cookies with --cookies FILE.",
    ),
    "geo": "--proxy URL fetches it from elsewhere.",
}
# A terminal would obey these.
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")


def page_named(name: str, base_url: str | None) -> Page:
    if base_url and not URL.can_parse(base_url):
        raise UsageError("--base-url takes a whole URL, such as https://example.com/news/")
    if name == "-":
        if not (content := sys.stdin.buffer.read(MAX_PAGE_BYTES + 1)).strip():
            raise RunError("standard input is empty")
        return Page(html=content, url=base_url)
    if os.path.isdir(name):  # noqa: PTH112 - Path raises on a long URL
        raise RunError(f"{name} is a folder; `htmlparse crawl` reads many pages")
    if os.path.exists(name):  # noqa: PTH110 - as above
        return Page(path=name, base_url=base_url)
    is_file_name = "/" not in name and is_readable_file(name)
    if is_file_name or not (looks_like_url(name) or has_scheme(name)):
        raise RunError(f"{Page(url=name).url!r} is not a file or a URL")
    return Page(url=name.strip(), base_url=base_url)


class ReadSpider(RecordSpider):
    name = "read"

    def __init__(self, *, page: Page, **others: Any) -> None:
        super().__init__(**others)
        page.formats, page.needs_fields = ("markdown",), frozenset({"title", "reason", "next_page"})
        self._page = page

    async def start(self) -> AsyncIterator[Any]:
        self.run.closing_line = ""
        on_page_end(self.crawler, self._finish)
        yield self.request([self._page])

    def _finish(self, page: Page, item: object) -> None:
        if not isinstance(item, Record):
            self.run.fail("a pipeline dropped the page")
            return
        obstacle = _obstacle(page)
        if item["markdown"] and not page.error:
            self._print(item, is_whole=not obstacle)
        if obstacle:
            self.run.fail(_CONTROLS.sub("", obstacle))
        elif page.content and page.content.next_page:
            self.run.closing_line = f"It goes on at {page.content.next_page}"

    def _print(self, record: Record, *, is_whole: bool) -> None:
        title = record.about["title"]
        head = f"# {escaped(title)}\n\n" if title else ""
        # A pipe takes neither the exit status nor standard error along.
        foot = (
            "" if is_whole else "\n*[This is not the whole text: the site holds the rest back.]*\n"
        )
        text = (
            f"{front_matter(record) if self.options.front_matter else head}{record['markdown']}\n"
        )
        with self.run.stopping_on_faults():
            print_texts([_CONTROLS.sub("", text + foot)])


def _obstacle(page: Page) -> str | None:
    """Why this is not the whole page, and what may help."""
    content, error = page.content, page.error
    walls = content.access_restrictions if content else []
    if content and content.simplified_html and not (walls or error):
        return None
    causes = [error.message] if error else []
    causes += [content.reason] if content and (walls or not error) else []
    status = page.fetch and page.fetch.status
    signs = (status,) if status == 401 else (*walls, status, error and error.code)
    advice = next((_ADVICE[sign] for sign in signs if sign in _ADVICE), "")
    if content and content.needs_scripts and not page.fetch:
        advice = "Only a URL is rendered, not a file or standard input."
    return " ".join([*causes, advice]).strip()
