"""How the words in and around a block lean: towards body, or away from it.

Training gives each word one number for each type of page: "comment" is clutter under a story, and
body in a forum. Vectors for words did worse, by learning sites by heart.
"""

from collections.abc import Mapping

import numpy as np

from htmlparse_spiders.extraction.body.features import Features, Rows
from htmlparse_spiders.extraction.body.words import Array


def leanings_of(
    features: Features, rows: Rows, page_type: Array, weights: Mapping[str, Array]
) -> tuple[Array, Array]:
    """For each unit's names and each block's words: how far they lean to and from the body."""
    names = features.names
    of_name = _sums(_signed(weights["names"].take(rows.names, 0) @ page_type), names.edges)
    of_unit = _sums(of_name.take(names.unit_names, 0), names.unit_edges)
    of_block = _sums(_signed(weights["words"].take(rows.words, 0) @ page_type), features.word_edges)
    return np.tanh(of_unit * 0.5), np.tanh(of_block * 0.5)


def _signed(leanings: Array) -> Array:
    """A column for gains and one for losses, so that they do not cancel."""
    return np.array([np.maximum(leanings, 0), np.minimum(leanings, 0)], np.float32).T


def _sums(values: Array, edges: Array) -> Array:
    totals = np.zeros((len(values) + 1, values.shape[1]), np.float32)
    np.add.accumulate(values, out=totals[1:])
    totals = totals.take(edges, 0)
    sums: Array = totals[1:] - totals[:-1]
    return sums
