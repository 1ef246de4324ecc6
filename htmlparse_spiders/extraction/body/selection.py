"""From each block's chance to the blocks that are kept."""

import numpy as np

from htmlparse_spiders.extraction.body.clutter import drop_clutter, foreign_parts, in_named_links
from htmlparse_spiders.extraction.body.copies import drop_layout_copies
from htmlparse_spiders.extraction.body.extent import fill_extent
from htmlparse_spiders.extraction.body.features import TAGS, Features
from htmlparse_spiders.extraction.body.model import Judgement
from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.body.repairs import repair
from htmlparse_spiders.extraction.body.words import Array

_LEAST_CHANCE = 0.03
# How much F1 a whole body is worth. What a forum's model doubts is mostly names and signatures.
_WORTH_OF_WHOLE, _WORTH_ON_FORUMS = 0.2, 0.1
# With this share likely missing, it is worth half as much.
_SMALL_LOSS = 0.02
# A manual is full of links that are content, so the network is slow to see its menus.
_NAVIGATION_ODDS = 0.1
_DOUBT = 0.3
_SHORTEST_TEXT = 40
_DECLARED_CHANCE = 0.5
_LONGEST_CHANCE_MATCH = 60


def select(
    outline: Outline, features: Features, tables: dict[int, int], judgement: Judgement
) -> tuple[Array, float]:
    """Which blocks to keep, and the F1 to expect of them."""
    chances = np.maximum(judgement.chances, _DECLARED_CHANCE * _is_declared(features))
    chances[outline.menus] = 0
    for span in foreign_parts(outline, features, chances):
        chances[span] = 0
    if judgement.page_type == "documentation":
        chances[in_named_links(features, "navigation")] *= _NAVIGATION_ODDS
    worth = _WORTH_ON_FORUMS if judgement.page_type == "forum" else _WORTH_OF_WHOLE
    least, expected = _best_cut(chances, features.size, worth)
    kept = chances >= max(least, _LEAST_CHANCE)
    is_frame = _is_inside(features, "footer")
    kept &= ~(is_frame & features.says("rights"))
    is_frame |= _is_inside(features, "nav") & (features.link_share > 0.8)
    if (is_frame | features.has_tag("h1"))[kept].all():
        kept &= ~is_frame
    if not kept.any():
        return kept, 0.0
    fill_extent(outline, features, chances, kept, judgement.page_type)
    is_prose = judgement.page_type in ("article", "documentation")
    repair(outline, features, tables, kept, is_prose=is_prose)
    kept &= chances > 0
    drop_clutter(outline, features, tables, kept, judgement.page_type)
    drop_layout_copies(outline, features, tables, kept)
    return kept, expected * _trust(features, kept)


def _trust(features: Features, kept: Array) -> float:
    """Less than 1 where much text was left out: on a new kind of page, it may be the content."""
    size = features.size
    is_text = (features.link_share < 0.5) & (size > _SHORTEST_TEXT) & (features.is_veiled == 0)
    left_out = size @ (is_text & ~kept & ~features.cues.is_repeat) / max(size @ kept, 1)
    return float(2 / (2 + _DOUBT * min(left_out, 2)))


def _is_inside(features: Features, tag: str) -> Array:
    groups, count = features.groups, len(features.size)
    has_tag = features.unit_tags[:, TAGS.index(tag)]
    found: Array = groups.inherited(has_tag[2 * count :])[groups.of_block] + has_tag[:count] > 0
    return found


def _is_declared(features: Features) -> Array:
    """Which blocks the page itself calls its content. A few words alone may match by chance."""
    matches = features.cues.declared > 0.75
    is_sure = features.size > _LONGEST_CHANCE_MATCH
    is_sure[1:] |= matches[:-1]
    is_sure[:-1] |= matches[1:]
    found: Array = matches & is_sure & (features.link_share < 0.8) & ~features.cues.is_repeat
    return found


def _best_cut(chances: Array, size: Array, worth: float) -> tuple[float, float]:
    """The least chance of a block worth keeping, and the expected F1.

    A hole is worse than a stray line, so a cut also earns for its prospect of missing nothing.
    """
    order = (-chances).argsort(kind="stable")
    chances, size = chances[order], size[order]
    hits = (chances * size).cumsum() + 1e-9
    expected = 2 * hits / (size.cumsum() + hits[-1])
    # Squared, or the faint chances of a long page's clutter would add up to a likely hole.
    surer_hits = (chances**2 * size).cumsum() + 1e-9
    missed = 1 - surer_hits / surer_hits[-1]
    best = (expected + worth / (1 + (missed / _SMALL_LOSS) ** 2)).argmax()
    return float(chances[best]), float(expected[best])
