"""PDF. A file knows only where each letter stands, so its structure is worked out from that."""

import re

from htmlparse_spiders.extraction.page.tree import Tree
from htmlparse_spiders.items import Page
from htmlparse_spiders.readers.reader import Reader, content_of

_START = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,50}%PDF-\d")


class PdfReader(Reader):
    media_types = ("application/pdf", "application/x-pdf", "text/pdf")
    endings = (".pdf",)
    has_large_files = True

    def tree(self, page: Page) -> Tree:
        from htmlparse_spiders.readers.pdf.trees import pdf_tree

        return pdf_tree(content_of(page))

    def may_start_with(self, start: bytes) -> bool:
        return _START.match(start) is not None

    def stops_midway(self, content: bytes) -> bool:
        from htmlparse_spiders.readers.pdf.damage import is_cut_short

        return self.recognises(content) and is_cut_short(content)

    def goes_on(self, content: bytes, rest: bytes) -> bool:
        return self.stops_midway(content)
