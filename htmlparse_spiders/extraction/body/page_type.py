"""What kind of page this is: a linear model over the whole page, which the network then reads."""

from collections.abc import Mapping
from math import sqrt
from typing import NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.words import Array, rows_of

PAGE_TYPES = ("article", "service", "forum", "product", "collection", "listing", "documentation")


class WordRows(NamedTuple):
    """The words of a page's names, openings and labels, as rows of a model's vocabularies."""

    names: Array
    words: Array
    labels: Array

    @classmethod
    def of(cls, features: Features, vocabularies: Mapping[str, Array]) -> "WordRows":
        return cls(*map(rows_of, keys_of(features), map(vocabularies.__getitem__, cls._fields)))


def keys_of(features: Features) -> tuple[Array, Array, Array]:
    return features.names.keys, features.text.opening_keys, features.names.label_keys


class Overview(NamedTuple):
    """A page in one row."""

    values: Array
    bags: list[Array]
    """The distinct rows of each vocabulary."""


def overview_of(features: Features, flags: Array, rows: WordRows) -> Overview:
    """`flags` has a column for each of the units' bits."""
    text, count = features.text, len(features.path)
    weights = np.empty((2, count), np.float32)
    weights[0] = 1 / count
    weights[1] = text.size * (text.link_share < 0.5) + 1
    weights[1] /= np.add.reduce(weights[1])
    values = [
        (weights @ features.block_values.T).ravel(),
        np.sqrt(weights @ flags[:count].astype(np.float32)).ravel(),
        np.sqrt(np.add.reduce(flags[2 * count :], dtype=np.float32) / len(features.of_group)),
        np.maximum.reduce(features.group_values, 1),
    ]
    return Overview(np.concatenate(values), list(map(_distinct, rows)))


def _distinct(rows: Array) -> Array:
    """Without row 0, which stands for every unknown word."""
    is_used = np.bincount(rows, minlength=1) > 0
    is_used[0] = False
    return is_used.nonzero()[0]


def type_chances(overview: Overview, weights: Mapping[str, Array]) -> Array:
    """The chance of each of `PAGE_TYPES`."""
    logits = overview.values @ weights["values"] + weights["bias"]
    for name, rows in zip(WordRows._fields, overview.bags, strict=True):
        # A product, since numpy is slow to add up narrow rows.
        share = np.full(len(rows), 1 / sqrt(len(rows) + 1), np.float32)
        logits += share.dot(weights[name].take(rows, 0))
    odds = np.exp(logits - max(logits.tolist()))
    chances: Array = odds / np.add.reduce(odds)
    return chances
