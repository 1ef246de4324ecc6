"""Where the headline and the body stand among a page's blocks, and what is near them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from operator import attrgetter

from htmlparse_spiders.extraction.body import Block, Body
from htmlparse_spiders.extraction.body.outline import Outline, places_of
from htmlparse_spiders.extraction.layout.headline import declared_titles, find_headline, shown_title
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.sites import Site
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.phrases import Phrases, fold

PARAGRAPH = 140
"""A block of this many characters is prose, and no label or byline."""

_LOOK_BACK, _LOOK_AHEAD = 5, 24
_STOP = attrgetter("stop")


class Layout:
    """A position is an index into `body.blocks`."""

    def __init__(
        self, document: Document, body: Body, site: Site, phrases: Phrases, title: str | None
    ) -> None:
        self.document, self.body, self.site, self.phrases = document, body, site, phrases
        kept = [block.kept for block in body.blocks]
        is_shown = True in kept
        self.span = (
            range(kept.index(True), len(kept) - kept[::-1].index(True)) if is_shown else range(0)
        )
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

    def lines_mentioning(self, key: str, positions: Sequence[int], limit: int) -> list[int]:
        """The positions of the blocks that are no longer than `limit`, and may hold a phrase."""
        blocks = self.body.blocks
        short = [at for at in positions if len(blocks[at].text) <= limit]
        likely = self.phrases.mentioning(key, [fold(blocks[at].text) for at in short])
        return [short[number] for number in likely]

    @cached_property
    def opening_text(self) -> str:
        """The short lines of the opening, without the headline."""
        lines = self.short_blocks(self.opening[bool(self.headline) :], 300)
        return "\n".join([block.text for block in lines])

    def elements_at(
        self,
        positions: Sequence[int],
        tags: Collection[str] = (),
        classes: re.Pattern[str] | None = None,
        links: str = "",
    ) -> list[tuple[int, Element]]:
        """The visible elements with one of `tags` or a class like `classes`, and `links` by CSS.

        Each comes with its position, in the order of `positions`. One that stands between two
        blocks counts to the second, so `len(blocks)` is the position of what follows them all.
        """
        if not positions:
            return []
        outline, blocks = self.outline, self.body.blocks
        first, last, starts = min(positions), max(positions), outline.starts
        low = (
            bisect_left(starts, blocks[min(first, len(blocks)) - 1].stop)
            if first > 0 and blocks
            else 1
        )
        high = bisect_left(starts, blocks[last].stop) if 0 <= last < len(blocks) else len(starts)
        own = outline.tags[low:high]
        nodes = set(places_of(own, tags, low) if tags else ())
        if classes:
            names = outline.classes[low:high]
            named = [name for name in set(names) if classes.search(name.lower())]
            nodes.update(places_of(names, named, low) if named else ())
        if links:
            anchors = places_of(own, ["a"], low)
            nodes.update(node for node in anchors if outline.elements[node].matches(links))
        found = [
            (bisect_right(blocks, starts[node], key=_STOP), outline.elements[node])
            for node in sorted(nodes)
        ]
        found = [pair for pair in found if pair[0] in positions]
        return sorted(found, key=lambda pair: positions.index(pair[0]))

    @cached_property
    def outline(self) -> Outline:
        """The one that `body.blocks` were cut from."""
        return self.body.page_outline or self.body.outline
