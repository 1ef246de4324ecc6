"""Finding a page's headings, and a PDF's pages, in its Markdown. They are matched by letters."""

import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from htmlparse_spiders.extraction.page.strings import shortened
from htmlparse_spiders.extraction.writing.markdown_cuts import Line

_MARKUP = re.compile(
    r"\\(.)|!\[(?:[^\[\]\\]++|\\.)*+(?=\]\()"
    r"|\]\((?:[^\s()\\]++|\\.|\([^\s()]*+\))*+\)|</?[a-z]+>|[*`\[]"
)
_NO_LETTER = re.compile(r"[\W_]+")
_LONGEST = 500  # a heading and its anchor are repeated with each chunk under them
_MOST_DRIFT = 2000  # a list's numbers are letters in the Markdown alone


class Heading(NamedTuple):
    start: int
    level: int
    text: str
    anchor: str | None


def letters(text: str) -> str:
    return _NO_LETTER.sub("", text)


def _plain(markdown: str) -> str:
    return _MARKUP.sub(lambda found: found[1] or "", markdown)


def headings_of(lines: Sequence[Line], outline: Sequence[Mapping[str, Any]]) -> Iterator[Heading]:
    """Those that open a section, with the text and anchor that the outline has for them."""
    known: dict[str, deque[Mapping[str, Any]]] = defaultdict(deque)
    for each in outline:
        known[letters(each["text"])].append(each)
    for line in lines:
        if line.heading or line.level:
            text = _plain(line.heading).strip()
            same = known.get(letters(text))
            entry = same.popleft() if same else {}
            if line.level:
                text, anchor = shortened(entry.get("text", text), _LONGEST), entry.get("anchor")
                is_usable = anchor and len(anchor) <= _LONGEST
                yield Heading(line.start, line.level, text, anchor if is_usable else None)


def pages_of(markdown: str, page_starts: Sequence[Mapping[str, Any]]) -> list[tuple[int, str]]:
    """Where each page's first line starts, and its anchor."""
    lines = markdown.split("\n") if page_starts else []
    texts = [letters(_plain(line)) for line in lines]
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    counts, whole = [0, *accumulate(map(len, texts))], "".join(texts)
    pages, drift, at = [], 0, 0
    for page in page_starts:
        opening, expected = page["opening"], max(page["at"] + drift, at)
        before = whole.rfind(opening, max(at, expected - _MOST_DRIFT), expected + len(opening))
        after = whole.find(opening, expected, expected + _MOST_DRIFT)
        found = [place for place in (before, after) if place >= 0]
        at = min(found, key=lambda place: abs(place - expected), default=expected)
        drift, line = at - page["at"], min(bisect_right(counts, at), len(lines)) - 1
        while line and not texts[line - 1] and lines[line - 1] and lines[line]:
            line -= 1  # its fence, or its table's empty header
        pages.append((starts[line], page["anchor"]))
    return pages
