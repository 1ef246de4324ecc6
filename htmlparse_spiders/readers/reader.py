"""What a reader says of itself, and what it does."""

from abc import ABC, abstractmethod

from htmlparse_spiders.extraction.page.tree import Tree
from htmlparse_spiders.items import Page


class Reader(ABC):
    """Every process imports it, so it imports its own libraries only in `tree`."""

    media_types: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()
    """Of saved files and of links, in lower case and with the dot."""
    first_bytes: tuple[bytes, ...] = ()
    """A file that starts with one of these is this reader's, whatever its type or name."""

    @abstractmethod
    def tree(self, page: Page) -> Tree:
        """From `page.html`, which is the file's content. A `PageError` says why there is none."""

    def markup(self, page: Page, tree: Tree) -> str:
        """For the `html` format."""
        return tree.html

    def recognises(self, content: bytes) -> bool:
        """A reader whose first bytes other kinds of file share, as ZIP's, can look further."""
        return content.startswith(self.first_bytes)

    def takes_untyped(self, content: bytes) -> bool:
        """Whether an answer without a type looks like one of its files."""
        return False

    def stops_midway(self, content: bytes) -> bool:
        """For a kind of file whose `tree` cannot tell a part from the whole."""
        return False

    def goes_on(self, content: bytes, rest: bytes) -> bool:
        """Whether bytes that follow an answer's declared end are more of its content."""
        return bool(rest.strip())
