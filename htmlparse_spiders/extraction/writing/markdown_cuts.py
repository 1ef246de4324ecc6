"""Where our own Markdown can be cut, and how much harm each cut does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_MARKER = r"[-*] |\d{1,9}[.)] "
_PREFIX = re.compile(rf"([ >]*+)((?:{_MARKER})?+)(?:[ >]|{_MARKER})*+")
_SIGNS = frozenset(" >-*0123456789#|`<")  # any other line is plain text
_HEADING = re.compile(r"#{2,6} ")
_FENCE = re.compile(r"(`{3,}+)[^`]*+$")
_LABEL = re.compile(r"\*\*(?:[^*\\]|\\.){1,80}\*\*")
_ROW = re.compile(r"<tr>")
_NOT_QUOTE = re.compile(r"[^>]")
_SENTENCE_END = r"[.!?…؟।][\"'”’»)\]*]{0,4}+ "
# From the best to the worst. Each finds the last such place.
_IN_A_LINE = [
    re.compile(f".+(?:{place})", re.DOTALL)
    for place in (
        rf"{_SENTENCE_END}(?![a-z])|[。！？][”』」）*]{{0,4}}+",
        _SENTENCE_END,
        r"\s|[，、；：]|(?=<)",
        r"(?<!\\)",
    )
]


@dataclass(slots=True)
class Line:
    """A line with text, or a row of a table that is written as HTML."""

    start: int
    harm: int | None
    """Of a cut before it: -1 at a bold line, 0 between blocks, and more the deeper inside one.

    None forbids it.
    """
    opening: str = ""
    closing: str = ""
    """What a cut before or in it must repeat: its fence, or its table's header."""
    heading: str = ""
    level: int = 0
    """Of its heading, if that opens a section and is not in a list or a quote."""
    leads: bool = False
    """It names what follows: such a heading, or a bold line, as a post's author is."""


def lines_of(markdown: str) -> Iterator[Line]:
    lists: dict[int, str] = {}  # the marker of each open list, by its indent
    blank: str | None = ""  # the line above, if it has only the signs of quotes
    above = fence = opening = closing = ""
    rows = following = 0
    for line in markdown.split("\n"):
        start, following = following, following + len(line) + 1
        if fence:
            is_last = line.rstrip() == closing[1:]
            harm = None if is_last or not rows else 2 * (len(closing) - len(fence)) - 1
            if line or not rows:
                yield Line(start, harm, opening, closing)
            fence, rows = "" if is_last else fence, 1
            continue
        if not line:
            blank = line
            continue
        if line[0] not in _SIGNS:
            yield Line(start, int(blank is None))
            blank, lists, rows = None, {}, 0
            continue
        found = _PREFIX.match(line)
        assert found
        (margin, marker), indent, text = found.groups(), found.end(1), line[found.end() :]
        if not (text or marker):
            blank = line
            continue
        if blank is not None and (quote := margin.find(">", len(blank))) >= 0:
            indent, marker = quote, ""
        is_next_item = marker and lists.get(indent) == marker[-2]
        opens_block = not is_next_item and (blank is not None or marker)
        if lists and not (is_next_item and len(lists) == 1):
            lists = {at: sign for at, sign in lists.items() if at < indent}
        if marker:
            lists[indent] = marker[-2]
        own = Line(start, 2 * indent + (not opens_block))
        rows = rows + 1 if text[:1] == "|" and not (opens_block or marker) else 0
        if rows == 1:
            own.harm, opening = None, f"{above}\n{line}\n"
        elif rows:
            own.harm, own.opening = own.harm if rows > 2 else None, opening
        elif text[:1] == "#" and (hashes := _HEADING.match(text)):
            own.heading, own.level = text[hashes.end() :], hashes.end() - 1 if text == line else 0
            own.leads = text == line
        elif line[0] == "*" and blank == "" and _LABEL.fullmatch(line):
            own.harm, own.leads = -1, True
        yield own
        blank, above = None, line
        if text[:1] == "`" and (opened := _FENCE.match(text)):
            margin = _NOT_QUOTE.sub(" ", line.removesuffix(text))
            fence, opening, closing = opened[1], f"{margin}{text}\n", f"\n{margin}{opened[1]}"
        elif text.startswith("<table"):
            yield from _html_rows(text, start + found.end(), 2 * indent + 1)


def _html_rows(table: str, start: int, harm: int) -> Iterator[Line]:
    first = max(table.rfind("<tr>", 0, max(table.find("<td"), 0)), 0)
    header = table[:first] or "<table>"
    for row in _ROW.finditer(table, first):
        yield Line(start + row.start(), harm if row.start() > first else None, header, "</table>")


def cut_in_line(markdown: str, start: int, limit: int) -> int:
    """After a sentence if there is one, else after a word, else anywhere."""
    found = next(filter(None, (each.match(markdown, start, limit) for each in _IN_A_LINE)), None)
    return found.end() if found else limit
