"""From each block's chance to the blocks that are kept."""

import numpy as np

from htmlparse_spiders.extraction.body.clutter import drop_clutter, in_named_links
from htmlparse_spiders.extraction.body.copies import drop_layout_copies
from htmlparse_spiders.extraction.body.extent import fill_extent
from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.model import Judgement
from htmlparse_spiders.extraction.body.next_stories import next_stories
from htmlparse_spiders.extraction.body.notices import cookie_notices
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
    chances = judgement.chances.astype(float)
    if np.count_nonzero(features.text.declared):
        chances = np.maximum(chances, _DECLARED_CHANCE * _is_declared(features))
    chances[outline.menus] = 0
    stories = next_stories(outline, features, is_story=judgement.page_type == "article")
    for span in cookie_notices(outline, features, chances) + stories:
        chances[span] = 0
    if judgement.page_type == "documentation":
        chances[in_named_links(features, "navigation")] *= _NAVIGATION_ODDS
    worth = _WORTH_ON_FORUMS if judgement.page_type == "forum" else _WORTH_OF_WHOLE
    least, expected = _best_cut(chances, features.text.size, worth)
    kept = chances >= max(least, _LEAST_CHANCE)
    _drop_frame(features, kept)
    if not np.count_nonzero(kept):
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
    size = features.text.size
    is_text = (features.text.link_share < 0.5) & (size > _SHORTEST_TEXT) & features.is_shown
    left_out = size @ (is_text & ~kept & ~features.text.is_repeat) / max(size @ kept, 1)
    return float(2 / (2 + _DOUBT * min(left_out, 2)))


def _drop_frame(features: Features, kept: Array) -> None:
    """Drop a footer's notice of copyright; and a footer and menus, if nothing else was kept."""
    is_frame = features.is_within("footer")
    kept &= ~(is_frame & features.says("rights"))
    is_own = kept & ~is_frame & ~features.has_tag("h1")
    if np.count_nonzero(features.text.link_share[is_own] <= 0.8):
        return
    is_frame |= features.is_within("nav") & (features.text.link_share > 0.8)
    if is_frame[is_own].all():
        kept &= ~is_frame


def _is_declared(features: Features) -> Array:
    """Which blocks the page itself calls its content. A few words alone may match by chance."""
    matches = features.text.declared > 0.75
    is_sure = features.text.size > _LONGEST_CHANCE_MATCH
    is_sure[1:] |= matches[:-1]
    is_sure[:-1] |= matches[1:]
    found: Array = matches & is_sure & (features.text.link_share < 0.8) & ~features.text.is_repeat
    return found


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
