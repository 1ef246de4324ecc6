"""MHTML: a page that a browser saved as one file. It is a page like any other."""

import re

from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.tree import Element, Tree
from htmlparse_spiders.extraction.page.urls import resolve
from htmlparse_spiders.items import Page
from htmlparse_spiders.readers.reader import Reader, content_of

_HEADERS = re.compile(
    rb"(?=from:|mime-version:|content-type:)(?:.+\n){0,40}?content-type:\s*multipart/related",
    re.IGNORECASE,
)


class MhtmlReader(Reader):
    media_types = ("multipart/related", "application/x-mimearchive", "message/rfc822")
    endings = (".mhtml", ".mht")

    def tree(self, page: Page) -> Tree:
        from email import message_from_bytes
        from email.errors import CloseBoundaryNotFoundDefect

        from htmlparse_spiders.readers.document import unreadable

        message = message_from_bytes(content_of(page).removeprefix(b"\xef\xbb\xbf").lstrip())
        if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects):
            raise unreadable("MHTML file", "is cut short")
        parts = [part for part in message.walk() if "html" in part.get_content_subtype()]
        named = (part for part in parts if part["Content-ID"] == message.get_param("start", ""))
        main = next(named, parts[0] if parts else None)
        if main is None or not isinstance(markup := main.get_payload(decode=True), bytes):
            raise unreadable("MHTML file", "holds no page")
        tree = parse_page(markup, main.get_content_charset())
        location = "".join(str(main["Content-Location"] or "").split())
        if location.startswith(("http://", "https://")):
            base = tree.select_one("base[href]")
            href = resolve(location, base.attr("href") or "") if base is not None else location
            tree.select("head")[0].insert(0, Element("base", {"href": href}))
        return tree

    def recognises(self, content: bytes) -> bool:
        return _HEADERS.match(content, 0, 4096) is not None

    def takes_typed(self, content: bytes) -> bool:
        return b"text/html" in content
