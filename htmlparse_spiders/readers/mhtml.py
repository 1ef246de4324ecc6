"""MHTML: a page that a browser saved as one file. It is a page like any other."""

import re

from htmlparse_spiders.extraction.page.tree import Tree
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
        from htmlparse_spiders.readers.mhtml_trees import mhtml_tree

        return mhtml_tree(content_of(page))

    def recognises(self, content: bytes) -> bool:
        return _HEADERS.match(content, 0, 4096) is not None

    def takes_typed(self, content: bytes) -> bool:
        return b"text/html" in content
