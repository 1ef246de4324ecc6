"""From each block's chance to the blocks that are kept, by rules that hold on any page."""

import re

import numpy as np

from htmlparse_spiders.extraction.body.features import TAGS, Features
from htmlparse_spiders.extraction.body.model import best_cut
from htmlparse_spiders.extraction.body.outline import CODE_TAGS, Outline
from htmlparse_spiders.extraction.body.words import Array

_CONSENT = re.compile(
    r"cookie[-_]?(?:banner|consent|notice|bar|law|bot|popup|modal|dialog|wall|message|warning)"
    r"|consent[-_]?(?:banner|notice|bar|popup|modal|dialog|manager|overlay)|onetrust|didomi"
    r"|^(?:cookies?|consent|gdpr)$"
)
_LISTS = [TAGS.index(tag) for tag in ("ul", "ol", "dl")]
_LEAST_CHANCE = 0.02
SHORTEST_REPEAT = 40


def select(
    outline: Outline, features: Features, tables: dict[int, int], chances: Array
) -> tuple[Array, float]:
    """Which blocks to keep, and the F1 to expect of them."""
    starts = np.array([block.start for block in outline.blocks])

    def blocks_in(node: int) -> slice:
        return slice(*starts.searchsorted((outline.starts[node], outline.stops[node])))

    chances = chances.copy()
    for node in _consent_notices(outline, features):
        chances[blocks_in(node)] = 0
    kept, expected = best_cut(chances, features.size)
    kept &= chances >= _LEAST_CHANCE

    # A table of data is kept or dropped whole, and a list that is mostly kept has no gaps.
    groups = features.groups
    shares = groups.sums(kept * features.size) / groups.sums(features.size)
    for table in set(tables.values()):
        span = blocks_in(table)
        if kept[span].any():
            kept[span] = features.size[span] @ kept[span] > 0.3 * features.size[span].sum()
    for group in ((shares > 0.6) & (shares < 1)).nonzero()[0]:
        first, stop = groups.first[group], groups.stop[group]
        if features.unit_tags[2 * len(kept) + group, _LISTS].any() and _are_items(
            outline, first, stop
        ):
            kept[first:stop] = chances[first:stop] > 0
    _drop_repeats(outline, tables, kept)
    return kept, expected


def _are_items(outline: Outline, first: int, stop: int) -> bool:
    """Whether the blocks are plain items, where a list of posts or cards has more inside each."""
    boxes = [block.box for block in outline.blocks[first:stop]]
    return all(
        outline.tags[outline.parents[box] if outline.tags[box] == "p" else box]
        in ("li", "dt", "dd")
        for box in boxes
    )


def _consent_notices(outline: Outline, features: Features) -> list[int]:
    """The nodes named as a cookie notice, unless the page's own heading is inside."""
    names = {name for name in features.names if _is_consent(name.lower())}
    if not names:
        return []
    heading = outline.blocks[features.headline]
    return [
        node
        for node, element in enumerate(outline.elements)
        if node > 1
        and (outline.classes[node] in names or _is_consent((element.attr("id") or "").lower()))
        and not (outline.starts[node] <= heading.start < outline.stops[node])
    ]


def _is_consent(name: str) -> bool:
    hinted = (
        "cookie" in name
        or "consent" in name
        or "onetrust" in name
        or "gdpr" in name
        or "didomi" in name
    )
    return hinted and bool(_CONSENT.search(name))


def _drop_repeats(outline: Outline, tables: dict[int, int], kept: Array) -> None:
    """Keep the first copy of a paragraph. Cells, code and short lines may fairly repeat."""
    seen = set()
    for number in kept.nonzero()[0].tolist():
        block = outline.blocks[number]
        if len(block.text) < SHORTEST_REPEAT or block.box in tables:
            continue
        if block.text in seen and outline.tags[block.box] not in CODE_TAGS:
            kept[number] = False
        seen.add(block.text)
