"""Tables that are built of `<div>`s, and laid out by a style sheet."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.writing.frames import HOLD_PARTS_ONLY, Frame

_TAG_OF_ROLE = {"cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
_WIDEST = 100


class Cell(NamedTuple):
    row: int
    column: int
    tag: str


class Grids:
    """Gives frames to the nodes of such tables, as they are met in the page's order."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._searched = 0
        """The first node after the last one that was looked into."""
        self._cells: dict[int, Cell] = {}
        self._row = Frame()
        self._last = Cell(-1, 0, "")

    def frame(self, node: int, outer: Frame) -> Frame:
        """The frame of a `<div>` that is a table or a cell; else `outer`."""
        outline = self._outline
        if node >= self._searched:
            role = outline.elements[node].attr("role")
            is_named = "table" in outline.classes[node] and _opens_with_header(outline, node)
            if is_named or role in ("table", "grid"):
                if outer.tag in HOLD_PARTS_ONLY:
                    return outer
                self._searched = outline.inside(node).stop
                self._cells, self._last = _cells(outline, node), Cell(-1, 0, "")
                return Frame(outer, "table", "<table>", node) if self._cells else outer
        elif (cell := self._cells.get(node)) and outer.tag == "table":
            # An empty cell holds no block, so nothing else would write it.
            skipped = cell.column - self._last.column - 1
            if cell.row != self._last.row:
                self._row, skipped = Frame(outer, "tr", "<tr>", node), cell.column
            self._last = cell
            start = f"<{cell.tag}></{cell.tag}>" * min(skipped, _WIDEST) + f"<{cell.tag}>"
            return Frame(self._row, cell.tag, start, node)
        return outer


def _opens_with_header(outline: Outline, node: int) -> bool:
    return "header" in "".join(outline.classes[node + 1 : node + 2])


def _cells(outline: Outline, grid: int) -> dict[int, Cell]:
    """The cells by their nodes; none unless there are two rows and two columns."""
    cells = dict(_by_roles(outline, grid)) or dict(_by_header(outline, grid))
    is_table = any(cell.row and cell.column for cell in cells.values())
    return cells if is_table and all(outline.tags[node] == "div" for node in cells) else {}


def _by_roles(outline: Outline, grid: int) -> Iterator[tuple[int, Cell]]:
    row, column, next_cell = -1, 0, 0
    for node in outline.inside(grid):
        role = outline.elements[node].attr("role") if node >= next_cell else None
        if role == "row":
            row, column = row + 1, 0
        elif role in _TAG_OF_ROLE and row >= 0:
            yield node, Cell(row, column, _TAG_OF_ROLE[role])
            column, next_cell = column + 1, outline.inside(node).stop


def _by_header(outline: Outline, grid: int) -> Iterator[tuple[int, Cell]]:
    """Cells with no rows around them, of which the first are named as the header."""
    nodes = [node for node in outline.inside(grid) if outline.parents[node] == grid]
    width = len(list(takewhile(lambda node: "header" in outline.classes[node], nodes)))
    if width > 1 and len(outline.elements[grid].select(":scope > *")) % width == 0:
        for number, node in enumerate(nodes):
            yield node, Cell(*divmod(number, width), "th" if number < width else "td")
