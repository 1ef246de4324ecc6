"""The body model: a small network that passes messages between blocks and their groups.

Training runs this same code on torch tensors, through its own `Layers`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.layout_features import PROSE_SHARE_ROW
from htmlparse_spiders.extraction.body.tags import FIRST_TAG_BIT
from htmlparse_spiders.extraction.body.word_scores import WordScores
from htmlparse_spiders.extraction.body.words import Array

WIDTH = 32
MESSAGE = 16
ROUNDS = 2
_MOST_ROWS = 2048  # at a time, or the joined inputs of a huge page would take hundreds of MB

Tensor = Any
"""A numpy array, or in training a torch tensor."""


class Inputs(NamedTuple):
    """One page, or in training several laid end to end. See `Features` and `Groups`."""

    block_values: Tensor
    outer_flags: Tensor
    inner_flags: Tensor
    names_around: Tensor
    text_flags: Tensor
    name_scores: Tensor
    opening_scores: Tensor
    block_page_type: Tensor
    group_values: Tensor
    group_flags: Tensor
    group_name_scores: Tensor
    group_page_type: Tensor
    weight: Tensor
    """Each block's part in an average; a page's weights add up to 1."""
    peers: Tensor
    """For each block, a number for its path and one for its section."""
    neighbours: Tensor
    """For each block: the one before, the one after, and the last heading before it."""
    borders: Tensor
    """For each group: the block before it, its first, and the one after it."""
    span: Tensor
    """The first block of each group, and in a second row its stop."""
    above: Tensor
    """For each group: its parent, and the group that is its whole page."""
    of_block: Tensor
    tour: Tensor
    block_step: Tensor


def flags_of(bits: Array) -> Array:
    """A column for each bit."""
    return np.unpackbits(bits.view(np.uint8), bitorder="little").reshape(len(bits), -1)


def inputs_of(
    features: Features, flags: Array, word_scores: WordScores, page_type: Array
) -> Inputs:
    groups, text, count = features.groups, features.text, len(features.path)
    weight, order, types = text.size**0.75, np.arange(count), page_type[None]
    # A name on most of the page says little: "has-sidebar" does not make a sidebar.
    narrowness = 1.05 - features.group_values[PROSE_SHARE_ROW, :, None]
    names = np.concatenate([flags[2 * count :, :FIRST_TAG_BIT], word_scores.names[2 * count :]], 1)
    around = np.tanh(groups.inherited(names * narrowness))
    heading = np.maximum.accumulate(order * features.has_tag("h1 h2 h3 h4"))
    first, last = groups.first, count - 1
    neighbours = np.array([np.maximum(order - 1, 0), np.minimum(order + 1, last), heading])
    return Inputs(
        features.block_values.T,
        flags[:count],
        flags[count : 2 * count, FIRST_TAG_BIT:],
        around.take(groups.of_block, 0),
        flags_of(text.bits),
        word_scores.names[:count] + 0.5 * word_scores.names[count : 2 * count],
        word_scores.words,
        types.repeat(count, 0),
        features.group_values.T,
        flags[2 * count :],
        word_scores.names[2 * count :],
        types.repeat(len(first), 0),
        (weight / np.add.reduce(weight)).astype(np.float32)[:, None],
        np.array([2 * features.path, 2 * heading + 1]).T,
        neighbours.T,
        np.array([neighbours[0, first], first, np.minimum(groups.stop, last)]).T,
        np.array([first, groups.stop]),
        np.array([groups.parent, first * 0]).T,
        groups.of_block,
        groups.tour,
        groups.block_step + 1,
    )


class Layers:
    """The network's operations, on trained weights and in numpy."""

    join = staticmethod(np.concatenate)
    take = staticmethod(np.ndarray.take)

    def __init__(self, weights: dict[str, Any]) -> None:
        self.weights = weights

    def linear(self, name: str, width: int, parts: Sequence[Tensor]) -> Tensor:
        """No layer has a bias: the chances of the page's type, which add up to 1, serve as one."""
        if len(parts[0]) > _MOST_ROWS:
            slices = (slice(at, at + _MOST_ROWS) for at in range(0, len(parts[0]), _MOST_ROWS))
            return self.join(
                [self.linear(name, width, [p[rows] for p in parts]) for rows in slices]
            )
        return np.dot(self.join(parts, 1) if len(parts) > 1 else parts[0], self.weights[name])

    def hidden(self, name: str, width: int, parts: Sequence[Tensor]) -> Tensor:
        result = self.linear(name, width, parts)
        return np.maximum(result, 0, out=result)

    def chance(self, logits: Tensor) -> Tensor:
        return 0.5 + 0.5 * np.tanh(logits)

    def running(self, values: Tensor) -> Tensor:
        """Row n is the sum of the rows before n."""
        totals = np.zeros((len(values) + 1, values.shape[1]), np.float32)
        np.add.accumulate(values, out=totals[1:])
        return totals

    def pooled(self, values: Tensor, keys: Tensor) -> Tensor:
        """For each of a row's keys, the sum of one column over the rows with that key."""
        return np.bincount(keys.ravel(), values.repeat(2)).astype(np.float32)[keys]


def run(layers: Layers, page: Inputs) -> list[Tensor]:
    """Each round's score for each block: half of its log odds."""
    take, join, weight = layers.take, layers.join, page.weight
    blocks = layers.hidden("block", WIDTH, page[:8])
    groups = layers.hidden("group", WIDTH, page[8:12])

    def gathered(values: Tensor, rows: Tensor) -> Tensor:
        return take(values, rows, 0).reshape(len(rows), -1)

    before, after = take(layers.running(weight), page.span, 0)
    group_weight, peer_weight = abs(after - before) + 1e-5, layers.pooled(weight, page.peers)
    root = page.above[:, 1]
    block_root = take(root, page.of_block, 0)
    logits = [layers.linear("score", 1, [blocks])]
    for number in range(ROUNDS):
        # Up: each group hears of its blocks, the blocks at its borders and the groups above it.
        message = layers.hidden(f"up{number}", MESSAGE - 1, [blocks])
        sent = join([layers.chance(logits[-1]), message], 1)
        weighed = sent * weight
        totals = layers.running(weighed)
        before, after = take(totals, page.span, 0)
        held, page_start = after - before, take(before[:, :1], root, 0)
        page_mass = take(held[:, :1], root, 0) + 1e-3
        own = join([held[:, :1] / page_mass, held / group_weight], 1)
        heard = [
            groups,
            own,
            (before[:, :1] - page_start) / page_mass,
            gathered(sent, page.borders),
            gathered(join([own[:, : MESSAGE // 2], groups[:, :MESSAGE]], 1), page.above),
        ]
        groups = groups + layers.hidden(f"group{number}", WIDTH, heard)

        # Down: each block hears of all the groups around it, its neighbours and its peers.
        told = layers.linear(f"down{number}", MESSAGE, [groups])
        around = take(
            layers.running(take(join([told, -told], 0), page.tour, 0)), page.block_step, 0
        )
        block_mass = take(page_mass, block_root, 0)
        peer_mass = layers.pooled(weighed[:, :1], page.peers)
        heard = [
            blocks,
            around,
            (totals[:-1, :1] - take(page_start, block_root, 0)) / block_mass,
            peer_mass / peer_weight,
            peer_mass / block_mass,
            gathered(sent, page.neighbours),
            take(join([own[:, :2], groups[:, MESSAGE:]], 1), page.of_block, 0),
        ]
        blocks = blocks + layers.hidden(f"block{number}", WIDTH, heard)
        logits.append(layers.linear(f"score{number}", 1, [blocks, around]))
    return logits
