"""Copies that a page makes for its layout. What the author wrote twice is not one."""

import re
from functools import cache, lru_cache

from htmlparse_spiders.extraction.body.choice import Choice
from htmlparse_spiders.extraction.body.outline import CODE_TAGS

# Names for one size of screen, for print or a screen reader, and for a carousel's spare slides.
_LAYOUT_NAME = re.compile(
    r"mobile|desktop|(?<![a-z])(?:tablet|phone|print|sticky|marquee|pc|sp)(?![a-z])|clone"
    r"|duplicate|(?<!overflow-)(?:hidden|visible)|\b(?:hide|show)-(?:for|on)|\bd-(?:\w+-)?none"
)
_MOST_STEPS = 24
_LEAST_COPIED_SHARE = 0.5


@lru_cache(maxsize=1024)
def _is_layout_name(classes: str) -> bool:
    return bool(_LAYOUT_NAME.search(classes.lower()))


def drop_layout_copies(choice: Choice) -> None:
    """Leave each text in the first of its layouts."""
    outline, features, tables, kept = choice.outline, choice.features, choice.tables, choice.kept
    has_copy = features.text.copies > 1
    copied = (kept & has_copy).nonzero()[0].tolist()
    if len({outline.blocks[number].text for number in copied}) == len(copied):
        return
    parents, classes = outline.parents, outline.classes
    panels, hidden = set(outline.panels), set(outline.hidden_prose)

    @cache
    def is_layout(node: int) -> bool:
        is_marked = node not in panels and (
            node in hidden
            or _is_layout_name(classes[node])
            or outline.elements[node].attr("aria-hidden") == "true"
        )
        if not is_marked:
            return False
        # A part with mostly its own text copies nothing, though a "Yes" in it may stand elsewhere.
        span = features.groups.blocks_in(outline, node)
        size = features.text.size[span]
        return bool(size @ has_copy[span] > _LEAST_COPIED_SHARE * size.sum())

    def are_layouts(node: int, other: int) -> bool:
        """Whether either box lies in a layout of its own, below the element that holds both."""
        names: set[str] = set()
        other_names: set[str] = set()
        for _ in range(_MOST_STEPS):
            if node == other:
                break
            if node < other:
                node, names, other, other_names = other, other_names, node, names
            if is_layout(node):
                names.add(classes[node])
            node = parents[node]
        # Two slides with the same names are two parts of one layout.
        return names != other_names

    firsts: dict[str, int] = {}
    for number in copied:
        block = outline.blocks[number]
        first = firsts.setdefault(block.text, number)
        box = outline.blocks[first].box
        if box != block.box:
            # One label in two styles, side by side, is meant for two sizes of screen.
            is_twin = (
                first == number - 1
                and classes[box] != classes[block.box]
                and outline.tags[box] == outline.tags[block.box] not in CODE_TAGS
                and block.box not in tables
            )
            kept[number] = not (is_twin or are_layouts(box, block.box))
