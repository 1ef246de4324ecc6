"""Signs that are drawn as shapes: a browser's bullets, and TeX's underscores."""

import re
from bisect import bisect_left
from ctypes import byref, c_float, c_void_p
from dataclasses import replace
from typing import NamedTuple

from pypdfium2 import PdfPage, raw

from htmlparse_spiders.readers.pdf.calls import handle_of, object_bounds, object_type, page_object
from htmlparse_spiders.readers.pdf.lines import Line, Word

_BROWSER = re.compile("Skia|Qt|wkhtml|cairo|Quartz|Weasy")
_TEX = re.compile("pdfe?TeX")
_MOST_OBJECTS = 5000
_MOST_ON_A_LINE = 30


class _Shape(NamedTuple):
    y: float
    left: float
    right: float
    height: float


def with_drawn_signs(page: PdfPage, lines: list[Line], producer: str) -> list[Line]:
    if _BROWSER.search(producer):
        dots = [s for s in _small_shapes(page) if abs(s.right - s.left - s.height) < 0.5]
        return [_with_bullet(line, dots) for line in lines] if dots else lines
    if _TEX.search(producer):
        bars = [shape for shape in _small_shapes(page) if shape.height < 1.5]
        return [_with_underscores(line, bars) for line in lines] if bars else lines
    return lines


def _small_shapes(page: PdfPage) -> list[_Shape]:
    """From the top down."""
    count, handle, shapes = raw.FPDFPage_CountObjects(page.raw), handle_of(page.raw), []
    left, bottom, right, top = edges = [c_float() for _ in range(4)]
    pointers, path = list(map(byref, edges)), raw.FPDF_PAGEOBJ_PATH
    for index in range(count if count < _MOST_OBJECTS else 0):
        if object_type(shape := c_void_p(page_object(handle, index))) == path:
            object_bounds(shape, *pointers)
            if 1.8 < right.value - left.value < 9:
                middle, height = -(top.value + bottom.value) / 2, top.value - bottom.value
                shapes.append(_Shape(middle, left.value, right.value, height))
    return sorted(shapes)


def _between(shapes: list[_Shape], top: float, bottom: float) -> list[_Shape]:
    start, stop = bisect_left(shapes, (top,)), bisect_left(shapes, (bottom,))
    return shapes[start : min(stop, start + _MOST_ON_A_LINE)]


def _with_bullet(line: Line, dots: list[_Shape]) -> Line:
    size = line.style.size
    for dot in _between(dots, line.y - 0.6 * size, line.y):
        if 0.2 * size < line.left - dot.right < 1.5 * size:
            return replace(line, words=[Word("•", dot.left, dot.right, line.style), *line.words])
    return line


def _with_underscores(line: Line, bars: list[_Shape]) -> Line:
    if not (own := _between(bars, line.y - 1, line.y + 1)):
        return line
    words, near = line.words[:1], 0.17 * line.style.size
    for word in line.words[1:]:
        last = words[-1]
        if any(abs(b.left - last.right) < near and abs(word.left - b.right) < near for b in own):
            words[-1] = replace(last, text=f"{last.text}_{word.text}", right=word.right)
        else:
            words.append(word)
    return replace(line, words=words)
