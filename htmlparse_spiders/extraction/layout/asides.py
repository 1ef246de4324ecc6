"""Telling the piece from the comments, menus, sidebars and teasers around it."""

import re
from functools import lru_cache
from itertools import islice, pairwise

from htmlparse_spiders.extraction.layout.landmarks import PARAGRAPH, Layout
from htmlparse_spiders.extraction.page.tree import Element, Node

_ASIDE_NAMES = re.compile(
    r"comment(?!ary|aire-|s?-(?:count|link|open))|kommentar|sidebar|related|recommend|popular"
    r"|trending|(?<![a-z])(?:widget_|replies|reply|menu|navbar|testimonial|reviews|recirc|promo"
    r"|outbrain|taboola|most-?read|read-?(?:more|next|also)|(?:site|page|global)[-_]?footer)"
)
_BYLINE_NAMES = re.compile(r"author|byline|(?:entry|post|article)[-_]{0,2}(?:meta|info|footer)")
_NEVER_OWN = "nav, aside, [class*=comment i], [id*=comment i], [class*=related i]"
_DEEPEST = 40
# A box such as "content-and-sidebar" holds the piece too.
_BESIDE = re.compile(r"(?:and|with|has|no)[-_]\S+")
_FRAME_NAMES = re.compile(r"footer|contentinfo|copyright|legal|cookie|consent|modal|dialog")
_SIDE_NAMES = re.compile(r"newsletter|share|sharing|author|byline|caption|advert|(?<![a-z])ads?\b")


class Asides:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._around_the_piece: set[Node] = set()
        """The elements around the headline and the body's first paragraph, whatever their names."""
        prose = (block for block in layout.body.kept if len(block.text) > PARAGRAPH)
        for block in (*layout.body.blocks[layout.top : layout.top + 1], *islice(prose, 1)):
            self._around_the_piece.add(block.element)
            self._around_the_piece.update(block.element.ancestors)

    def contain(self, element: Element) -> bool:
        """Whether `element` is in a comment, menu, sidebar or teaser, and so not of the piece."""
        node: Node | None = element
        for _ in range(_DEEPEST):
            if not isinstance(node, Element) or node in self._around_the_piece:
                break
            if node.tag == "nav" or _is_aside_name(f"{node.attr('class')} {node.attr('id')}"[:300]):
                return True
            if node.tag in ("aside", "footer", "article") and self._stands_apart(node):
                return True
            node = node.parent
        return False

    def contain_block(self, position: int) -> bool:
        """`contain` for a block. Layouts put a byline in a "sidebar" right below the headline."""
        layout = self._layout
        if layout.headline and 0 < position - layout.top <= 5 and position < layout.span.stop - 3:
            return self.surely_contain_block(position)
        return self.contain(layout.body.blocks[position].element)

    def surely_contain_block(self, position: int) -> bool:
        """Whether the block is in a menu, a comment or a teaser, and no mere "sidebar"."""
        element = self._layout.body.blocks[position].element
        other = element.closest(_NEVER_OWN)
        return other is not None and other not in self._around_the_piece and self.contain(element)

    def _stands_apart(self, landmark: Element) -> bool:
        if landmark.tag == "article":
            return landmark.select_one(":is(h1, h2, h3, h4) a, a :is(h2, h3, h4)") is not None
        is_byline = _BYLINE_NAMES.search(landmark.attr("class") or "")
        return not is_byline and landmark.closest("article") not in self._around_the_piece


class Zones:
    """Whether each node is the page's "own", at its "side" or in its "frame", by markup alone.

    The body is no guide here: a page without text has its footer for a body.
    """

    def __init__(self, layout: Layout) -> None:
        self._outline, self._known = layout.outline, {0: "own", 1: "own"}
        node = layout.body.blocks[layout.top].box if layout.headline else 0
        while node > 1:
            self._known[node], node = "own", self._outline.parents[node]

    def __getitem__(self, node: int) -> str:
        outline, known, path = self._outline, self._known, [node]
        while path[-1] not in known:
            path.append(outline.parents[path[-1]])
        for outer, inner in pairwise(reversed(path)):
            names = f"{outline.classes[inner][:200]} {outline.namings.get(inner, '')[:100]}"
            known[inner] = _zone(known[outer], outline.tags[inner], names)
        return known[node]


@lru_cache(maxsize=2048)
def _zone(around: str, tag: str, names: str) -> str:
    if tag in ("main", "article") or around != "own":
        return "own" if tag == "main" else around
    names = _BESIDE.sub("", names.lower())
    if tag in ("footer", "nav", "dialog") or _FRAME_NAMES.search(names):
        return "frame"
    is_side = tag in ("aside", "figcaption") or _is_aside_name(names) or _SIDE_NAMES.search(names)
    return "side" if is_side else "own"


@lru_cache(maxsize=2048)
def _is_aside_name(names: str) -> bool:
    return bool(_ASIDE_NAMES.search(names.lower()))
