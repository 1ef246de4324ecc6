"""The page's tree, reduced to the ways in which it groups blocks.

A group is a run of two or more blocks that some element holds exactly. Wrappers around the same
run are one group, so the model sees the same page however deeply a site nests its markup.
"""

from typing import NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.body.words import Array


class Groups(NamedTuple):
    """In document order. Group 0 is the whole page."""

    first: Array
    stop: Array
    """Each group's range of blocks."""
    parent: Array
    node: Array
    """Each group's outermost node."""
    of_block: Array
    """Each block's innermost group."""
    tour: Array
    """The groups' openings (0 to n) and closings (n to 2n) in the order in which they occur."""
    block_step: Array
    group_step: Array
    """The last step of the tour that comes before each block, and each group's opening step."""
    unit_of_node: Array
    """What each node describes: block b from outside (b) or inside (blocks + b), group g
    (2 * blocks + g), or nothing (-1)."""
    block_starts: Array
    """Each block's first piece."""

    def blocks_in(self, outline: Outline, node: int) -> slice:
        """The blocks that start inside a node."""
        return slice(*self.block_starts.searchsorted((outline.starts[node], outline.stops[node])))

    def sums(self, values: Array) -> Array:
        """For each group, the sum of `values` over its blocks."""
        totals = np.zeros((len(values) + 1, *values.shape[1:]))
        values.cumsum(0, out=totals[1:])
        result: Array = totals[self.stop] - totals[self.first]
        return result

    def inherited(self, values: Array) -> Array:
        """For each group, the sum of `values` over it and the groups around it."""
        result: Array = np.concatenate([values, -values])[self.tour].cumsum(0)[self.group_step]
        return result


def groups_of(outline: Outline) -> Groups:
    count = len(outline.blocks)
    block_starts = np.array([block.start for block in outline.blocks])
    block_stops = np.array([block.stop for block in outline.blocks])
    nodes = len(outline.starts)
    starts, stops = (
        np.fromiter(outline.starts, np.intp, nodes),
        np.fromiter(outline.stops, np.intp, nodes),
    )
    # For each piece: how many blocks start before it, and how many have ended by it.
    started = np.bincount(block_starts + 1, minlength=len(outline.pieces) + 2).cumsum()
    finished = np.bincount(block_stops, minlength=len(outline.pieces) + 1).cumsum()
    first, stop = started[starts], finished[stops]
    held = stop - first

    holds_many = held > 1
    holds_many[0] = True
    wrappers = holds_many.nonzero()[0]
    spans = first[wrappers] * (count + 1) + stop[wrappers]
    is_new = np.concatenate([[True], spans[1:] != spans[:-1]])
    node = wrappers[is_new]
    group_of_node = np.zeros(len(starts), np.intp)
    group_of_node[wrappers] = is_new.cumsum() - 1
    parent = group_of_node[[outline.parents[number] for number in node.tolist()]]

    around = started[starts + 1] - 1
    is_inside = (around >= 0) & (stops <= block_stops[around]) & (starts < block_stops[around])
    unit = np.where(held == 1, first, np.where(is_inside, count + around, -1))
    unit[wrappers] = 2 * count + group_of_node[wrappers]

    first, stop, size = first[node], stop[node], len(node)
    # At one block, closings come first, the innermost first; then openings, the outermost first.
    order = np.arange(size)
    moments = np.concatenate([first * 2 * size + size + order, stop * 2 * size + order[::-1]])
    tour = moments.argsort()
    block_step = moments[tour].searchsorted(np.arange(1, count + 1) * 2 * size) - 1
    of_block = np.concatenate([order, parent])[tour[block_step]]
    return Groups(
        first,
        stop,
        parent,
        node,
        of_block,
        tour,
        block_step,
        (tour < size).nonzero()[0],
        unit,
        block_starts,
    )
