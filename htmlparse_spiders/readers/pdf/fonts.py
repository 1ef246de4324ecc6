"""The type that a letter is set in."""

import ctypes
import re
from ctypes import c_float, c_void_p
from math import hypot
from typing import Any

from pypdfium2 import raw

from htmlparse_spiders.readers.pdf.calls import char_matrix, char_size, object_font
from htmlparse_spiders.readers.pdf.lines import Style

SLANTED = 4
"""Beside the four quarter turns by which text can run along an edge."""

_BOLD = re.compile(r"bold|black|heavy|demi|-medi|bx\w*\d|cmb\d|[-.,](?:bd?|bi)$", re.I)
_ITALIC = re.compile(r"ital|obli|slant|(?:ti|sl|mi)\d|-it$", re.I)
_MONO = re.compile(
    r"mono(?!type)|monl|courier|consol|menlo|monaco|typewriter|code(?<!unicode)|(?:cm\w*|sf|ec|x)tt",
    re.I,
)
_FIXED_PITCH = 1


class Styles:
    """Those of one page."""

    def __init__(self, text_page: Any) -> None:
        self._page, self._matrix = text_page, (c_float * 6)()
        self._scale = memoryview(self._matrix)[:4]
        self._known: dict[tuple[int | None, float, bytes], tuple[Style, int]] = {}

    def at(self, index: int, owner: int | None) -> tuple[Style, int]:
        """With the number of quarter turns by which the text runs."""
        page = self._page
        char_matrix(page, index, self._matrix)
        key = object_font(c_void_p(owner)), char_size(page, index), self._scale.tobytes()
        if not (known := self._known.get(key)):
            known = self._known[key] = _style(key[0], key[1], *self._matrix[:4])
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
    return style, SLANTED if is_slanted else turn
