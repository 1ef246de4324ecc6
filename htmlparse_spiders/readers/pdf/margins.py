"""Running heads, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from htmlparse_spiders.readers.pdf.lines import Line, Sheet, overlap

_NUMBER = re.compile(r"\d{1,5}|\b(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})\b")
_PAGE_NUMBER = re.compile(
    r"[-–—(\[ ]*(?:(?i:page|seite|p[áa]g\w*\.?|p\.) )?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:/|of|von|de|sur) ?\d{1,4})?[-–—)\] ]*"
)
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_ROWS_AT_AN_EDGE = 3
_EDGE, _WIDE_MARGIN, _MARGIN, _UNPRINTED = 0.2, 0.11, 0.085, 0.033
"""As shares of the page's height."""
_SMALL_TYPE = 10
_NEAR_PAGES = 2
_LONGEST = 250
_LEAST_NUMBERED_LINES = 12


@dataclass(slots=True, eq=False)
class _Row:
    lines: list[Line]
    depth: float
    """How far it is from its edge, as a share of the page's height."""
    place: int
    """The same in points, and below zero from the bottom."""
    gap: float
    """From the next row inwards, in lines of its own size."""
    size: float
    cells: list[str]
    is_in_table: bool
    is_running: bool = False

    @property
    def is_numbered(self) -> bool:
        return any(map(_PAGE_NUMBER.fullmatch, self.cells))


def drop_margins(sheets: list[Sheet], body_size: float) -> None:
    edges = [edge for sheet in sheets if sheet.lines for edge in _edges(sheet)]
    pages = len(edges) // 2
    _find_repeats([row for edge in edges for row in _set_apart(edge)], body_size, pages)
    # Where most pages have a running head, so do the few whose head says something else.
    taken = Counter(place for edge in edges for place in {row.place for row in edge})
    running = Counter(row.place for edge in edges for row in edge if row.is_running)
    dropped: set[Line] = set()
    for number, edge in enumerate(edges):
        # The first page has a head and a foot of its own, with nothing to compare them to.
        is_alone = number < 2 or pages < 3
        for row in (rows := _set_apart(edge)):
            is_usual = running[row.place] > max(2, taken[row.place] / 2) and row.gap > 1.5
            is_likely = is_usual or (is_alone and _looks_marginal(row, rows, body_size))
            if row.is_running or (is_likely and not row.is_in_table):
                dropped.update(row.lines)
            elif row.gap > 1.5:
                break
    is_all_there_is = len(dropped) == sum(len(sheet.lines) for sheet in sheets)
    if not is_all_there_is or all(sheet.has_picture for sheet in sheets):
        for sheet in sheets:
            sheet.lines = [line for line in sheet.lines if line not in dropped]


def drop_line_numbers(sheet: Sheet) -> None:
    """Those that count a manuscript's or a bill's lines. A table's rows do not run on."""
    numbered = [
        line for line in sheet.lines if line.text[0] < ":" and line.words[0].text.isdecimal()
    ]
    if len(numbered) < _LEAST_NUMBERED_LINES:
        return
    edge = min(line.words[0].right for line in numbered) + numbered[0].style.size
    numbered = sorted(
        (line for line in numbered if line.words[0].right < edge), key=lambda line: line.y
    )
    own, numbers = set(numbered), [int(line.words[0].text[:6]) for line in numbered]
    starts = [line.words[line in own :][:1] for line in sheet.lines]
    words = [word for start in starts for word in start]
    steps = sum(after == one + 1 for one, after in pairwise(numbers))
    is_beside_prose = sum(word.text[0].islower() for word in words) > len(words) / 4 and all(
        word.left > edge - word.style.size and not word.style.is_mono for word in words
    )
    if steps >= max(_LEAST_NUMBERED_LINES, 0.8 * len(numbers)) and is_beside_prose:
        rests = [
            replace(line, words=line.words[1:]) if line in own else line
            for line in sheet.lines
            if line not in own or len(line.words) > 1
        ]
        if sum(len(line.cells()) > 1 for line in rests) < len(rests) / 4:
            sheet.lines = rests


