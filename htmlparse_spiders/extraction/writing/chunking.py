"""A body's Markdown in pieces that follow its outline."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple
from zlib import crc32

from htmlparse_spiders.extraction.writing.markdown_cuts import Line, cut_in_line, lines_of
from htmlparse_spiders.extraction.writing.markdown_places import Heading, headings_of

_KEPT_WHOLE = re.compile(r"```|\||<table|[-*] |\d+[.)] ")

Path = tuple[Heading, ...]


class Piece(NamedTuple):
    start: int
    text: str
    path: Path


def pieces_of(markdown: str, outline: Sequence[Mapping[str, Any]], size: int) -> list[Piece]:
    """None is longer than `size`.

    >>> [piece.text for piece in pieces_of("## Tides\\n\\nHigh at six. Low at noon.", [], 25)]
    ['## Tides\\n\\nHigh at six.', 'Low at noon.']
    """
    return _Cutter(markdown, outline, size).pieces() if markdown.strip() else []


class _Cutter:
    def __init__(self, markdown: str, outline: Sequence[Mapping[str, Any]], size: int) -> None:
        self._markdown, self._size = markdown, size
        self._lines = list(lines_of(markdown)) or [Line(0, 0)]
        self._starts = [line.start for line in self._lines]
        headings = {each.start: each for each in headings_of(self._lines, outline)}
        self._paths: list[Path] = []
        path: Path = ()
        for line in self._lines:
            if line.level:
                path = (*(each for each in path if each.level < line.level), headings[line.start])
            self._paths.append(path)
        self._pieces: list[Piece] = []

    def pieces(self) -> list[Piece]:
        for start, end in pairwise(self._groups()):
            self._split(start, end)
        return self._pieces

    def _groups(self) -> list[int]:
        """The bounds of each long section, and of each run of short ones that share a piece.

        Filling each piece in turn would let one edit move every later bound. So the headings alone
        rank the bounds, and one is used only if the stretch between two stronger ones is too long.
        """
        ranks = self._section_ranks()
        end = len(self._markdown) + 2  # as if a blank line followed
        used, stack = {0, end}, [(0, (0, 0, 0))]
        for start, rank in (*ranks.items(), (end, (1, 0, 0))):
            while stack[-1][1] > rank:
                weaker, _ = stack.pop()
                if start - stack[-1][0] - 2 > self._size:
                    used.add(weaker)
            stack.append((start, rank))
        bounds, small = [0], self._size // 3
        for start, following in pairwise(sorted(used)[1:]):
            if start - bounds[-1] > small or following - start > small:
                bounds.append(start)
        return [*bounds, len(self._markdown)]

    def _section_ranks(self) -> dict[int, tuple[int, int, int]]:
        """Headings with nothing under them go with the next section, or else with the last."""
        ranks, seen = {}, Counter[str]()
        for (above, line), path in zip(pairwise(self._lines), self._paths, strict=False):
            if line.level and not above.level:
                seen[line.heading] += 1
                is_first_child = not path or path[-1].level < line.level
                lot = crc32(f"{seen[line.heading]}{line.heading}".encode(errors="replace"))
                ranks[line.start] = line.level, int(is_first_child), lot
        last, end = max(ranks, default=0), len(self._markdown)
        if end - last <= self._size * 3 // 4 and self._is_headings(last, end):
            ranks.pop(last, None)
        return ranks

    def _split(self, start: int, end: int) -> None:
        end = start + len(self._markdown[start:end].rstrip())
        opening = ""
        while end - start > self._size - len(opening):
            cut = self._cut(start, start + self._size - len(opening), end)
            text = self._markdown[start:cut]
            if self._is_headings(start, cut) and self._has_room_for(text):
                last = self._pieces.pop()
                self._pieces.append(last._replace(text=f"{last.text}\n\n{text.rstrip()}"))
            else:
                next_opening, closing = self._frame(self._line_at(cut))
                text = text.removesuffix("\n") if closing else text.rstrip()
                self._add(start, cut, opening + text + closing)
                opening = next_opening
            start = cut
        self._add(start, end, opening + self._markdown[start:end])

    def _cut(self, start: int, limit: int, end: int) -> int:
        """The last of the least harmful places that leave text on both sides."""
        lines, starts = self._lines, self._starts
        first, reach = self._line_at(start), bisect_right(starts, min(limit + 2, end - 1))
        body = next((at for at in range(first, reach) if not lines[at].leads), None)
        if body is None or (body > first and starts[body] >= limit):  # they are all headings
            if reach - 1 > first:
                return starts[max(first + 1, (body or reach) - 1)]
            return cut_in_line(self._markdown, start, limit)
        last = reach - 1
        while lines[last].leads:
            last -= 1
        best, least = 0, len(self._markdown) * 2
        for at in range(body + 1, min(last + 2, reach)):
            harm, is_alone = lines[at].harm, at > last and lines[at].level
            if harm is None or is_alone or lines[at - 1].leads:
                continue
            if harm <= least and self._fits(at, limit):
                best, least = starts[at], harm
        # A block that fits only without its headings leaves them to the piece before.
        is_cut = least > 0 and body > first and self._fits_alone(body, end)
        if is_cut and self._has_room_for(self._markdown[start : starts[body]]):
            return starts[body]
        return best or self._cut_in_line(start, limit, body, last)

    def _fits_alone(self, at: int, end: int) -> bool:
        """Whether a code block, a table or a list starts here, and fits in a piece."""
        start = self._starts[at]
        rest = self._lines[at + 1 : bisect_left(self._starts, min(end, start + self._size + 3))]
        stop = next((line.start - 2 for line in rest if line.harm in (0, -1)), end)
        return stop - start <= self._size and bool(_KEPT_WHOLE.match(self._markdown, start))

    def _cut_in_line(self, start: int, limit: int, body: int, last: int) -> int:
        limit -= len(self._frame(min(self._line_at(limit - 1), last))[1])
        at = min(self._line_at(limit - 1), last)
        following = self._lines[at + 1 : at + 2]
        opens_frame = following and following[0].opening and following[0].harm is None
        if start < self._starts[body] and (at < body or (at == body and opens_frame)):
            return self._starts[body]  # its headings leave it no room
        start = max(start, self._starts[at])
        limit = min([limit, *(line.start - 3 for line in following)])
        return cut_in_line(self._markdown, start, max(limit, start + 1))

    def _fits(self, at: int, limit: int) -> bool:
        start, closing = self._starts[at], self._frame(at)[1]
        gap = 2 if not closing and self._markdown.endswith("\n\n", 0, start) else 0
        return start - gap + len(closing) <= limit

    def _frame(self, at: int) -> tuple[str, str]:
        """A header is not repeated if it would leave little room for rows."""
        line = self._lines[at]
        is_too_long = len(line.opening) + len(line.closing) > self._size * 3 // 4
        return ("", "") if is_too_long else (line.opening, line.closing)

    def _is_headings(self, start: int, end: int) -> bool:
        return all(
            line.leads for line in self._lines[self._line_at(start) : self._line_at(end - 1) + 1]
        )

    def _has_room_for(self, headings: str) -> bool:
        return (
            bool(self._pieces) and len(self._pieces[-1].text + headings.rstrip()) + 2 <= self._size
        )

    def _line_at(self, position: int) -> int:
        return max(bisect_right(self._starts, position) - 1, 0)

    def _add(self, start: int, end: int, text: str) -> None:
        """Its path is that of its first line, or of a subsection that holds all its text."""
        first, last = self._line_at(start), self._line_at(end - 1)
        body = next((at for at in range(first, last) if not self._lines[at].level), last)
        inner = self._paths[body]
        path = inner if self._paths[last][: len(inner)] == inner else self._paths[first]
        if text.strip():
            self._pieces.append(Piece(start, text, path))
