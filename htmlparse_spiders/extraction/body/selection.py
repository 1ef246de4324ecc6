"""From each block's chance to the blocks that are kept."""

from collections.abc import Sequence

import numpy as np

from htmlparse_spiders.extraction.body.choice import Choice
from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.model import Judgement
from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.body.rules import RULES, Rule
from htmlparse_spiders.extraction.body.words import Array

_LEAST_CHANCE = 0.03
# How much F1 a whole body is worth. Outside prose, what is in doubt is mostly names and reviews.
_WORTHS_OF_WHOLE = {"article": 0.2, "documentation": 0.3, "collection": 0.1, "listing": 0.1}
_OTHER_WORTH = 0.05
# With this share likely missing, it is worth half as much.
_SMALL_LOSS = 0.02
_DOUBT = 0.3
_SHORTEST_TEXT = 40


def select(
    outline: Outline,
    features: Features,
    tables: dict[int, int],
    judgement: Judgement,
    rules: Sequence[Rule] = RULES,
) -> tuple[Array, float]:
    """Which blocks to keep, and the F1 to expect of them."""
    chances, page_type = judgement.chances.astype(float), judgement.page_type
    chances[outline.menus] = 0
    kept = np.zeros(len(chances), bool)
    choice = Choice(outline, features, tables, page_type, chances, kept)
    for rule in rules:
        if rule.is_before_cut and page_type in rule.page_types:
            rule.apply(choice)
    worth = _WORTHS_OF_WHOLE.get(page_type, _OTHER_WORTH)
    least, expected = _best_cut(chances, features.text.size, worth)
    kept |= chances >= max(least, _LEAST_CHANCE)
    is_possible = chances > 0
    for rule in rules:
        if not rule.is_before_cut and page_type in rule.page_types and np.count_nonzero(kept):
            rule.apply(choice)
            kept &= is_possible
    return kept, expected * _coverage_factor(features, kept)


def _coverage_factor(features: Features, kept: Array) -> float:
    """Less than 1 where much text was left out: on a new kind of page, it may be the content."""
    size = features.text.size
    is_text = (features.text.link_share < 0.5) & (size > _SHORTEST_TEXT) & features.is_shown
    left_out = size @ (is_text & ~kept & ~features.text.is_repeat) / max(size @ kept, 1)
    return float(2 / (2 + _DOUBT * min(left_out, 2)))


def _best_cut(chances: Array, size: Array, worth: float) -> tuple[float, float]:
    """The least chance of a block worth keeping, and the expected F1.

    A hole is worse than a stray line, so a cut also earns for its prospect of missing nothing.
    """
    order = (-chances).argsort(kind="stable")
    chances, size = chances[order], size[order]
    likely = chances * size
    # Squared too, or the faint chances of a long page's clutter would add up to a likely hole.
    taken, hits, surer_hits = np.add.accumulate([size, likely, likely * chances], 1) + 1e-9
    expected = 2 * hits / (taken + hits[-1])
    missed = 1 - surer_hits / surer_hits[-1]
    best = (expected + worth / (1 + (missed / _SMALL_LOSS) ** 2)).argmax()
    return float(chances[best]), float(expected[best])
