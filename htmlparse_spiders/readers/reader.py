"""What a reader says of itself, and what it does."""

from abc import ABC, abstractmethod

from htmlparse_spiders.extraction.page.tree import Tree
from htmlparse_spiders.items import Page

START_BYTES = 64
"""Enough to tell whether a file may be a reader's."""
LARGE_FILE_BYTES, LARGE_FILE_SECONDS = 30 * 1024 * 1024, 60


class Reader(ABC):
    """Every process imports it, so it imports its own libraries only in `tree`."""

    media_types: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()
    """Of saved files and of links, in lower case and with the dot."""
    first_bytes: tuple[bytes, ...] = ()
    """A file that starts with one of these is this reader's, whatever its type or name."""
    has_large_files = False
    """If so, they get the limits above in place of a page's, unless the user has set those."""

    @abstractmethod
    def tree(self, page: Page) -> Tree:
        """From `page.html`, which is the file's content. A `PageError` says why there is none."""

    def markup(self, page: Page, tree: Tree) -> str:
        """For the `html` format."""
        return tree.html

    def may_start_with(self, start: bytes) -> bool:
        return start.startswith(self.first_bytes)

    def recognises(self, content: bytes) -> bool:
        """A reader whose first bytes other kinds of file share, as ZIP's, can look further."""
        return self.may_start_with(content)

    def takes_typed(self, content: bytes) -> bool:
        """Whether an answer with one of its types is one of its files, broken or not."""
        return True

    def takes_untyped(self, content: bytes) -> bool:
        """Whether an answer without a type looks like one of its files."""
        return False

    def stops_midway(self, content: bytes) -> bool:
        """Whether it is only the start of a file, and so worth asking for again."""
        return False

    def goes_on(self, content: bytes, rest: bytes) -> bool:
        """Whether bytes that follow an answer's declared end are more of its content."""
        return bool(rest.strip())


def content_of(page: Page) -> bytes:
    return page.html.encode(errors="replace") if isinstance(page.html, str) else page.html or b""
