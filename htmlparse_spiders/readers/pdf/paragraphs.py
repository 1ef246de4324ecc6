"""From lines to paragraphs, whole across columns and pages."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from htmlparse_spiders.readers.pdf.lines import BULLETS, CAPTION, Line, Sheet, Style, overlap
from htmlparse_spiders.readers.pdf.tables import Table, with_tables

_BLOCKS_BETWEEN = 12
"""The most footnotes, captions and tables that may interrupt a paragraph."""


@dataclass(slots=True, eq=False)
class Paragraph:
    lines: list[Line]
    is_code: bool = False
    is_open: bool = False
    """Whether its last line is full."""
    keeps_breaks: bool = False
    level: int = 0
    """If it is a heading. The title's is 1."""

    @property
    def page(self) -> int:
        return self.lines[0].page

    @property
    def style(self) -> Style:
        return self.lines[0].style

    @property
    def text(self) -> str:
        return " ".join([line.text for line in self.lines])


Block = Paragraph | Table


def blocks_of(sheets: list[Sheet], body: Style) -> list[Block]:
    flow = _Flow(body)
    usual = _pitches([sheet.lines for sheet in sheets], least=1)
    for sheet in sheets:
        flow.pitches = usual | _pitches([sheet.lines], least=8)
        flow.margins |= _margins(sheet.lines)
        last = flow.blocks[-1] if flow.blocks else None
        flow.add_page(with_tables(sheet.lines, last if isinstance(last, Table) else None))
    return flow.blocks


def _pitches(pages: list[list[Line]], least: int) -> dict[float, float]:
    """For each size, how far apart the lines of a paragraph are."""
    steps: dict[float, Counter[float]] = defaultdict(Counter)
    for lines in pages:
        for line, below in pairwise(lines):
            step, size = below.y - line.y, line.style.size
            is_wrapped = len(line.text) > 25 and line.right > below.right - 6 * size
            if is_wrapped and size < step < 2.6 * size and line.text[-1] not in ".:!?。":
                steps[size][round(step * 2) / 2] += 1
    return {size: own.most_common(1)[0][0] for size, own in steps.items() if own.total() >= least}


