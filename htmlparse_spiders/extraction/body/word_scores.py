"""How the words in and around a block lean: towards the body, or away from it.

Training gives each word one number for each type of page: "comment" is clutter under a story, and
body in a forum. Vectors for words did worse, by learning sites by heart.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.page_type import WordRows
from htmlparse_spiders.extraction.body.words import Array

_SIDES = np.arange(2)


class WordScores(NamedTuple):
    """Each has a column for gains and one for losses, so that they do not cancel."""

    names: Array
    """Of each unit's names."""
    words: Array
    """Of each block's first words."""


def word_scores_of(
    features: Features, rows: WordRows, page_type: Array, weights: Mapping[str, Array]
) -> WordScores:
    names, units = features.names, len(features.bits)

    def sums(vocabulary: str, owners: Array, count: int) -> Array:
        scores = weights[vocabulary].take(getattr(rows, vocabulary), 0).dot(page_type)
        return np.bincount(2 * owners + (scores < 0), scores, 2 * count).reshape(-1, 2)

    of_use = sums("names", names.name_of_word, names.total).take(names.uses, 0)
    # Unit -1, which is none, comes first.
    slots = 2 * features.groups.unit_of_node[names.users, None] + (_SIDES + 2)
    of_unit = np.bincount(slots.ravel(), of_use.ravel(), 2 * units + 2).reshape(-1, 2)[1:]
    of_block = sums("words", features.text.block_of_opening, len(features.path))
    return WordScores(*(np.tanh(0.5 * each, dtype=np.float32) for each in (of_unit, of_block)))
