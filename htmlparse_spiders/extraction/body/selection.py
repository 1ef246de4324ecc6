"""From each block's chance to the blocks that are kept."""

import re

import numpy as np

from htmlparse_spiders.extraction.body.copies import drop_layout_copies
from htmlparse_spiders.extraction.body.features import TAGS, Features
from htmlparse_spiders.extraction.body.model import Judgement
from htmlparse_spiders.extraction.body.names import concept_bits
from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.body.repairs import repair
from htmlparse_spiders.extraction.body.words import Array

_CONSENT = re.compile(
    r"cookie[-_]?(?:banner|consent|notice|bar|law|bot|popup|modal|dialog|wall|message|warning)"
    r"|consent[-_]?(?:banner|notice|bar|popup|modal|dialog|manager|overlay)|onetrust|didomi"
    r"|(?<!\S)(?:consent|gdpr)(?!\S)"
)
_LEAST_CHANCE = 0.03
# A whole body is worth this much F1, and half as much when this share of it is likely missing.
_WORTH_OF_WHOLE, _SMALL_LOSS = 0.15, 0.06
_BUTTON, _NAV = TAGS.index("button summary details"), TAGS.index("nav")


def select(
    outline: Outline, features: Features, tables: dict[int, int], judgement: Judgement
) -> tuple[Array, float]:
    """Which blocks to keep, and the F1 to expect of them."""
    chances = judgement.chances.copy()
    chances[outline.menus] = 0
    for span in _named_notices(outline, features) + _worded_notices(outline, features, chances):
        chances[span] = 0
    kept, expected = _best_cut(chances, features.size)
    kept &= chances >= _LEAST_CHANCE
    groups, is_nav = features.groups, features.unit_tags[:, _NAV]
    in_menu = groups.inherited(is_nav[2 * len(kept) :])[groups.of_block] + is_nav[: len(kept)] > 0
    if (in_menu & (features.link_share > 0.8))[kept].all():
        kept[:] = False
    is_prose = judgement.page_type in ("article", "documentation")
    repair(outline, features, tables, kept, is_prose=is_prose)
    kept &= chances > 0
    drop_layout_copies(outline, tables, kept)
    return kept, expected


def _best_cut(chances: Array, size: Array) -> tuple[Array, float]:
    """The blocks to keep, and their expected F1.

    A hole is worse than a stray line, so a cut also earns for its prospect of missing nothing.
    """
    order = (-chances).argsort(kind="stable")
    hits = (chances * size)[order].cumsum() + 1e-9
    expected = 2 * hits / (size[order].cumsum() + hits[-1])
    missed = 1 - hits / hits[-1]
    best = (expected + _WORTH_OF_WHOLE / (1 + (missed / _SMALL_LOSS) ** 2)).argmax()
    return chances >= chances[order[best]], float(expected[best])


def _named_notices(outline: Outline, features: Features) -> list[slice]:
    """The blocks of each element named as a cookie notice, unless the page's h1 is among them."""
    groups = features.groups
    hinted = features.names.unit_concepts[groups.unit_of_node] & concept_bits("consent")
    spans = [
        groups.blocks_in(outline, node)
        for node in hinted.nonzero()[0].tolist()
        if node > 1
        and _CONSENT.search(f"{outline.classes[node]} {outline.elements[node].attr('id')}".lower())
    ]
    if outline.blocks[features.headline].element.tag != "h1":
        return spans
    return [span for span in spans if not span.start <= features.headline < span.stop]


def _worded_notices(outline: Outline, features: Features, chances: Array) -> list[slice]:
    """The groups that are mostly about cookies, have a button and lack the headline."""
    blocks, groups, count = outline.blocks, features.groups, len(chances)
    likely = (chances > _LEAST_CHANCE).nonzero()[0].tolist()
    mentions = [number for number in likely if "ookie" in blocks[number].text]
    if not mentions or "ookie" in blocks[features.headline].text:
        return []
    about = np.zeros(count)
    about[mentions] = features.size[mentions]
    buttons = features.unit_tags[:count, _BUTTON] + features.unit_tags[count : 2 * count, _BUTTON]
    is_notice = (2 * groups.sums(about) > groups.sums(features.size)) & (groups.sums(buttons) > 0)
    is_notice &= (groups.first > features.headline) | (groups.stop <= features.headline)
    return list(map(slice, groups.first[is_notice], groups.stop[is_notice]))
