"""Simple tables: rows whose cells line up."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from htmlparse_spiders.readers.pdf.lines import Line, overlap

_TALLEST_FIRST_CELL = 6
_MOST_COLUMNS = 40


@dataclass(slots=True)
class _Cell:
    lines: list[Line]
    left: float
    right: float

    def add(self, line: Line) -> None:
        self.lines.append(line)
        self.left, self.right = min(self.left, line.left), max(self.right, line.right)


@dataclass(slots=True)
class Table:
    rows: list[list[list[Line]]]
    """The lines of each cell of each row."""
    page: int
    keeps_breaks: bool = False


def with_tables(lines: list[Line]) -> Iterator[Line | Table]:
    """A page's lines, with each table in place of its own."""
    parts = [[line] if line.heading or line.has_leaders else line.cells() for line in lines]
    may_start = [False] * len(lines)
    for at, line in enumerate(lines):
        if len(parts[at]) > 1 or (at and line.y <= lines[at - 1].y):
            start = max(at - _TALLEST_FIRST_CELL, 0)
            may_start[start : at + 1] = [True] * (at + 1 - start)
    at = 0
    while at < len(lines):
        rows, stop = _rows(parts, at) if may_start[at] else ([], at)
        if len(rows) > 1 and not all(line.style.is_mono for line in lines[at:stop]):
            yield from _table(rows) or lines[at:stop]
        else:
            yield from lines[at : (stop := max(stop, at + 1))]
        at = stop


def _rows(parts: list[list[Line]], at: int) -> tuple[list[list[_Cell]], int]:
    rows: list[list[_Cell]] = []
    while at < len(parts):
        cells, stop = _row(parts, at)
        if len(cells) < 2 and len(rows) > 1 and at + 1 < len(parts):
            # A label for the rows below, or a row with one cell filled.
            line, first = parts[at][0], rows[-1][0]
            fits = line.right < rows[-1][1].left and line.left > first.left - 2 * line.style.size
            if not (fits and not line.heading and len(_row(parts, at + 1)[0]) > 1):
                break
            cells, stop = [_Cell([line], line.left, line.right)], at + 1
        elif len(cells) < 2:
            break
        if rows:
            top = min((cell.lines[0] for cell in cells), key=lambda line: line.y)
            if not 0 < top.y - max(cell.lines[-1].y for cell in rows[-1]) < 3.5 * top.style.size:
                break
        rows.append(cells)
        at = stop
    return rows, at


def _row(parts: list[list[Line]], start: int) -> tuple[list[_Cell], int]:
    """A file draws a row cell by cell, or line by line."""
    cells = [_Cell([part], part.left, part.right) for part in parts[start]]
    top = bottom = parts[start][0].y
    at = start + 1
    while at < len(parts) and not (parts[at][0].heading or parts[start][0].heading):
        line, last = parts[at][0], cells[-1]
        size = line.style.size
        if len(cells) == 1 and line.left < last.right:
            is_below = 0 < line.y - bottom < 1.4 * size and len(parts[at]) == 1
            if not is_below or at - start >= _TALLEST_FIRST_CELL:
                break
        elif line.left < cells[0].right:
            # Only a cell that is set tighter than the rows can go on in the first column.
            after = parts[at + 1][0].y if at + 1 < len(parts) else line.y
            is_tight = 0 < 1.15 * (line.y - bottom) < min(after - line.y, 1.5 * size)
            if not (is_tight and len(parts[at]) < len(cells) and line.right < last.left):
                break
        elif (
            not top - 5 * size < line.y < bottom + (size if line.left > last.right else 1.7 * size)
        ):
            break
        for part in parts[at]:
            if part.left > cells[-1].right:
                cells.append(_Cell([part], part.left, part.right))
            else:
                max(cells, key=lambda cell: _shared(cell, part)).add(part)
        bottom, at = max(bottom, line.y), at + 1
    return cells, at


def _table(rows: list[list[_Cell]]) -> list[Line | Table]:
    """Nothing, if the cells do not line up."""
    count = max(map(len, rows))
    full = [row for row in rows if len(row) == count]
    columns = [
        _Cell([], min(cell.left for cell in cells), max(cell.right for cell in cells))
        for cells in zip(*full, strict=True)
    ]
    if count > _MOST_COLUMNS or any(one.right > after.right for one, after in pairwise(columns)):
        return []
    grid: list[list[list[Line]]] = [[[] for _ in columns] for _ in rows]
    for cells, row in zip(grid, rows, strict=True):
        place = 0
        for number, cell in enumerate(row):
            choices = range(place, count) if len(row) < count else [number]
            place = max(choices, key=lambda at: _shared(columns[at], cell))
            cells[place] += cell.lines
    by_column = [[line for cell in cells for line in cell] for cells in zip(*grid, strict=True)]
    if all(map(_is_prose, by_column)):  # columns of text, drawn across the page
        return [line for lines in by_column for line in lines]
    return [Table(grid, rows[0][0].lines[0].page)]


def _is_prose(lines: list[Line]) -> bool:
    """Whether most of a column's lines go on from the one above."""
    flowing = sum(len(line.words) > 3 and line.text[0].islower() for line in lines)
    return flowing > max(2, len(lines) / 2)


def _shared(cell: _Cell, other: _Cell | Line) -> float:
    return overlap(cell.left, cell.right, other.left, other.right)
