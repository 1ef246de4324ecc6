"""Finding the lines that a bookmark names."""

import re
from collections import defaultdict
from typing import NamedTuple

from htmlparse_spiders.readers.pdf.lines import Line, Sheet, Style

_SIGNS = re.compile(r"[\W_]+")
# "Chapter 3", "Appendix B.", "2.1" or "IV."
LABEL = re.compile(r"(?:[^\W\d]+ )?(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*[.:)]?(?: |$)")
MOST_LINES = 4
"""Of one heading."""


class Bookmark(NamedTuple):
    level: int
    title: str
    page: int


def mark_bookmarked(sheets: list[Sheet], bookmarks: list[Bookmark], body: Style) -> None:
    by_page = defaultdict(list)
    for bookmark in bookmarks:
        by_page[bookmark.page].append(bookmark)
    for page, own in by_page.items():
        # A bookmark may point at the foot of the page before.
        lines = [line for sheet in sheets[page : page + 2] for line in sheet.lines]
        lines = lines[: len(sheets[page].lines) + MOST_LINES]
        starts = defaultdict(list)
        for at, line in enumerate(lines):
            # A full line of the body's type opens no heading.
            if line.style != body or len(line.words) < 9 or LABEL.match(line.text):
                for text in map(_squeezed, {line.text, _without_label(line.text)}):
                    starts[text[:4]].append((at, text))
        for level, title, _ in own:
            found = [
                run
                for wanted in {_squeezed(title), _squeezed(_without_label(title))} - {""}
                for at, text in starts[wanted[:4]][:50]
                if (run := _lines_saying(wanted, text, lines, at))
            ]
            if found:
                run = max(found, key=lambda run: (weight(lines[run.start].style, body), -run.start))
                before = lines[run.start - 1] if run.start else None
                is_label = before and LABEL.fullmatch(before.text) and not before.heading
                has_label = bool(before and is_label and any(weight(before.style, body)))
                mark(lines[run.start - has_label : run.stop], level)


def mark(lines: list[Line], level: int) -> None:
    for line in lines:
        line.level, line.heading = level, id(lines[0])


def _lines_saying(wanted: str, text: str, lines: list[Line], start: int) -> range:
    stop = start + 1
    while text != wanted and wanted.startswith(text) and stop < min(start + MOST_LINES, len(lines)):
        text, stop = text + _squeezed(lines[stop].text), stop + 1
    # It may end in a footnote's mark.
    is_same = text.startswith(wanted) and (text[len(wanted) :] or "0").isdecimal()
    return range(start, stop if is_same and not lines[start].heading else start)


def weight(style: Style, body: Style) -> tuple[float, bool]:
    return (style.size if style.size > 1.05 * body.size else 0), style.is_bold


def _squeezed(text: str) -> str:
    return _SIGNS.sub("", text).casefold()


def _without_label(text: str) -> str:
    return text[label.end() :] if (label := LABEL.match(text)) else text
