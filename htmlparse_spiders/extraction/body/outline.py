"""A page as text blocks, and as flat lists of its visible elements and pieces of text."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress, count
from typing import TypeVar

from htmlparse_spiders.extraction.page.tree import Element

IMAGE_TAGS = frozenset({"img", "amp-img", "amp-anim"})
CODE_TAGS = frozenset({"pre", "xmp", "listing", "plaintext"})
TITLE_TAGS = frozenset({"h2", "h3", "h4", "h5", "h6", "dt", "summary", "legend"})
ITEM_TAGS = frozenset({"li", "dt", "dd", "td", "th", "caption", "blockquote"})

T = TypeVar("T")


@dataclass(slots=True)
class Block:
    """A stretch of text that a browser sets apart from its neighbours."""

    element: Element
    """The nearest block-level element around it."""
    text: str
    """With its white space collapsed."""
    link_chars: int
    """How many characters of `text` are in links and buttons."""
    box: int
    """The node of `element` in the outline."""
    start: int
    stop: int
    """Its range in the outline's pieces."""
    kept: bool = False
    """Whether it is part of the body."""


@dataclass(slots=True)
class Outline:
    """Nodes are the visible elements, numbered in document order; node 0 is above them all."""

    elements: list[Element]
    tags: list[str]
    classes: list[str]
    parents: list[int]
    starts: list[int]
    stops: list[int]
    """Each node's range in `pieces`."""
    pieces: list[str]
    """The text nodes, with a stand-in for each line break, image, embed and formula."""
    owners: list[int]
    """Each piece's node."""
    images: list[int]
    """The pieces that are images."""
    blocks: list[Block]
    textless: list[Block]
    """Images, embeds, rules and empty cells that stand between the blocks."""
    hidden_prose: list[int]
    """The nodes that are hidden, but hold so much prose that a script may show them."""
    menus: list[int]
    """The blocks that each stand for a whole menu."""
    panels: list[int]
    """The nodes that a tab or an accordion shows. A tab is a `legend` at the head of its own."""
    class_numbers: list[int]
    """Each node's place in `distinct_classes`."""
    distinct_classes: list[str]
    namings: dict[int, str]
    """For the block-level nodes that have any: their id, role and the like."""

    @classmethod
    def empty(cls) -> "Outline":
        root = [Element("body")], ["body"], [""], [0], [0], [0]
        return cls(*root, [], [], [], [], [], [], [], [], [0], [], {})

    def inside(self, node: int) -> range:
        """The node and those after it that start within its pieces."""
        return range(node, bisect_left(self.starts, self.stops[node], node + 1))


def places_of(values: list[T], wanted: Iterable[T], start: int = 0) -> list[int]:
    """Where `values` has one of `wanted`, counted from `start`."""
    return list(compress(count(start), map(set(wanted).__contains__, values)))
