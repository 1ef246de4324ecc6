"""Labels for a page that lists only some phrases which its body must and must not hold."""

import re
from itertools import islice
from typing import Any

import numpy as np

from htmlparse_spiders.extraction.body.outline import Block, Outline

_PHRASE_WEIGHT = 0.1
_MOST_WEIGHT = 0.8
_GUESS_WEIGHT = 0.25
_MOST_PLACES = 8
_HEADINGS = ("h2", "h3", "h4")


def from_phrases(page: dict[str, Any], outline: Outline) -> tuple[np.ndarray, np.ndarray]:
    """Each block's target and weight. The weight is 0 where the phrases say nothing."""
    blocks = outline.blocks
    targets, weights = np.zeros((2, len(blocks)), np.float32)
    texts = ["".join(block.text.split()) for block in blocks]
    flat, ends = "".join(texts), np.cumsum([len(text) for text in texts])

    def places(phrase: str) -> list[range]:
        """The blocks of each occurrence. An amount and its unit may be two blocks."""
        matches = islice(re.finditer(re.escape("".join(phrase.split())), flat), _MOST_PLACES)
        spans = (ends.searchsorted([m.start(), m.end() - 1], "right") for m in matches if m[0])
        return [range(first, last + 1) for first, last in spans]

    found = list(filter(None, map(places, page["with"])))
    sure = [its[0].start for its in found if len(its) == 1]
    if not sure:
        return targets, weights
    # Of a phrase's several places, the right one is beside the phrases that have only one.
    nearest = (
        min(its, key=lambda place: np.abs(place.start - np.array(sure)).min()) for its in found
    )
    wanted = sorted({number for place in nearest for number in place})
    unwanted = [
        [number for place in its for number in place]
        for its in filter(None, map(places, page["without"]))
    ]

    def kind(block: Block) -> tuple[int, str, str]:
        return outline.parents[block.box], outline.tags[block.box], outline.classes[block.box]

    # Like paragraphs between two wanted ones are body too, and so are their headings.
    kinds = {kind(blocks[number]) for number in wanted}
    between = [
        number
        for number in range(wanted[0], wanted[-1])
        if (kind(blocks[number]) in kinds and 2 * blocks[number].link_chars < len(texts[number]))
        or (outline.tags[blocks[number].box] in _HEADINGS and number + 1 in wanted)
    ]
    targets[between], weights[between] = 1, _GUESS_WEIGHT / max(len(between), 5)
    for numbers in unwanted:
        if numbers[0] > wanted[-1]:
            around = _part_around(outline, blocks[numbers[0]], blocks[wanted[-1]])
            weights[around] = _GUESS_WEIGHT / max(len(around), 8)
    for numbers in unwanted:
        targets[numbers], weights[numbers] = 0, _PHRASE_WEIGHT / len(numbers)
    targets[wanted], weights[wanted] = 1, min(_PHRASE_WEIGHT, _MOST_WEIGHT / len(wanted))
    return targets, weights


def _part_around(outline: Outline, block: Block, last_wanted: Block) -> list[int]:
    """The blocks of the largest element that holds `block` and starts after the wanted ones."""
    node = block.box
    while outline.starts[outline.parents[node]] >= last_wanted.stop:
        node = outline.parents[node]
    pieces = range(max(outline.starts[node], last_wanted.stop), outline.stops[node])
    return [number for number, other in enumerate(outline.blocks) if other.start in pieces]
