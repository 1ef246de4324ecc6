"""What a page has beside its text: links, drawn bullets and tags."""

import ctypes
from bisect import bisect_left
from collections.abc import Iterator
from ctypes import c_float, c_int, c_void_p
from dataclasses import replace
from typing import Any

from pypdfium2 import PdfPage, raw

from htmlparse_spiders.readers.pdf.calls import handle_of, object_type, page_object
from htmlparse_spiders.readers.pdf.lines import Line, Word

_MOST_OBJECTS = 5000
_MOST_TAGS = 20_000
_LONGEST_URL = 4096
_LEVELS = {"Title": 1, "H": 2} | {f"H{level}": level + 1 for level in range(1, 7)}
# Headings are not looked for inside these.
_LEAVES = frozenset({"P", "Table", "L", "Figure", "Link", "TOC"})


def add_links(page: PdfPage, lines: list[Line]) -> None:
    position, link, box = c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    buffer, by_height = ctypes.create_string_buffer(_LONGEST_URL), None
    while raw.FPDFLink_Enumerate(page.raw, position, link):
        action = raw.FPDFLink_GetAction(link)
        size = action and raw.FPDFAction_GetURIPath(page.pdf.raw, action, buffer, _LONGEST_URL)
        if not (size and 1 < size <= _LONGEST_URL and raw.FPDFLink_GetAnnotRect(link, box)):
            continue
        url = buffer.value.decode(errors="replace")
        by_height = by_height or sorted(lines, key=_middle)
        left, right = sorted((box.left, box.right))
        top, bottom = (
            bisect_left(by_height, y, key=_middle) for y in sorted((-box.top, -box.bottom))
        )
        for line in by_height[top:bottom][:10]:
            for word in line.words:
                if left <= (word.left + word.right) / 2 <= right:
                    word.link = url


def add_drawn_bullets(page: PdfPage, lines: list[Line]) -> list[Line]:
    """A browser draws them as small shapes."""
    count = raw.FPDFPage_CountObjects(page.raw)
    left, bottom, right, top = c_float(), c_float(), c_float(), c_float()
    dots, handle = [], handle_of(page.raw)
    for index in range(count if count < _MOST_OBJECTS else 0):
        if object_type(shape := c_void_p(page_object(handle, index))) == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPageObj_GetBounds(
                ctypes.cast(shape, raw.FPDF_PAGEOBJECT), left, bottom, right, top
            )
            width, height = right.value - left.value, top.value - bottom.value
            if 1.8 < width < 8 and abs(width - height) < 0.5:
                dots.append((-(top.value + bottom.value) / 2, left.value, right.value))
    dots.sort()
    return [_with_bullet(line, dots) for line in lines] if dots else lines


def tagged_headings(page: PdfPage) -> Iterator[tuple[int, set[int]]]:
    """Each one's level, and the marks of its text."""
    if not (tree := raw.FPDF_StructTree_GetForPage(page.raw)):
        return
    try:
        count = raw.FPDF_StructTree_CountChildren(tree)
        roots = [raw.FPDF_StructTree_GetChildAtIndex(tree, at) for at in range(count)]
        waiting, buffer = list(filter(None, roots)), ctypes.create_string_buffer(64)
        for _ in range(_MOST_TAGS):
            if not waiting:
                break
            size = raw.FPDF_StructElement_GetType(element := waiting.pop(), buffer, len(buffer))
            name = buffer.raw[: max(size - 2, 0)].decode("utf-16-le", "ignore")
            if name in _LEVELS:
                yield _LEVELS[name], _marks(element, depth=4)
            elif name not in _LEAVES:
                waiting += _children(element)
    finally:
        raw.FPDF_StructTree_Close(tree)


def _children(element: Any) -> list[Any]:
    count = raw.FPDF_StructElement_CountChildren(element)
    return [e for at in range(count) if (e := raw.FPDF_StructElement_GetChildAtIndex(element, at))]


def _marks(element: Any, depth: int) -> set[int]:
    count = raw.FPDF_StructElement_CountChildren(element)
    own = {raw.FPDF_StructElement_GetChildMarkedContentID(element, at) for at in range(count)}
    inner = (_marks(child, depth - 1) for child in _children(element) if depth)
    return own.union(*inner) - {-1}


def _middle(line: Line) -> float:
    return line.y - line.style.size / 3


def _with_bullet(line: Line, dots: list[tuple[float, float, float]]) -> Line:
    size = line.style.size
    start = bisect_left(dots, (line.y - 0.6 * size,))
    for y, left, right in dots[start : start + 8]:
        if y < line.y and 0.2 * size < line.left - right < 1.5 * size:
            return replace(line, words=[Word("•", left, right, line.style), *line.words])
    return line
