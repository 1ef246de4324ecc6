"""Where the headline and the body stand among a page's blocks, and what is near them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from htmlparse_spiders.extraction.body import Block, Body
from htmlparse_spiders.extraction.layout.headline import declared_titles, find_headline, shown_title
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.sites import Site
from htmlparse_spiders.extraction.page.tree import BLOCK_TAGS, Element, Node
from htmlparse_spiders.extraction.phrases import Phrases

PARAGRAPH = 140
"""A block of this many characters is prose, and no label or byline."""

_LOOK_BACK, _LOOK_AHEAD = 5, 24


class Layout:
    """A position is an index into `body.blocks`."""

    def __init__(
        self, document: Document, body: Body, site: Site, phrases: Phrases, title: str | None
    ) -> None:
        self.document, self.body, self.site, self.phrases = document, body, site, phrases
        kept = [position for position, block in enumerate(body.blocks) if block.kept]
        self.span = range(kept[0], kept[-1] + 1) if kept else range(0)
        """From the body's first block to its last."""
        self.titles = declared_titles(document, site)
        """The titles that the page declares, without the site's name, by where they stand."""
        # The user's title outranks whatever the page declares.
        self.headline = (title and shown_title(body.blocks, title)) or find_headline(
            body.blocks, self.span, self.titles, site, phrases
        )
        self.top = self.headline.position if self.headline else self.span.start
        """The position of the headline, or else of the body's start."""

    @cached_property
    def visible_chars(self) -> int:
        """How much text the page shows. Counting stops once the page is clearly no notice."""
        total = 0
        for block in self.body.blocks:
            if (total := total + len(block.text)) > 6000:
                break
        return total

    @cached_property
    def opening(self) -> list[int]:
        """The positions where a byline or dateline may stand, the likeliest first."""
        blocks, top = self.body.blocks, self.top
        after, prose = [], []
        for position in range(top, min(top + _LOOK_AHEAD, len(blocks))):
            after.append(position)
            if blocks[position].kept and len(blocks[position].text) > PARAGRAPH:
                prose.append(position)
                if len(prose) == 3:
                    break
        before = range(top - 1, max(top - _LOOK_BACK, 0) - 1, -1)
        # A table of contents or a gallery may stand between the headline and the body.
        start = self.span.start
        late = range(max(start - _LOOK_BACK, top + _LOOK_AHEAD), start + 1) if self.span else ()
        return [*after[:8], *before[:2], *after[8:], *before[2:], *late]

    @cached_property
    def closing(self) -> range:
        """The positions around the body's end."""
        end = self.span.stop
        return range(
            max(end - 4, self.span.start), min(end + 8, len(self.body.blocks)) if end else 0
        )

    @cached_property
    def ending(self) -> list[int]:
        """The positions where a closing byline or dateline may stand, but for the opening's."""
        end, opening = self.span.stop, set(self.opening)
        near = range(max(end - 10, self.top), min(end + 14, len(self.body.blocks)))
        return [position for position in near if position not in opening]

    def short_blocks(self, positions: Sequence[int], limit: int = PARAGRAPH) -> Iterator[Block]:
        blocks = self.body.blocks
        return (blocks[position] for position in positions if len(blocks[position].text) <= limit)

    def position_of(self, element: Element) -> int | None:
        """The position of the block that holds `element`, or else of the first one after it."""
        positions = self._positions
        box: Node | None = element
        for _ in range(8):
            if not isinstance(box, Element) or box.tag in BLOCK_TAGS:
                break
            box = box.parent
        if box in positions:
            return positions[box]
        for nodes in (element.iter_elements(), element.following):
            for node in islice(nodes, 120):
                if node in positions:
                    return positions[node]
        return None

    def placed(
        self, elements: list[Element], positions: Sequence[int]
    ) -> list[tuple[int, Element]]:
        """The elements that stand at `positions`, in that order, each with its position."""
        order = {position: rank for rank, position in enumerate(positions)}
        pairs = ((self.position_of(element), element) for element in elements)
        found = [(at, element) for at, element in pairs if at is not None and at in order]
        return sorted(found, key=lambda pair: order[pair[0]])

    @cached_property
    def _positions(self) -> dict[Node | None, int]:
        blocks = self.body.blocks
        return {blocks[position].element: position for position in reversed(range(len(blocks)))}
