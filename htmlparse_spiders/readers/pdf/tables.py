"""Simple tables: rows whose cells line up."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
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
    columns: list[_Cell]
    keeps_breaks: bool = False

    def goes_on_with(self, rows: list[list[_Cell]]) -> bool:
        """Add rows from the next page if they have its columns, without a repeated head."""
        full = max(rows, key=len)
        if len(full) != len(self.columns) or min(map(_shared, self.columns, full)) <= 0:
            return False
        grid = [_placed(row, self.columns) for row in rows]
        first, head = (
            [line.text for cell in row for line in cell] for row in (grid[0], self.rows[0])
        )
        self.rows += grid[first == head :]
        return True


def with_tables(lines: list[Line], before: Table | None) -> Iterator[Line | Table]:
    """A page's lines, with each table in place of its own. It may go on with one `before` it."""
    parts = [[line] if line.heading or line.has_leaders else line.cells() for line in lines]
    may_start = [False] * len(lines)
    for at, line in enumerate(lines):
        if len(parts[at]) > 1 or (at and line.y <= lines[at - 1].y):
            start = max(at - _TALLEST_FIRST_CELL, 0)
            may_start[start : at + 1] = [True] * (at + 1 - start)
    at = 0
    while at < len(lines):
        rows, stop = _rows(parts, at) if may_start[at] else ([], at)
        if not at and rows and before and before.goes_on_with(rows):
            at = stop
        elif len(rows) > 1 and not all(line.style.is_mono for line in lines[at:stop]):
            yield from _table(rows) or lines[at:stop]
            at = stop
        else:
            yield from lines[at : (at := max(stop, at + 1))]


def _rows(parts: list[list[Line]], at: int) -> tuple[list[list[_Cell]], int]:
    rows: list[list[_Cell]] = []
    while at < len(parts):
        cells, stop = _row(parts, at)
        if len(cells) < 2:
            if not (rows and stop < len(parts) and _is_in_first_column(cells[0], rows[-1])):
                break
            below, end = _row(parts, stop)
            if len(below) < 2:
                break
            # Set close to the row below, it is the start of that row's first cell. Else a label.
            own = cells[0].lines
            if below[0].lines[0].y - own[-1].y < own[0].y - _bottom(rows[-1]) - 1:
                below[0].lines[:0], cells, stop = own, below, end
            elif len(own) > 1 or len(rows) < 2:
                break
        if rows:
            top = min((cell.lines[0] for cell in cells), key=lambda line: line.y)
            if not 0 < top.y - _bottom(rows[-1]) < 3.5 * top.style.size:
                break
        rows.append(cells)
        at = stop
    return rows, at


def _is_in_first_column(cell: _Cell, row: list[_Cell]) -> bool:
    line = cell.lines[0]
    is_within = (
        len(row) > 1 and row[0].left - 2 * line.style.size < cell.left < cell.right < row[1].left
    )
    return is_within and not line.heading


def _bottom(row: list[_Cell]) -> float:
    return max(cell.lines[-1].y for cell in row)


def _row(parts: list[list[Line]], start: int) -> tuple[list[_Cell], int]:
    """A file draws a row cell by cell, or line by line."""
    cells = [_Cell([part], part.left, part.right) for part in parts[start]]
    top = bottom = parts[start][0].y
    at = start + 1
    while at < len(parts) and not (parts[at][0].heading or parts[start][0].heading):
        line, last = parts[at][0], cells[-1]
        size = line.style.size
        if len(cells) == 1 and line.left < last.right:
            is_below = 0 < line.y - bottom < 1.7 * size and len(parts[at]) == 1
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
    grid = [_placed(row, columns) for row in rows]
    by_column = [[line for cell in cells for line in cell] for cells in zip(*grid, strict=True)]
    if all(map(_is_prose, by_column)):  # columns of text, drawn across the page
        return [line for lines in by_column for line in lines]
    return [Table(grid, rows[0][0].lines[0].page, columns)]


def _placed(row: list[_Cell], columns: list[_Cell]) -> list[list[Line]]:
    if len(row) == len(columns):
        return [cell.lines for cell in row]
    placed: list[list[Line]] = [[] for _ in columns]
    for cell in (part for each in row for part in _parted(each, columns)):
        shares = [_shared(column, cell) for column in columns]
        placed[shares.index(max(shares))] += cell.lines
    return placed


def _parted(cell: _Cell, columns: list[_Cell]) -> list[_Cell]:
    """Two cells can stand as close as words do. The second then starts where its column does."""
    words, lefts = cell.lines[0].words, {round(column.left) for column in columns}
    cuts = [at for at, word in enumerate(words) if at and round(word.left) in lefts]
    if not cuts or len(cell.lines) > 1:
        return [cell]
    lines = (replace(cell.lines[0], words=words[a:b]) for a, b in pairwise([0, *cuts, len(words)]))
    return [_Cell([line], line.left, line.right) for line in lines]


def _is_prose(lines: list[Line]) -> bool:
    """Whether most of a column's lines go on from the one above."""
    flowing = sum(len(line.words) > 3 and line.text[0].islower() for line in lines)
    return flowing > max(2, len(lines) / 2)


def _shared(cell: _Cell, other: _Cell | Line) -> float:
    return overlap(cell.left, cell.right, other.left, other.right)
