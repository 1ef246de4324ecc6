"""Stamps: the short texts that look like a date or an age. Nearly every post has one."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from htmlparse_spiders.extraction.body.outline import Outline, places_of
from htmlparse_spiders.extraction.fields.dates.datelines import TIME_TAGS
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.phrases import Phrases

CLOCK = re.compile(r"\d[:h時时]\d\d")
_FIGURES = re.compile(r"\d[^\n]*")
_DATE = re.compile(
    r"\d[:h時时]\d\d|\d[-/.] ?\d\d?[-/.] ?\d\d|\d ?[月월] ?\d|^\d\d? ?(?:[mhdwy]|mo|yr|hr|min)\.?$"
    r"|(?<!\d)\d\d?(?!\d)\D{1,16}(?:(?:19|20|25|13|14)\d\d|['’]\d\d)(?!\d)"
    r"|(?:19|20)\d\d\. \w+\.? \d"
)
_WORD = re.compile(r"[^\W\d]{3,}")
_NAMED = re.compile(
    r"(?<!up)date|time(?!line)|(?<![a-z])(?:age|ago|when)(?![a-z])|datum|fecha", re.I
)
_ONES = str.maketrans("023456789", "1" * 9)
_LONGEST, _LONGEST_BARE = 120, 30


def find_stamps(outline: Outline, phrases: Phrases) -> dict[int, int]:
    """For each piece that shows one, in order: its node."""
    owners, classes = outline.owners, outline.classes
    short = [piece.strip() if len(piece) < 4 * _LONGEST else "" for piece in outline.pieces]
    # One search of all the text is far quicker than one for each piece.
    ends = list(accumulate([len(text) + 1 for text in short]))
    stamps = {}
    for match in _FIGURES.finditer("\n".join(short)):
        at = bisect_right(ends, match.start())
        text = " ".join(short[at].split())
        if len(text) > _LONGEST or text.isdigit():
            continue
        node = owners[at]
        if (
            _DATE.search(text)
            # A page repeats a few shapes, such as "Posts: 1".
            or _is_bare_date(text.translate(_ONES), classes[node], phrases)
            or (len(text) <= _LONGEST_BARE and _has_time_in_title(outline.elements[node]))
        ):
            stamps[at] = node
    for node in places_of(outline.tags, TIME_TAGS):
        for at in range(outline.starts[node], outline.stops[node]):
            stamps.pop(at, None)
        stamps[_piece_of(outline, node)] = node
    return dict(sorted(stamps.items()))


def _has_time_in_title(element: Element) -> bool:
    """As in `<a title="4 May 2025 10:30">2 days</a> ago`."""
    title = element.attr("title") or ""
    return len(title) <= 2 * _LONGEST_BARE and bool(CLOCK.search(title))


def _piece_of(outline: Outline, time: int) -> int:
    """A script may have yet to fill it. It then stands with the shorter text beside it."""
    starts, stops, at, node = outline.starts, outline.stops, outline.starts[time], time
    if at < stops[time]:
        return at
    while node and starts[node] == stops[node]:
        node = outline.parents[node]
    before = range(at - 1, starts[node] - 1, -1)[:3]
    sides = [
        next((each for each in side if outline.pieces[each].strip()), side[0])
        for side in (before, range(at, stops[node])[:3])
        if side
    ]
    return min(sides, key=lambda each: len(outline.pieces[each]), default=0)


@lru_cache(maxsize=1024)
def _is_bare_date(text: str, classes: str, phrases: Phrases) -> bool:
    """One with no year, such as "March 30" or "3 days ago"."""
    if len(text) > 2 * _LONGEST_BARE:
        return False
    if phrases.search("ago", text):
        return True
    return len(text) <= _LONGEST_BARE and bool(
        _NAMED.search(classes) or any(map(phrases.month, _WORD.findall(text)))
    )