def _edges(sheet: Sheet) -> Iterator[list[_Row]]:
    """The outer rows at the top, and then at the bottom."""
    lines = sorted(sheet.lines, key=lambda line: line.y)
    for ordered, edge in ((lines, 0.0), (lines[::-1], sheet.height)):
        rows: list[_Row] = []
        start = 0
        while start < len(ordered) and len(rows) < _ROWS_AT_AN_EDGE:
            first, stop = ordered[start], start + 1
            while stop < len(ordered) and abs(ordered[stop].y - first.y) < 0.5 * first.style.size:
                stop += 1
            own = sorted(ordered[start:stop], key=lambda line: line.left)
            size = max(line.style.size for line in own)
            gap = abs(ordered[stop].y - first.y) / size if stop < len(ordered) else 99
            parts = [cell for line in own for cell in line.cells()]
            cells = [cell.text for cell in parts]
            is_in_table = gap < 3.5 and _line_up(parts, ordered[stop : stop + len(parts)])
            depth = abs(first.y - edge) / (sheet.height or 1)
            row = _Row(own, depth, round((first.y - edge) / 2), gap, size, cells, is_in_table)
            is_last_number = edge and not rows and len(cells) == 1 and row.is_numbered
            if (depth > _EDGE and not is_last_number) or sum(map(len, cells)) > _LONGEST:
                break
            rows.append(row)
            start = stop
        yield rows


def _line_up(cells: list[Line], inner: list[Line]) -> bool:
    """Whether they are a row like the next, and no head over columns of prose."""
    others = [cell for line in inner for cell in line.cells()] if len(cells) > 1 else []
    return any(len(other.words) < 4 for other in others) and sum(
        any(overlap(cell.left, cell.right, other.left, other.right) > 0 for other in others)
        for cell in cells
    ) > max(1, len(cells) / 2)


def _set_apart(edge: list[_Row]) -> list[_Row]:
    """The rows that white space parts from the text. A number needs little."""
    gaps = (at for at, row in enumerate(edge, 1) if row.gap > 1.5 or (at == 1 and row.is_numbered))
    return edge[: max(gaps, default=0)]


def _find_repeats(rows: list[_Row], body_size: float, pages: int) -> None:
    """Those that say the same as on a page nearby, or count along with the pages."""
    alike: dict[Hashable, list[_Row]] = defaultdict(list)
    for row in rows:
        text, page = " ".join(row.cells), row.lines[0].page
        is_prose = len(row.cells) == 1 and (text.endswith(".") or len(text) > 70)
        if is_prose and row.depth > _MARGIN and row.size >= body_size:
            continue  # an author may repeat a sentence
        keys: set[Hashable] = {text}
        for found in _NUMBER.finditer(text):
            offset = _value(found[0]) - page
            keys.add((offset, text[: found.start()], text[found.end() :]))
        for cell in filter(_PAGE_NUMBER.fullmatch, row.cells if len(row.cells) < 4 else ()):
            keys.update(_value(number) - page for number in _NUMBER.findall(cell)[:1])
        for key in keys:
            alike[key, row.place].append(row)
            alike[key, row.place + 1].append(row)
    for same in alike.values():
        is_everywhere = len(same) > max(1, 0.4 * pages)
        for one, other in pairwise(same):
            is_near = 0 < other.lines[0].page - one.lines[0].page <= _NEAR_PAGES
            if is_near and (is_everywhere or len(same) > 2 or one.depth < _MARGIN or one.gap > 2.5):
                # Large type is a slide's or a chapter's title.
                for row in (other,) if one.is_in_table and not is_everywhere else (one, other):
                    row.is_running |= row.size < 1.25 * body_size or row.cells[0].isdecimal()


def _looks_marginal(row: _Row, edge: list[_Row], body_size: float) -> bool:
    """The less it stands apart, the further out it must be, or the less like the text."""
    text, has_cells = " ".join(row.cells), len(row.cells) > 1
    if row.is_numbered and not has_cells:
        return row.gap > 1.3
    is_sentence, is_small = text.endswith((".", "!", "?")), row.size < 0.95 * body_size
    is_footnote = row.place < 0 and is_sentence and (text[0].isdigit() or text[0] in "*∗†")
    if is_footnote or row.size > max(1.15 * body_size, _SMALL_TYPE):
        return False
    if has_cells:
        return row.depth < _WIDE_MARGIN and row.gap > (1.3 if row.is_numbered else 1.9)
    if is_small:
        gap = max(each.gap for each in edge) if row.depth < _UNPRINTED else row.gap
        return row.depth < _MARGIN and gap > 2
    is_like_text = is_sentence or len(text) > 60 or row.lines[0].style.is_bold
    return row.depth < _MARGIN and row.gap > 3.5 and not is_like_text


def _value(number: str) -> int:
    if number.isdecimal():
        return int(number)
    values = [_ROMAN[letter] for letter in number]
    return sum(
        -one if one < after else one for one, after in zip(values, [*values[1:], 0], strict=False)
    )
