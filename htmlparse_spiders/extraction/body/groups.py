"""The page's tree, reduced to the ways in which it groups blocks.

A group is a run of two or more blocks that some element holds exactly. Wrappers around the same
run are one group, so the model sees the same page however deeply a site nests its markup.
"""

from dataclasses import dataclass

import numpy as np

from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.body.words import Array


@dataclass(slots=True)
class Groups:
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

    def holding(self, block: int) -> Array:
        """Which groups have the block in them."""
        found: Array = (self.first <= block) & (self.stop > block)
        return found

    def running(self, rows: list[Array]) -> Array:
        """For each row of a number for each block: the sum before each block, and after all."""
        totals = np.zeros((len(rows), len(self.of_block) + 1))
        np.add.accumulate(rows, 1, out=totals[:, 1:])
        return totals

    def spanned(self, running: Array) -> Array:
        sums: Array = running.take(self.stop, 1) - running.take(self.first, 1)
        return sums

    def sums(self, *rows: Array) -> Array:
        """For each row and group, the sum over the group's blocks."""
        return self.spanned(self.running(list(rows)))

    def inherited(self, values: Array) -> Array:
        """For each group, the sum of `values` over it and the groups around it."""
        steps = np.concatenate([values, -values]).take(self.tour, 0)
        sums: Array = np.add.accumulate(steps).take(self.group_step, 0)
        return sums

    def depth_in(self, is_chosen: Array) -> Array:
        """For each block, how many of the chosen groups are around it."""
        depths: Array = self.inherited(is_chosen.astype(np.intp))[self.of_block]
        return depths


def groups_of(outline: Outline) -> Groups:
    blocks, count, nodes = outline.blocks, len(outline.blocks), len(outline.starts)
    block_starts = np.fromiter([block.start for block in blocks], np.intp, count)
    block_stops = np.fromiter([block.stop for block in blocks], np.intp, count)
    starts = np.fromiter(outline.starts, np.intp, nodes)
    stops = np.fromiter(outline.stops, np.intp, nodes)
    first, stop = block_starts.searchsorted(starts), block_stops.searchsorted(stops, "right")
    held = stop - first

    holds_many = held > 1
    holds_many[0] = True
    wrappers = holds_many.nonzero()[0]
    spans = (first * (count + 1) + stop)[wrappers]
    is_new = spans != np.concatenate([[-1], spans[:-1]])
    node = wrappers[is_new]

    # A node that holds no whole block lies in the first one that has not ended before it, if any.
    around = block_stops.searchsorted(starts, "right")
    is_inside = (around < count) & (block_starts.take(around, mode="clip") <= starts)
    unit = np.where(held == 1, first, np.where(is_inside, around + count, -1))
    unit[wrappers] = is_new.cumsum() + (2 * count - 1)
    parent = unit[[*map(outline.parents.__getitem__, node.tolist())]] - 2 * count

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