def _margins(lines: list[Line]) -> dict[int, float]:
    """For each left edge, where long lines end."""
    rights = defaultdict(list)
    for line in lines:
        if len(line.text) > 30:
            rights[int(line.left)].append(line.right)
    return {left: sorted(own)[len(own) * 2 // 3] for left, own in rights.items()}


class _Flow:
    def __init__(self, body: Style) -> None:
        self.blocks: list[Block] = []
        self.pitches: dict[float, float] = {}
        self.margins: dict[int, float] = {}
        self._body = body

    def add_page(self, items: Iterable[Line | Table]) -> None:
        run: list[Line] = []
        above: Line | None = None
        for item in items:
            if run and not (isinstance(item, Line) and self._is_set_with(run[-1], item)):
                self._add_run(run, above)
                above, run = run[-1], []
            if isinstance(item, Line):
                run.append(item)
            else:
                self.blocks.append(item)
        if run:
            self._add_run(run, above)

    def _is_set_with(self, line: Line, below: Line) -> bool:
        """Whether nothing in the type or the spacing parts two lines."""
        if line.heading or below.heading:
            return line.heading == below.heading
        size, step = line.style.size, below.y - line.y
        if line.style is below.style and below.left == line.left and size < step < 1.21 * size:
            return True
        if step <= 0 or overlap(line.left, line.right, below.left, below.right) < -4 * size:
            return False
        usual = self.pitches.get(self._body.size, 0)
        pitch = self.pitches.get(size) or max(usual, 1.25 * size)
        if size > self._body.size:  # what it has measured may be the gap between two headings
            pitch = min(pitch, size * max(usual / self._body.size, 1.3))
        is_close = step < 1.13 * pitch + 0.3
        if line.style == below.style and is_close:
            return True
        is_cut = _is_mid_sentence(line, below) and len(line.text) > 25
        if abs(size - below.style.size) > (0.22 if is_cut else 0.07) * size:
            return False
        if is_cut and not (line.style.is_mono and below.style.is_mono):
            return step < (1.13 if line.style.is_mono or below.style.is_mono else 1.5) * pitch
        if line.style.is_bold != below.style.is_bold and not line.style.is_mono:
            return is_close and not below.style.is_bold and _is_full(line, below.right, below)
        if line.style.is_mono != below.style.is_mono:
            return is_close and _is_full(line, below.right, below) and len(line.text) > 40
        return is_close

    def _add_run(self, run: list[Line], above: Line | None) -> None:
        first = run[0]
        is_code = not self._body.is_mono and all(line.style.is_mono for line in run)
        if first.heading:
            self.blocks.append(Paragraph(run, level=first.level))
        elif is_code and not first.marker:
            last = self.blocks[-1] if self.blocks else None
            if isinstance(last, Paragraph) and last.is_code and last.style.size == first.style.size:
                last.lines += run
            else:
                self.blocks.append(Paragraph(run, is_code=True))
        else:
            paragraphs = list(_paragraphs(run, self._margin(run)))
            starts_column = above is None or first.y < above.y
            if starts_column or first.text[0].islower():
                is_joined = self._join(paragraphs[0], is_at_top=starts_column)
                paragraphs = paragraphs[is_joined:]
            self.blocks += paragraphs

    def _margin(self, run: list[Line]) -> float:
        """Where the column ends, for lines that may all stop short of that."""
        last = run[-1]
        may_be_short = len(run) < 4 or not any(line.text[0].islower() for line in run)
        is_text = may_be_short and last.style.size <= self._body.size
        return self.margins.get(int(last.left), last.left) if is_text else last.left

    def _join(self, rest: Paragraph, *, is_at_top: bool) -> bool:
        """Add it to the paragraph that it goes on from, if there is one."""
        first, size = rest.lines[0], rest.style.size
        is_indented = len(rest.lines) > 1 and first.left > rest.lines[1].left + size / 2
        is_prominent = size > 1.1 * self._body.size or first.style.is_bold
        if first.marker or is_indented or first.has_leaders:
            return False
        if is_prominent and not first.text[0].islower():
            return False
        for block in self.blocks[: -_BLOCKS_BETWEEN - 1 : -1]:
            if isinstance(block, Table) or block.style.size < 0.95 * size:
                continue
            last = block.lines[-1]
            if CAPTION.match(block.lines[0].text) and not block.level:
                continue
            if block.level or block.is_code or abs(last.style.size - size) > 0.05 * size:
                return False
            is_moved = last.page != first.page or first.y < last.y
            if _is_mid_sentence(last, first):
                goes_on = block.is_open or (len(last.text) > 25 and len(block.lines) > 1)
            else:
                is_alike = last.style.is_bold == first.style.is_bold
                goes_on = is_at_top and is_alike and block.is_open and not last.text.endswith(":")
            if is_moved and goes_on and first.page - last.page <= 2:
                block.lines += rest.lines
                block.is_open = rest.is_open
                return True
            return False
        return False


def _paragraphs(run: list[Line], margin: float) -> Iterator[Paragraph]:
    """Evenly spaced lines, parted by their indents, short lines and markers."""
    start, rights = 0, [line.right for line in run]
    for at, (line, below) in enumerate(pairwise(run), 1):
        # Only the lines nearby count, since text may flow round a picture.
        right = max(rights[at - 4 if at > 4 else 0 : at + 3])
        is_flush = below.left == line.left and line.right > max(right, margin) - line.style.size
        if is_flush and below.words[0].text.isalpha() and line.text[-1] > "9":
            continue
        right = max(right, margin) if not _is_mid_sentence(line, below) else right
        if _starts_anew(line, below, right, run[start]):
            yield Paragraph(run[start:at])
            start = at
    last, size = run[-1], run[-1].style.size
    slack = max(margin, *rights[-6:]) - last.right
    is_justified = len(run) > 3 and max(rights[-4:-1]) - min(rights[-4:-1]) < 1
    room = 1 if is_justified else size if last.ends_a_sentence else 5 * size
    is_open = slack < room and len(last.text) > 25 and not last.has_leaders
    yield Paragraph(run[start:], is_open=is_open and (len(run) > 1 or not last.ends_a_sentence))


def _starts_anew(line: Line, below: Line, right: float, first: Line) -> bool:
    size, is_full = line.style.size, _is_full(line, right, below)
    if line.has_leaders:
        return True
    if below.marker:
        is_sibling = first.marker and below.left < first.left + size / 2
        if is_sibling or below.text[0] in BULLETS or line.ends_a_sentence or not is_full:
            return True
    shift = below.left - line.left
    is_centred = abs(shift + below.right - line.right) < 2 < abs(shift)
    if is_centred or (_is_mid_sentence(line, below) and right - line.right < 12 * size):
        return False
    if abs(shift) > 0.6 * size and line is not first:
        return shift > 0 or line.ends_a_sentence or not is_full or not below.text[0].islower()
    return not is_full and (
        line.ends_a_sentence or shift > size or not _is_full(line, right - 2 * size, below)
    )


def _is_full(line: Line, right: float, below: Line) -> bool:
    """Whether the next word had no room on it."""
    word = below.words[0]
    is_unspaced = word.text[0] > "\u2e7f"
    return (
        right - line.right < (0 if is_unspaced else word.right - word.left) + 1.5 * line.style.size
    )


def _is_mid_sentence(line: Line, below: Line) -> bool:
    last = line.words[-1].text
    is_left_open = last[-1] in ",-" or (len(last) < 4 and last.isalpha() and last.islower())
    is_cut = below.text[0].islower() or (is_left_open and line.style.size == below.style.size)
    return is_cut and not line.ends_a_sentence and not below.marker
