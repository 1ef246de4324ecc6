"""The body model: a small network that passes messages between blocks and their groups.

Training runs this same code on torch tensors, through its own `Layers`.
"""

from typing import Any, NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.layout_features import PROSE_SHARE_COLUMN
from htmlparse_spiders.extraction.body.words import Array

WIDTH = 48
MESSAGE = 16
ROUNDS = 2

Tensor = Any
"""A numpy array, or in training a torch tensor."""


class Inputs(NamedTuple):
    """One page, or in training several laid end to end. See `Features` and `Groups`."""

    block_values: Tensor
    block_tags: Tensor
    inner_tags: Tensor
    block_names: Tensor
    block_words: Tensor
    group_values: Tensor
    group_tags: Tensor
    group_names: Tensor
    weight: Tensor
    """Each block's part in an average; a page's weights add up to 1."""
    path: Tensor
    first: Tensor
    stop: Tensor
    parent: Tensor
    of_block: Tensor
    tour: Tensor
    block_step: Tensor
    previous: Tensor
    following: Tensor
    heading: Tensor
    """For each block, the last heading before it."""
    root: Tensor
    """For each group, the group that is its whole page."""
    page_type: Tensor
    """For each group, the chance of each page type."""


def inputs_of(features: Features, leanings: tuple[Array, Array], page_type: Array) -> Inputs:
    groups, count = features.groups, len(features.size)
    weight, order = features.size**0.75, np.arange(count)
    concepts = np.unpackbits(features.names.unit_concepts[:, None].view(np.uint8), 1)
    names = np.concatenate([concepts, leanings[0]], 1, dtype=np.float32)
    # A name on most of the page says little: "has-sidebar" does not make a sidebar.
    narrowness = 1.05 - features.group_values[:, PROSE_SHARE_COLUMN, None]
    around = groups.inherited(names[2 * count :] * narrowness).clip(-1.5, 1.5)
    own = names[:count] + 0.5 * names[count : 2 * count]
    return Inputs(
        features.block_values,
        features.unit_tags[:count],
        features.unit_tags[count : 2 * count],
        np.concatenate([own, around.take(groups.of_block, 0)], 1),
        leanings[1],
        features.group_values,
        features.unit_tags[2 * count :],
        names[2 * count :],
        (weight / weight.sum())[:, None],
        features.path,
        groups.first,
        groups.stop,
        groups.parent,
        groups.of_block,
        groups.tour,
        groups.block_step,
        np.maximum(order - 1, 0),
        np.minimum(order + 1, count - 1),
        np.maximum.accumulate(order * features.has_tag("h1", "h2", "h3", "h4")),
        np.zeros(len(groups.first), np.intp),
        np.tile(page_type.astype(np.float32), (len(groups.first), 1)),
    )


class Layers:
    """The network's operations, on trained weights and in numpy."""

    tanh: Any = np.tanh

    def __init__(self, weights: dict[str, Array]) -> None:
        self.weights = weights

    def join(self, parts: list[Tensor], axis: int = 1) -> Tensor:
        return np.concatenate(parts, axis)

    def take(self, values: Tensor, rows: Tensor) -> Tensor:
        return values.take(rows, 0)

    def linear(self, name: str, width: int, parts: list[Tensor]) -> Tensor:
        result = self.join(parts) @ self.weights[name]
        result += self.weights[f"{name}_bias"]
        return result

    def hidden(self, name: str, width: int, parts: list[Tensor]) -> Tensor:
        result = self.linear(name, width, parts)
        return np.maximum(result, 0, out=result)

    def running(self, values: Tensor) -> Tensor:
        """Row n is the sum of the rows before n."""
        totals = np.zeros((len(values) + 1, values.shape[1]), np.float32)
        np.add.accumulate(values, out=totals[1:])
        return totals

    def pooled(self, values: Tensor, keys: Tensor) -> Tensor:
        """For each row of one column, the sum over the rows with its key."""
        return np.bincount(keys, values[:, 0]).astype(np.float32)[keys, None]


def run(layers: Layers, page: Inputs) -> list[Tensor]:
    """Each round's logit for each block."""
    take, weight = layers.take, page.weight
    own = [page.block_values, page.block_tags, page.inner_tags, page.block_names, page.block_words]
    blocks = layers.hidden("block", WIDTH, [*own, take(page.page_type, page.of_block)])
    own = [page.group_values, page.group_tags, page.group_names, page.page_type]
    groups = layers.hidden("group", WIDTH, own)

    def group_sums(totals: Tensor) -> Tensor:
        return take(totals, page.stop) - take(totals, page.first)

    group_weight = abs(group_sums(layers.running(weight))) + 1e-5
    path_weight = layers.pooled(weight, page.path)
    section_weight = layers.pooled(weight, page.heading)
    logits = [layers.linear("score", 1, [blocks])]
    for number in range(ROUNDS):
        belief = 0.5 + 0.5 * layers.tanh(0.5 * logits[-1])
        mass = belief * weight
        sent = layers.hidden(f"up{number}", MESSAGE, [blocks])
        totals = layers.running(layers.join([mass, sent * weight]))
        held = group_sums(totals)
        means = held / group_weight
        page_mass = take(held[:, :1], page.root) + 1e-3
        before = take(totals[:, :1], page.first)
        before = (before - take(before, page.root)) / page_mass
        share = held[:, :1] / page_mass
        heard = [
            means,
            share,
            before,
            take(share, page.parent),
            take(layers.join([means, groups[:, :MESSAGE]]), page.root),
            take(sent, page.first),
            take(sent, take(page.previous, page.first)),
            take(groups[:, :MESSAGE], page.parent),
            take(means[:, :1], page.parent),
            take(belief, take(page.previous, page.first)),
            take(belief, take(page.following, page.stop - 1)),
        ]
        groups = groups + layers.hidden(f"group{number}", WIDTH, [groups, *heard])

        told = layers.linear(f"down{number}", MESSAGE, [groups]) * 0.3
        inherited = take(
            layers.running(take(layers.join([told, -told], 0), page.tour)), page.block_step + 1
        )
        root = take(page.root, page.of_block)
        block_mass = take(page_mass, root)
        path_mass, section_mass = layers.pooled(mass, page.path), layers.pooled(mass, page.heading)
        heard = [
            belief,
            (totals[:-1, :1] - take(totals[:, :1], take(page.first, root))) / block_mass,
            path_mass / path_weight,
            path_mass / block_mass,
            take(belief, page.previous),
            take(belief, page.following),
            take(sent, page.previous),
            take(sent, page.following),
            take(sent, page.heading),
            section_mass / section_weight,
            take(layers.join([means[:, :1], share]), page.of_block),
            inherited,
            take(groups[:, MESSAGE:], page.of_block),
        ]
        blocks = blocks + layers.hidden(f"block{number}", WIDTH, [blocks, *heard])
        logits.append(layers.linear(f"score{number}", 1, [blocks, inherited]))
    return logits
