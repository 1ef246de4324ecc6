"""Short blocks that name what follows them, and so come and go with it."""

import re
from bisect import bisect_left
from operator import attrgetter

from htmlparse_spiders.extraction.body.outline import CODE_TAGS, Block, Outline
from htmlparse_spiders.extraction.body.signatures import is_signature

CODE_TITLE = re.compile(r"file-?name|(?:code|block)[\w-]{0,12}(?:title|caption)", re.I)
_LONGEST_LABEL = 200
_LONGEST_TOGGLE = 30
_START = attrgetter("start")


def with_labels(outline: Outline, kept: list[Block]) -> list[Block]:
    """`kept`, with the tab, question, signature or file name that stands before each part of it."""
    blocks = outline.blocks

    def number_at(piece: int) -> int:
        return bisect_left(blocks, piece, key=_START)

    panel_at = {number_at(outline.starts[node]): node for node in outline.panels}
    chosen, number = set(), -1
    for block in kept:
        previous, number = number, number + 1
        if blocks[number].start != block.start:
            number = number_at(block.start)
            for before in range(number - 1, max(previous, number - 3), -1):
                if len(blocks[before].text) <= _LONGEST_LABEL and (
                    _is_label(outline, blocks[before], block)
                    or (before + 1 in panel_at and _is_question(outline, blocks[before]))
                ):
                    chosen.add(before)
        chosen.add(number)
    for number, panel in panel_at.items():
        if number < len(blocks) and outline.tags[blocks[number].box] == "legend":
            content = range(number + 1, number_at(outline.stops[panel]))
            (chosen.discard if chosen.isdisjoint(content) else chosen.add)(number)
    return [blocks[number] for number in sorted(chosen)]


def is_toggle(outline: Outline, label: Block) -> bool:
    """Such as "Expand description", which is shown only while there is nothing else to see."""
    return "hide" in outline.classes[label.box] and len(label.text) < _LONGEST_TOGGLE


def names_a_panel(outline: Outline, block: Block) -> bool:
    if outline.tags[block.box] in ("legend", "summary"):
        return True
    owner = outline.owners[block.start]
    return outline.tags[owner] == "label" and "tab" in outline.classes[outline.parents[owner]]


def _is_label(outline: Outline, label: Block, block: Block) -> bool:
    tag = outline.tags[label.box]
    parent, classes = outline.parents[label.box], outline.classes[label.box]
    if names_a_panel(outline, label):
        return outline.stops[parent] >= block.stop
    if is_signature(tag, classes, outline.classes[parent], label.text):
        return True
    if outline.tags[block.box] not in CODE_TAGS:
        return False
    names = f"{classes} {outline.classes[outline.owners[label.start]]}"
    return tag in ("th", "caption", "figcaption") or bool(CODE_TITLE.search(names[:300]))


def _is_question(outline: Outline, block: Block) -> bool:
    """Whether the block before a panel is the heading or the button that opens it."""
    if outline.tags[block.box] in ("h2", "h3", "h4", "h5", "h6", "dt"):
        return True
    return block.text.endswith(("?", "？"))
