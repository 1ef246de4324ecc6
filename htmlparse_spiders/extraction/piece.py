"""A page together with its body: the one argument of every field and verdict rule."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, TypeVar, cast

from htmlparse_spiders.extraction.body import Block, Body
from htmlparse_spiders.extraction.layout.headline import Headline, declared_titles, find_headline
from htmlparse_spiders.extraction.layout.index_pages import is_index
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.sites import Site
from htmlparse_spiders.extraction.page.tree import BLOCK_TAGS, Element, Node
from htmlparse_spiders.extraction.phrases import Phrases, guess_language, languages, phrases_for

T = TypeVar("T")

PARAGRAPH = 140
"""A block of this many characters is prose, and no label or byline."""

_ASIDE_NAMES = re.compile(
    r"comment(?!ary|aire-|s?-(?:count|link|open))|kommentar|sidebar|related|recommend|popular"
    r"|trending|(?<![a-z])(?:widget_|replies|reply|menu|navbar|testimonial|reviews|recirc|promo"
    r"|outbrain|taboola|most-?read|read-?(?:more|next|also)|(?:site|page|global)[-_]?footer)"
)
_BYLINE_NAMES = re.compile(r"author|byline|(?:entry|post|article)[-_]{0,2}(?:meta|info|footer)")
_NEVER_OWN = "nav, aside, [class*=comment i], [id*=comment i], [class*=related i]"
_LOOK_BACK, _LOOK_AHEAD, _DEEPEST = 5, 24, 40


@dataclass
class Piece:
    document: Document
    body: Body
    overrides: Mapping[str, str] = field(default_factory=dict)
    """Raw values from the user's selectors, by field name."""
    values: dict[str, Any] = field(default_factory=dict)
    """The fields found so far, for the rules that build on them."""

    _results: dict[Callable[..., Any], Any] = field(default_factory=dict)

    def once(self, step: "Callable[[Piece], T]") -> T:
        """The result of `step`, worked out once for all the rules that need it."""
        if step not in self._results:
            self._results[step] = step(self)
        return cast(T, self._results[step])

    def meta(self, *keys: str) -> Iterator[str]:
        """The contents of the `<meta>` tags with these keys, in the keys' order."""
        meta = self.document.meta
        for key in keys:
            if key in meta:
                yield from meta[key][:50]

    def tagged(self, *tags: str) -> list[Element]:
        """The elements of each tag in turn: the tree has an index for one tag, not for a list."""
        return [element for tag in tags for element in self.document.tree.select(tag)]

    @cached_property
    def properties(self) -> dict[str, list[Element]]:
        """The elements that have microdata properties, by lower-case name."""
        found: dict[str, list[Element]] = {}
        for element in self.document.tree.select("[itemprop]")[:1000]:
            for name in (element.attr("itemprop") or "")[:100].lower().split():
                found.setdefault(name, []).append(element)
        return found

    @cached_property
    def site(self) -> Site:
        return Site(self.document)

    @cached_property
    def declared_language(self) -> str:
        """The page's language tag, such as "en-gb"; "" if it declares none."""
        tag = self.document.lang or next(self.meta("content-language", "og:locale"), "")
        return (tag or self.document.headers.get("content-language", "")).lower().replace("_", "-")

    @cached_property
    def guessed_language(self) -> str:
        blocks = self.body.kept or self.body.blocks
        middle = len(blocks) // 3
        sample = sorted((block.text for block in blocks[middle : middle + 12]), key=len)
        return guess_language(" ".join(reversed(sample))[:220] + " " + self.document.title[:60])

    @cached_property
    def own_phrases(self) -> Phrases:
        """The phrases of the page's declared language and of its apparent one: for long text."""
        declared = self.declared_language.partition("-")[0]
        # A line or two is too little to guess from.
        if self.visible_chars < 200 and not (declared and declared == self.guessed_language):
            return phrases_for(*languages())
        return phrases_for("no" if declared in ("nb", "nn") else declared, self.guessed_language)

    @cached_property
    def phrases(self) -> Phrases:
        """Those and the English ones, which themes and vendors leave untranslated."""
        return phrases_for(*self.own_phrases.languages, "en")

    @cached_property
    def visible_chars(self) -> int:
        """How much text the page shows. Counting stops once the page is clearly no notice."""
        total = 0
        for block in self.body.blocks:
            if (total := total + len(block.text)) > 6000:
                break
        return total

    @cached_property
    def page_type(self) -> str:
        """The body model's, unless the page is plainly an index."""
        return "listing" if is_index(self) else self.body.page_type

    @cached_property
    def titles(self) -> dict[str, list[str]]:
        """The titles that the page declares, without the site's name, by where they stand."""
        return declared_titles(self.document, self.site)

    @cached_property
    def headline(self) -> Headline | None:
        """The visible headline."""
        return find_headline(self.body.blocks, self.span, self.titles, self.site, self.phrases)

    @cached_property
    def span(self) -> range:
        """The positions, in `body.blocks`, from the body's first block to its last."""
        kept = [position for position, block in enumerate(self.body.blocks) if block.kept]
        return range(kept[0], kept[-1] + 1) if kept else range(0)

    @cached_property
    def top(self) -> int:
        """The position of the headline, or else of the body's start."""
        return self.headline.position if self.headline else self.span.start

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

    def is_aside(self, element: Element) -> bool:
        """Whether `element` is in a comment, menu, sidebar or teaser, and so not of the piece."""
        node: Node | None = element
        for _ in range(_DEEPEST):
            if not isinstance(node, Element) or node in self._spine:
                break
            if node.tag == "nav" or _is_aside_name(f"{node.attr('class')} {node.attr('id')}"[:300]):
                return True
            if node.tag in ("aside", "footer", "article") and self._stands_apart(node):
                return True
            node = node.parent
        return False

    def is_aside_at(self, position: int) -> bool:
        """`is_aside` for a block. Layouts put a byline in a "sidebar" right below the headline."""
        element = self.body.blocks[position].element
        if self.headline and 0 < position - self.top <= 5 and position < self.span.stop - 3:
            other = element.closest(_NEVER_OWN)
            return other is not None and other not in self._spine and self.is_aside(element)
        return self.is_aside(element)

    def placed(
        self, elements: list[Element], positions: Sequence[int]
    ) -> list[tuple[int, Element]]:
        """The elements that stand at `positions`, in that order, each with its position."""
        order = {position: rank for rank, position in enumerate(positions)}
        pairs = ((self.position_of(element), element) for element in elements)
        found = [(at, element) for at, element in pairs if at is not None and at in order]
        return sorted(found, key=lambda pair: order[pair[0]])

    def _stands_apart(self, landmark: Element) -> bool:
        if landmark.tag == "article":
            return landmark.select_one(":is(h1, h2, h3, h4) a, a :is(h2, h3, h4)") is not None
        is_byline = _BYLINE_NAMES.search(landmark.attr("class") or "")
        return not is_byline and landmark.closest("article") not in self._spine

    @cached_property
    def _positions(self) -> dict[Node | None, int]:
        blocks = self.body.blocks
        return {blocks[position].element: position for position in reversed(range(len(blocks)))}

    @cached_property
    def _spine(self) -> set[Node]:
        """The elements around the headline and the body's first paragraph, whatever their names."""
        prose = (block for block in self.body.kept if len(block.text) > PARAGRAPH)
        spine: set[Node] = set()
        for block in (*self.body.blocks[self.top : self.top + 1], *islice(prose, 1)):
            spine.add(block.element)
            spine.update(block.element.ancestors)
        return spine


@lru_cache(maxsize=2048)
def _is_aside_name(names: str) -> bool:
    return bool(_ASIDE_NAMES.search(names.lower()))
