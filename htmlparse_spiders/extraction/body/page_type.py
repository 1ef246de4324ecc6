"""What kind of page this is: a linear model over the whole page, which the network then reads."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.features import Features, Rows
from htmlparse_spiders.extraction.body.words import Array

PAGE_TYPES = ("article", "service", "forum", "product", "collection", "listing", "documentation")


class Overview(NamedTuple):
    """A page in one row."""

    values: Array
    bags: list[Array]
    """The distinct vocabulary rows of its class words, its opening words and its own labels."""


def overview_of(features: Features, rows: Rows) -> Overview:
    count, size = len(features.size), features.size
    is_text = features.link_share < 0.5
    weights = np.array([np.ones(count), size * is_text + 1], np.float32)
    weights /= weights.sum(1, keepdims=True)
    values = [
        (weights @ features.block_values).ravel(),
        np.sqrt(weights @ features.unit_tags[:count]).ravel(),
        np.sqrt(features.unit_tags[2 * count :].sum(0) / len(features.group_values)),
        features.group_values.max(0),
    ]
    return Overview(np.concatenate(values), [np.bincount(bag)[1:].nonzero()[0] + 1 for bag in rows])


def type_chances(overview: Overview, weights: Mapping[str, Array]) -> Array:
    """The chance of each of `PAGE_TYPES`."""
    logits = overview.values @ weights["values"] + weights["bias"]
    for number, rows in enumerate(overview.bags):
        logits += weights[f"bag{number}"].take(rows, 0).sum(0) / np.sqrt(len(rows) + 1)
    odds = np.exp(logits - logits.max())
    chances: Array = odds / odds.sum()
    return chances
