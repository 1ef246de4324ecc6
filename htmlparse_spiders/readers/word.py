"""Word's .docx files."""

import re

from htmlparse_spiders.extraction.page.tree import Tree
from htmlparse_spiders.items import Page
from htmlparse_spiders.readers.reader import Reader, content_of

# A ZIP file whose first member is one that Office files have.
_START = re.compile(
    rb"PK\x03\x04.{26}(?:\[Content_Types]|\[trash]|_rels/|docProps/|customXml/|word/)", re.DOTALL
)


class WordReader(Reader):
    media_types = ("application/vnd.openxmlformats-officedocument.wordprocessingml.document",)
    endings = (".docx",)
    has_large_files = True

    def tree(self, page: Page) -> Tree:
        from htmlparse_spiders.readers.word_trees import word_tree

        return word_tree(content_of(page))

    def may_start_with(self, start: bytes) -> bool:
        return _START.match(start) is not None

    def recognises(self, content: bytes) -> bool:
        return self.may_start_with(content) and b"word/document" in content

    def stops_midway(self, content: bytes) -> bool:
        return content.startswith(b"PK") and b"PK\x05\x06" not in content[-66_000:]
