"""What a page has beside its text: links and tags."""

import ctypes
from bisect import bisect_left
from collections.abc import Iterator
from ctypes import byref, c_int, c_ulong, c_void_p
from typing import Any

from pypdfium2 import PdfPage, raw

from htmlparse_spiders.readers.pdf.calls import action_url, handle_of, link_action, next_link
from htmlparse_spiders.readers.pdf.lines import Line

_MOST_TAGS = 20_000
_LONGEST_URL = 4096
_LEVELS = {"Title": 1, "H": 2} | {f"H{level}": level + 1 for level in range(1, 7)}
# Headings are not looked for inside these.
_LEAVES = frozenset({"P", "Table", "L", "Figure", "Link", "TOC"})


def add_links(page: PdfPage, lines: list[Line]) -> None:
    position, link, box = c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    buffer, by_height = ctypes.create_string_buffer(_LONGEST_URL), None
    handle, file = handle_of(page.raw), handle_of(page.pdf.raw)
    while next_link(handle, byref(position), byref(link)):
        size = action_url(file, c_void_p(link_action(link)), buffer, c_ulong(_LONGEST_URL))
        if not (1 < size <= _LONGEST_URL and raw.FPDFLink_GetAnnotRect(link, box)):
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
