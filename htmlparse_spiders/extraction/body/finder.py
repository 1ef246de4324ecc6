"""Finding a page's body."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from htmlparse_spiders.extraction.body.captions import Captions, find_captions
from htmlparse_spiders.extraction.body.outline import Block, Outline, outline_of
from htmlparse_spiders.extraction.body.tables import data_tables
from htmlparse_spiders.extraction.document import Document
from htmlparse_spiders.extraction.tree import Element


@dataclass
class Body:
    blocks: list[Block]
    """Every visible text block of the page, in order."""
    kept: list[Block]
    """The blocks of the body."""
    outline: Outline
    """What `kept` was cut from."""
    captions: Captions
    tables: dict[int, int]
    page_type: str = "article"
    confidence: float = 1.0
    is_whole: bool = False
    """Whether everything in the outline is body, with nothing to choose."""

    @cached_property
    def text(self) -> str:
        """The kept text, a line to a block; "" if there is no body."""
        return "\n".join(block.text for block in self.kept)


def whole_body(roots: Sequence[Element]) -> Body:
    """The body that is all of `roots`."""
    outline = outline_of(roots)
    for block in outline.blocks:
        block.kept = True
    captions, tables = find_captions(outline), data_tables(outline)
    return Body(outline.blocks, outline.blocks, outline, captions, tables, is_whole=True)


def find_body(document: Document, *, only: Sequence[Element] = ()) -> Body:
    root = document.tree.select_one("body")
    outline = outline_of([] if root is None else [root])
    if only:
        body = whole_body(only)
        body.blocks = outline.blocks
        return body
    small = sum(len(block.text) for block in outline.blocks) < 500
    for block in outline.blocks:
        block.kept = (
            (small or len(block.text) > 60)
            and block.link_chars < 0.4 * len(block.text)
            and not block.element.closest("nav, footer, aside")
        )
    kept = [block for block in outline.blocks if block.kept]
    return Body(
        outline.blocks, kept, outline, find_captions(outline), data_tables(outline), confidence=0.5
    )
