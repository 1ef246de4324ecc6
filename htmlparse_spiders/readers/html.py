"""HTML and XHTML."""

import re

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.decoding import decoded
from htmlparse_spiders.extraction.page.tree import Tree
from htmlparse_spiders.items import Page
from htmlparse_spiders.readers import html_endings
from htmlparse_spiders.readers.reader import Reader
from htmlparse_spiders.readers.sniffing import other_than_html

_STARTS_AS_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*<|\xff\xfe<|\xfe\xff\0<")
_STARTS_AS_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|<\?[^>]*>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|title)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


class HtmlReader(Reader):
    media_types = ("text/html", "application/xhtml+xml")
    endings = (".html", ".htm", ".xhtml")

    def tree(self, page: Page) -> Tree:
        if not page.error and (kind := other_than_html(page.html or "", page.encoding)):
            raise PageError(Code.NOT_HTML, f"The page is not HTML: it is {kind}.")
        return parse_page(page.html or "", page.encoding, is_xhtml=_is_xhtml(page))

    def markup(self, page: Page, tree: Tree) -> str:
        return decoded(page.html or "", tree.encoding or page.encoding)

    def may_start_with(self, start: bytes) -> bool:
        return _STARTS_AS_PAGE.match(start, 0, 4096) is not None

    def takes_untyped(self, content: bytes) -> bool:
        return starts_as_markup(content)

    def stops_midway(self, content: bytes) -> bool:
        return html_endings.stops_midway(content)

    def goes_on(self, content: bytes, rest: bytes) -> bool:
        return html_endings.goes_on(content, rest)


def starts_as_markup(content: bytes) -> bool:
    return _STARTS_AS_MARKUP.match(content) is not None


def _is_xhtml(page: Page) -> bool | None:
    if page.fetch and (kind := page.fetch.headers.get("content-type")):
        return "xml" in kind.partition(";")[0].lower()
    return (page.path or "").lower().removesuffix(".gz").endswith(".xhtml") or None
