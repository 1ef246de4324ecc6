"""Copies that a page makes for its layout. What the author wrote twice is not one."""

import re
from functools import cache

from htmlparse_spiders.extraction.body.outline import CODE_TAGS, Outline
from htmlparse_spiders.extraction.body.words import Array

# Names for one size of screen, for print or a screen reader, and for a carousel's spare slides.
_LAYOUT_NAME = re.compile(
    r"mobile|desktop|(?<![a-z])(?:tablet|phone|print|sticky|marquee|pc|sp)(?![a-z])|clone"
    r"|duplicate|(?<!overflow-)(?:hidden|visible)|\b(?:hide|show)-(?:for|on)|\bd-(?:\w+-)?none"
)
_DEEPEST = 12


def drop_layout_copies(outline: Outline, tables: dict[int, int], kept: Array) -> None:
    """Change `kept` in place, so that each text is left in the first of its layouts."""
    parents, classes = outline.parents, outline.classes

    @cache
    def is_layout(node: int) -> bool:
        is_unspoken = outline.elements[node].attr("aria-hidden") == "true"
        if is_unspoken and outline.elements[node].attr("role") not in ("tabpanel", "region"):
            return not re.search("panel|pane|accordi|tab", classes[node])
        return bool(_LAYOUT_NAME.search(classes[node].lower()))

    def are_layouts(first: int, second: int) -> bool:
        """Whether either box lies in a layout of its own, below the element that holds both."""
        names: tuple[set[str], set[str]] = set(), set()
        for _ in range(2 * _DEEPEST):
            if first == second:
                break
            if first > second:
                names[0].update([classes[first]] if is_layout(first) else [])
                first = parents[first]
            else:
                names[1].update([classes[second]] if is_layout(second) else [])
                second = parents[second]
        # Two slides or panels with the same names are two parts of one layout.
        return names[0] != names[1]

    boxes: dict[str, int] = {}
    previous = None
    for number in kept.nonzero()[0].tolist():
        block = outline.blocks[number]
        first = boxes.setdefault(block.text, block.box)
        if first != block.box:
            # One label in two styles, side by side, is meant for two sizes of screen.
            is_twin = (
                previous == (block.text, first)
                and classes[first] != classes[block.box]
                and outline.tags[first] == outline.tags[block.box] not in CODE_TAGS
                and block.box not in tables
            )
            kept[number] = not (is_twin or are_layouts(first, block.box))
        previous = block.text, block.box
