"""Judging a huge table or list by a sample of its blocks, to bound the model's time and memory."""

from dataclasses import replace

import numpy as np

from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.body.words import Array

_MOST_JUDGED = 15_000
_ALIKE_ON_EACH_SIDE = 20
_LONGEST_TURN = 4


def sample_of(outline: Outline) -> tuple[Outline, Array | int]:
    """The outline without most of its long runs of like blocks, and for each block that is left,
    how many it stands for: itself and those left out after it."""
    count = len(outline.blocks)
    if count < 2 * _MOST_JUDGED:
        return outline, 1
    tags = np.array([hash(outline.tags[block.box]) for block in outline.blocks])
    # A few kinds of block that take turns, as terms and definitions do, are one run.
    is_change = np.ones(count, bool)
    for back in range(1, _LONGEST_TURN + 1):
        is_change[back:] &= tags[back:] != tags[:-back]
    changes = is_change.cumsum()
    reach = 2 * _ALIKE_ON_EACH_SIDE
    is_left = np.ones(count, bool)
    is_left[_ALIKE_ON_EACH_SIDE:-_ALIKE_ON_EACH_SIDE] = changes[reach:] != changes[:-reach]
    is_left[:: count // _MOST_JUDGED] = is_left[outline.menus] = True
    left = is_left.nonzero()[0]
    blocks = [outline.blocks[number] for number in left.tolist()]
    menus = left.searchsorted(outline.menus).tolist()
    return replace(outline, blocks=blocks, menus=menus), np.diff(left, append=count)
