"""A page's words and lines, from PDFium."""

import ctypes
import re
import unicodedata
from collections import defaultdict
from ctypes import byref, c_double, c_float, c_int, c_void_p
from math import hypot
from typing import Any

from pypdfium2 import PdfPage, raw

from htmlparse_spiders.readers.pdf.letters import Cuts, mark_raised, with_spaces
from htmlparse_spiders.readers.pdf.lines import BULLETS, RIGHT_TO_LEFT, Line, Sheet, Style, Word
from htmlparse_spiders.readers.pdf.marks import add_drawn_bullets, add_links


def _quick(function: Any, result: Any = c_int) -> Any:
    """Without the checks of its arguments, which take longer than the call."""
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result))


_origin, _box = _quick(raw.FPDFText_GetCharOrigin), _quick(raw.FPDFText_GetLooseCharBox)
_object, _font = (
    _quick(raw.FPDFText_GetTextObject, c_void_p),
    _quick(raw.FPDFTextObj_GetFont, c_void_p),
)
_matrix, _size = _quick(raw.FPDFText_GetMatrix), _quick(raw.FPDFText_GetFontSize, c_double)
_mark = _quick(raw.FPDFPageObj_GetMarkedContentID)

# PDFium writes U+FFFE for a hyphen at a line's end, and no break after it.
_WORD = re.compile("[^ \t\r\n\xa0\u2002-\u200a\u3000\ufffe]+\ufffe?|\ufffe")
_ODD = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\xad´¨ˆ˜ˇ¸\u200b\u2010\ud800-\udfff\ufb00-\ufffe]")
_PLAINLY = str.maketrans(
    dict.fromkeys([*range(32), 0x200B, 0xFEFF], "")
    | {ord(hyphen): "-" for hyphen in "\x02\u2010\ufffe"}
    # TeX's bitmap fonts have their ligatures here, and no table that says so.
    | dict(zip(range(0x1B, 0x20), ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
)
_LIGATURES = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]+")
_ACCENTS = dict(zip("´¨ˆ˜ˇ¸", "\u0301\u0308\u0302\u0303\u030c\u0327", strict=True))
_LOOSE_ACCENT = re.compile("([´¨ˆ˜ˇ])([aeiouyıAEIOU])|([˜ˇ¸])([cnrszCSZ])")
_BOLD = re.compile(r"bold|black|heavy|demi|-medi|bx\w*\d|cmb\d|[-.,](?:bd?|bi)$", re.I)
_ITALIC = re.compile(r"ital|obli|slant|(?:ti|sl|mi)\d|-it$", re.I)
_MONO = re.compile(
    r"mono(?!type)|monl|courier|consol|menlo|monaco|typewriter|code(?<!unicode)|(?:cm\w*|sf|ec|x)tt",
    re.I,
)
_DIGIT = re.compile(r"\d")
_FIXED_PITCH = 1
_SLANTED = 4
"""Beside the four ways in which text can run along an edge."""


def read_sheet(page: PdfPage, number: int, cuts: Cuts | None) -> Sheet:
    """With `cuts`, words are searched for spaces."""
    text_page = page.get_textpage()
    by_turn = _lines_by_turn(text_page.raw, number)
    if cuts is not None:
        by_turn[0] = [with_spaces(text_page.raw, line, cuts) for line in by_turn[0]]
    for line in by_turn[0]:
        if _DIGIT.search(line.text):
            mark_raised(text_page.raw, line)
    text_page.close()
    sizes = {turn: sum(len(line.text) for line in lines) for turn, lines in by_turn.items()}
    turn = max(sizes, key=sizes.__getitem__, default=0)
    box = page.get_bbox()
    left, top, right, bottom = turned(box, turn)
    lines = [
        line
        for line in by_turn.pop(turn, ())
        if (line.text.strip(". ") or len(line.text) < 9)
        and top <= line.y <= bottom + line.style.size
        and line.right > left
        and line.left < right
    ]
    if lines and not turn:
        add_links(page, lines)
        lines = add_drawn_bullets(page, lines)
    for line in lines:
        line.y -= top
    height = bottom - top
    # Text that runs another way is a stamp in the margin, a watermark, or a label to be kept.
    for other, labels in by_turn.items():
        _, low, _, high = turned(box, other)
        for line in labels:
            is_inside = 0.09 < (line.y - low) / (high - low or 1) < 0.91
            if line.style.size < 20 if other == _SLANTED else is_inside or not other:
                line.y = height / 2
                lines.append(line)
    return Sheet(lines, height)


def turned(box: tuple[float, float, float, float], turn: int) -> tuple[float, float, float, float]:
    """A PDF's left, bottom, right and top, as the left, top, right and bottom of turned text."""
    left, bottom, right, top = box
    return (
        (left, -top, right, -bottom),
        (bottom, left, top, right),
        (-right, bottom, -left, top),
        (-top, -right, -bottom, -left),
    )[turn % 4]


def _lines_by_turn(text_page: Any, number: int) -> dict[int, list[Line]]:
    """This is the hot loop: PDFium is asked about each word's ends, and not about each letter."""
    text, styles = _text_of(text_page), _Styles(text_page)
    handle = ctypes.cast(text_page, c_void_p)
    at_x, at_y, box = c_double(), c_double(), raw.FS_RECTF()
    to_x, to_y, to_box = byref(at_x), byref(at_y), byref(box)
    is_odd, may_run_left = _ODD.search(text), RIGHT_TO_LEFT.search(text)
    found: dict[int, list[Line]] = defaultdict(list)
    words: list[Word] = []
    owner, style, turn = None, Style(1), 0
    line_y = line_size = 0.0
    line_turn = line_mark = end = 0
    for match in _WORD.finditer(text):
        word, is_broken = match[0], text[end] == "\r"
        start, end = match.span()
        index = start
        if is_odd and _ODD.search(word):
            if not (word := _mended(word)):
                continue
            index = start if len(word) == end - start else -1
        if (current := _object(handle, start)) != owner:
            owner, (style, turn) = current, styles.at(start, current)
        _origin(handle, start, to_x, to_y)
        _box(handle, end - 1, to_box)
        left, y, right = at_x.value, -at_y.value, box.right
        if turn:
            left, y = turned((left, -y, left, -y), turn)[:2]
            right = turned((box.left, box.bottom, box.right, box.top), turn)[2]
        size = style.size
        if right < left and may_run_left:
            left, right = box.left, left + size / 2
        if words:
            last = words[-1]
            is_level = abs(y - line_y) < 0.55 * max(size, line_size) and turn == line_turn
            if is_level and (left > last.left or may_run_left) and line_size < 2.5 * size:
                if size > line_size * 1.15:  # it began with a footnote's mark
                    line_y, line_size = y, size
                if is_broken and abs(left - last.right) < 0.12 * size and len(words) > 1:
                    if y < line_y - 0.2 * line_size and not last.raised:
                        last.raised = range(len(last.text), len(last.text + word.rstrip(".,;:)")))
                    last.text, last.right, last.index = last.text + word, right, -1
                else:
                    words.append(Word(word, left, right, style, index))
                continue
            found[line_turn].append(Line(_with_bullet_apart(words), line_y, number, line_mark))
        words = [Word(word, left, right, style, index)]
        line_y, line_size, line_turn, line_mark = y, size, turn, _mark(c_void_p(owner))
    if words:
        found[line_turn].append(Line(_with_bullet_apart(words), line_y, number, line_mark))
    return found


def _with_bullet_apart(words: list[Word]) -> list[Word]:
    first = words[0]
    if first.text[0] in BULLETS and first.text[1:2].isalnum():
        middle = first.left + first.style.size / 2
        words.insert(0, Word(first.text[0], first.left, middle, first.style))
        first.text, first.left, first.index = first.text[1:], middle, -1
    return words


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


def _mended(word: str) -> str:
    word = word.translate(_PLAINLY).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    word = _LIGATURES.sub(lambda run: unicodedata.normalize("NFKC", run[0]), word)
    word = word[:-1].replace("\xad", "") + word[-1:]
    return _LOOSE_ACCENT.sub(_accented, word) if len(word) > 2 else word


def _accented(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", found[0][1].replace("ı", "i") + _ACCENTS[found[0][0]])


class _Styles:
    def __init__(self, text_page: Any) -> None:
        self._page, self._matrix = ctypes.cast(text_page, c_void_p), (c_float * 6)()
        self._known: dict[tuple[Any, ...], tuple[Style, int]] = {}

    def at(self, index: int, owner: int | None) -> tuple[Style, int]:
        """With the number of quarter turns by which the text runs."""
        _matrix(self._page, index, self._matrix)
        key: Any = (_font(c_void_p(owner)), _size(self._page, index), *self._matrix[:4])
        if not (known := self._known.get(key)):
            known = self._known[key] = _style(*key)
        return known


def _style(
    address: int | None, size: float, a: float, b: float, c: float, d: float
) -> tuple[Style, int]:
    font, buffer = ctypes.cast(address or 0, raw.FPDF_FONT), ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(font, buffer, len(buffer))
    name = buffer.value.decode("latin-1").rpartition("+")[2]
    is_mono = bool(_MONO.search(name) or max(raw.FPDFFont_GetFlags(font), 0) & _FIXED_PITCH)
    if size < 0:
        a, b = -a, -b
    size = round(abs(size) * hypot(c, d), 1)
    turn = (0 if a > 0 else 2) if abs(a) > abs(b) else (1 if b > 0 else 3)
    is_slanted = min(abs(a), abs(b)) > 0.25 * max(abs(a), abs(b))
    # A bitmap font can have its size in its own glyphs.
    style = Style(
        size if size > 1 else 10, bool(_BOLD.search(name)), is_mono, bool(_ITALIC.search(name))
    )
    return style, _SLANTED if is_slanted else turn
