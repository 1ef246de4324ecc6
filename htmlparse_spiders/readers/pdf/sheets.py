"""A page's words and lines, from PDFium."""

import ctypes
import re
from collections import defaultdict
from ctypes import byref, c_double, c_void_p
from typing import Any

from pypdfium2 import PdfPage, raw

from htmlparse_spiders.readers.pdf.calls import (
    char_box,
    char_object,
    char_origin,
    handle_of,
    object_mark,
)
from htmlparse_spiders.readers.pdf.fonts import SLANTED, Styles
from htmlparse_spiders.readers.pdf.letters import Letters
from htmlparse_spiders.readers.pdf.lines import RIGHT_TO_LEFT, Line, Sheet, Style, Word
from htmlparse_spiders.readers.pdf.marks import add_links
from htmlparse_spiders.readers.pdf.shapes import with_drawn_signs

# PDFium writes U+FFFE for a hyphen at a line's end, and no break after it.
_WORD = re.compile("[^ \t\r\n\xa0\u2002-\u200a\u3000\ufffe]+\ufffe?|\ufffe")
_FEW_LINES = 5
_LARGEST_LABEL = 20


def read_sheet(page: PdfPage, number: int, letters: Letters) -> Sheet:
    text_page = page.get_textpage()
    handle = handle_of(text_page.raw)
    by_turn = {
        turn: letters.mended(handle, lines, is_upright=not turn)
        for turn, lines in _lines_by_turn(handle, _text_of(text_page.raw), number).items()
    }
    text_page.close()
    sizes = {turn: sum(len(line.text) for line in lines) for turn, lines in by_turn.items()}
    turn = max(sizes, key=sizes.__getitem__, default=0)
    box = page.get_bbox()
    left, top, right, bottom = turned(box, turn)
    lines = [
        line
        for line in by_turn.pop(turn, ())
        if (line.text[0] != "." or line.text.strip(". ") or len(line.text) < 9)
        and top <= line.y <= bottom + line.style.size
        and line.right > left
        and line.left < right
    ]
    if lines and not turn:
        add_links(page, lines)
        lines = with_drawn_signs(page, lines, letters.producer)
    for line in lines:
        line.y -= top
    height = bottom - top
    # Text that runs another way is a stamp in the margin, a watermark, or a label to be kept.
    for other, labels in by_turn.items():
        _, low, _, high = turned(box, other)
        for line in labels:
            is_inside = 0.09 < (line.y - low) / (high - low or 1) < 0.91
            if line.style.size < _LARGEST_LABEL if other == SLANTED else is_inside or not other:
                line.y = height / 2
                lines.append(line)
    objects = page.get_objects() if len(lines) < _FEW_LINES else ()
    return Sheet(lines, height, any(each.type != raw.FPDF_PAGEOBJ_TEXT for each in objects))


def turned(box: tuple[float, float, float, float], turn: int) -> tuple[float, float, float, float]:
    """A PDF's left, bottom, right and top, as the left, top, right and bottom of turned text."""
    left, bottom, right, top = box
    return (
        (left, -top, right, -bottom),
        (bottom, left, top, right),
        (-right, bottom, -left, top),
        (-top, -right, -bottom, -left),
    )[turn % 4]


def _lines_by_turn(page: Any, text: str, number: int) -> dict[int, list[Line]]:
    """This is the hot loop: PDFium is asked about each word's ends, and not about each letter."""
    at_x, at_y, box = c_double(), c_double(), raw.FS_RECTF()
    to_x, to_y, to_box = byref(at_x), byref(at_y), byref(box)
    styles, shown = Styles(page), text.replace("\ufffe", "-")
    may_run_left = not text.isascii() and RIGHT_TO_LEFT.search(text)
    found: dict[int, list[Line]] = defaultdict(list)
    words: list[Word] = []
    owner, style, turn = None, Style(1), 0
    line_y = line_size = 0.0
    line_turn = line_mark = 0
    is_plain = False
    plain_y: float | None = None  # of the word before, if the next can simply follow it
    for start, end in map(re.Match.span, _WORD.finditer(text)):
        char_origin(page, start, to_x, to_y)
        char_box(page, end - 1, to_box)
        word = Word(shown[start:end], at_x.value, box.right, style, start)
        follows = at_y.value == plain_y and word.left > words[-1].left
        # After a few plain words, the type of the rest no longer changes what the line is.
        if not (follows and is_plain and len(words) > 2):
            if (current := char_object(page, start)) != owner:
                owner, (style, turn) = current, styles.at(start, current)
                word.style = style
            is_plain = style == (line_size, False, False, False)
        if follows and not turn:
            words.append(word)
            continue
        x, y, size = word.left, -at_y.value, style.size
        if turn:
            word.left, y = turned((x, -y, x, -y), turn)[:2]
            word.right = turned((box.left, box.bottom, box.right, box.top), turn)[2]
        elif may_run_left and word.right < x + size / 9:
            word.left, word.right = box.left, x + size / 2
        is_level = abs(y - line_y) < 0.55 * max(size, line_size) and turn == line_turn
        if (
            words
            and is_level
            and (word.left > words[-1].left or may_run_left)
            and line_size < 2.5 * size
        ):
            if size > line_size * 1.15:  # it began with a footnote's mark
                line_y, line_size = y, size
            last = words[-1]
            if (
                (text[start - 1] == "\n" or word.text[0] in ",.;:)")
                and abs(word.left - last.right) < 0.12 * size
                and len(words) > 1
            ):
                if y < line_y - 0.2 * line_size and not last.raised:
                    last.raised = range(len(last.text), len(last.text + word.text.rstrip(".,;:)")))
                last.text, last.right = last.text + word.text, word.right
                last.index = -1 if last.raised or word.text.strip(",.;:)") else last.index
            else:
                words.append(word)
        else:
            if words:
                found[line_turn].append(Line(words, line_y, number, line_mark))
            words = [word]
            line_y, line_size, line_turn, line_mark = y, size, turn, object_mark(c_void_p(owner))
        plain_y = None if turn or may_run_left else -y
    if words:
        found[line_turn].append(Line(words, line_y, number, line_mark))
    return found


def _text_of(text_page: Any) -> str:
    """With each character at the index by which PDFium knows it."""
    count = max(raw.FPDFText_CountChars(text_page), 0)
    units = (ctypes.c_ushort * (2 * count + 1))()
    written = raw.FPDFText_GetText(text_page, 0, count, units) - 1
    text = bytes(units)[: 2 * written].decode("utf-16-le", "surrogatepass")
    if len(text) == count:
        return text
    codes = (min(raw.FPDFText_GetUnicode(text_page, at), 0x10FFFF) for at in range(count))
    return "".join(map(chr, codes)).replace("\x02", "\ufffe")
