"""A closer look at the few words that need one."""

import re
import unicodedata
from collections.abc import Iterator
from ctypes import byref, c_double
from dataclasses import replace
from itertools import pairwise
from typing import Any

from pypdfium2 import raw

from htmlparse_spiders.readers.pdf.calls import char_box, char_origin
from htmlparse_spiders.readers.pdf.lines import BULLETS, Line, Word

_ODD = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\xad´¨ˆ˜ˇ¸\u200b\u2010\ud800-\udfff\ufb00-\ufffe]")
_UNKNOWN = re.compile("[\x01-\x1a\ue000-\uf8ff\ufffd]")
_PLAINLY = str.maketrans(
    dict.fromkeys([*range(32), 0x200B, 0xFEFF], "")
    | {ord(hyphen): "-" for hyphen in "\x02\u2010"}
    # TeX's bitmap fonts have their ligatures here, and no table that says so.
    | dict(zip(range(0x1B, 0x20), ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
)
_LIGATURES = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]+")
_ACCENTS = dict(zip("´¨ˆ˜ˇ¸", "\u0301\u0308\u0302\u0303\u030c\u0327", strict=True))
_LOOSE_ACCENT = re.compile("([´¨ˆ˜ˇ])([aeiouyıAEIOU])|([˜ˇ¸])([cnrszCSZ])")
_FIGURES = re.compile(r"(?<=\S)[−-]?\d[\d,]{0,20}(?<!,)(?=[.,;:)]{0,3}$)")
# A title and its authors also have letters and signs for marks.
_ENDING = re.compile(r"(?<=.).{1,8}?(?=[.,;:)]{0,3}$)")
_FRONT_LINES = 15
_JOINED_DIGIT = re.compile(r"[0-9](?<=\S.)")


class Letters:
    """One file's."""

    def __init__(self, producer: str) -> None:
        self.producer = producer
        # Ghostscript may make a space by spreading two letters, and PDFium then sees none.
        self._hides_spaces = "Ghostscript" in producer
        self._count = self._unknown = 0
        self._cuts: dict[tuple[str, int], list[int]] = {}

    @property
    def are_unknown(self) -> bool:
        """Whether PDFium gives many glyphs' numbers, for want of their letters."""
        return self._unknown > 20 + self._count / 10

    def mended(self, text_page: Any, lines: list[Line], *, is_upright: bool) -> list[Line]:
        kept: list[Line] = []
        for line in lines:
            words = line.words
            if is_upright and not line.page and len(kept) < _FRONT_LINES:
                _mark_raised(text_page, line, _ENDING)
            elif is_upright and _JOINED_DIGIT.search(line.text):
                _mark_raised(text_page, line, _FIGURES)
            if is_upright and self._hides_spaces:
                words = self._with_spaces(text_page, words)
            self._count += len(line.text)
            if not (is_plain := line.text.isprintable()):
                self._unknown += len(_UNKNOWN.findall(line.text))
            is_plain = is_plain and line.text.isascii()
            if not is_plain and (line.text[0] in BULLETS or _ODD.search(line.text)):
                words = list(_plain_words(words))
            if words:
                kept.append(line if words is line.words else replace(line, words=words))
        return kept

    def _with_spaces(self, text_page: Any, words: list[Word]) -> list[Word]:
        parts = []
        for word in words:
            text, width = word.text, word.right - word.left
            if (cuts := self._cuts.get(key := (text, int(width)))) is None:
                cuts = self._cuts[key] = _gaps_in(text_page, word)
            if not cuts:
                parts.append(word)
                continue
            for start, stop in pairwise([0, *cuts, len(text)]):
                left, right = (word.left + width * at / len(text) for at in (start, stop))
                space = 0.4 * word.style.size * (stop < len(text))
                parts.append(Word(text[start:stop], left, right - space, word.style))
        return parts if len(parts) > len(words) else words


def _gaps_in(text_page: Any, word: Word) -> list[int]:
    """None where all its letters are spread, as a title's may be."""
    to_box, end, cuts = byref(box := raw.FS_RECTF()), word.right, []
    for at in range(len(word.text) if word.index >= 0 else 0):
        char_box(text_page, word.index + at, to_box)
        if box.left - end > 0.16 * word.style.size:
            cuts.append(at)
        end = box.right
    return cuts if len(cuts) < max(3, len(word.text) / 2) else []


def _mark_raised(text_page: Any, line: Line, shape: re.Pattern[str]) -> None:
    """Footnote marks and powers, so that 10³ is not 103."""
    size, x, y = line.style.size, c_double(), c_double()
    for word in line.words:
        if word.index < 0 or (shape is _FIGURES and word.text.isalpha()):
            continue
        if not (found := shape.search(word.text)):
            continue
        start = found.end()
        while start > found.start():
            char_origin(text_page, word.index + start - 1, byref(x), byref(y))
            if not 0.2 * size < line.y + y.value < size:
                break
            start -= 1
        word.raised = range(start, found.end())


def _plain_words(words: list[Word]) -> Iterator[Word]:
    first = words[0]
    if first.text[0] in BULLETS and first.text[1:2].isalnum():
        middle = first.left + first.style.size / 2
        yield Word(first.text[0], first.left, middle, first.style)
        first.text, first.left, first.raised = first.text[1:], middle, range(0)
    for word in words:
        if _ODD.search(word.text):
            text = _mended(word.text)
            shift = len(text) - len(word.text)
            word.text, word.raised = (
                text,
                range(word.raised.start + shift, word.raised.stop + shift),
            )
        if word.text:
            yield word


def _mended(word: str) -> str:
    word = word.translate(_PLAINLY).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    word = _LIGATURES.sub(lambda run: unicodedata.normalize("NFKC", run[0]), word)
    word = word[:-1].replace("\xad", "") + word[-1:]
    return _LOOSE_ACCENT.sub(_accented, word) if len(word) > 2 else word


def _accented(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", found[0][1].replace("ı", "i") + _ACCENTS[found[0][0]])
