"""Blocks as markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from htmlparse_spiders.extraction.page.tree import escape
from htmlparse_spiders.readers.pdf.hyphens import Hyphens
from htmlparse_spiders.readers.pdf.lines import BULLETS, LEADERS, Line, Word
from htmlparse_spiders.readers.pdf.paragraphs import Block, Paragraph
from htmlparse_spiders.readers.pdf.tables import Table

_UNSPACED = re.compile("[\u0e00-\u0eff\u2e80-\u9fff\uff00-\uffef]")
_BROKEN_URL = re.compile(r"(?:https?:|www\.)\S*[/_=&?#-]$|https?:$|://[\w-]+\.$")
_KINDS_OF_NUMBER = {
    "1": [str(number) for number in range(1, 1000)],
    "a": list("abcdefghijklmnopqrstuvwxyz"),
    "A": list("ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
    "i": ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"],
}
_AFTER_RAISED = re.compile("\2(?: (?=[.,;:)]))?")
_DEEPEST_LIST = 8
_WIDEST_CODE = 200


@dataclass(slots=True)
class _List:
    kind: str
    """Its first number, or "" for bullets."""
    left: float
    count: int = 1

    @property
    def end(self) -> str:
        return "</li></ol>" if self.kind else "</li></ul>"

    def is_next(self, number: str) -> bool:
        return (
            _KINDS_OF_NUMBER[self.kind][self.count :][:1] == [number] if self.kind else not number
        )


class Writer:
    def __init__(self, hyphens: Hyphens) -> None:
        self._hyphens = hyphens
        self._lists: list[_List] = []

    def markup(self, blocks: list[Block]) -> Iterator[str]:
        page = -1
        for at, block in enumerate(blocks):
            level = block.level if isinstance(block, Paragraph) else 0
            name = f' id="page={block.page + 1}"' if level or block.page > page else ""
            page = max(page, block.page)
            if isinstance(block, Table):
                yield self._close_lists(0) + self._table(block, name)
            elif level:
                tag = f"h{min(level, 6)}"
                yield f"{self._close_lists(0)}<{tag}{name}>{self._text(block.lines)}</{tag}>"
            elif item := self._open_item(block, blocks[at + 1 : at + 12]):
                yield f"{item}<p{name}>{self._text(block.lines, skip=1)}</p>"
            else:
                left = block.lines[0].left - block.style.size / 2
                inside = sum(
                    each.left < left < each.left + 6 * block.style.size for each in self._lists
                )
                yield self._close_lists(
                    sum(each.left < left for each in self._lists) if inside else 0
                )
                if block.is_code:
                    yield f"<pre{name}>{escape(_code(block.lines))}</pre>"
                else:
                    yield f"<p{name}>{self._lines(block.lines, block.keeps_breaks)}</p>"
        yield self._close_lists(0)

    def _open_item(self, block: Paragraph, following: list[Block]) -> str:
        """The tags that lead into it, if it is an item. A number outside a series stays text."""
        first, lists = block.lines[0], self._lists
        if block.is_code or not (marker := first.marker):
            return ""
        number, size = marker[1] or "", block.style.size
        for depth in reversed(range(len(lists))):
            shift = first.left - lists[depth].left
            is_placed = (
                number or abs(shift) < size / 2 or (shift < 0 and not depth) or shift > 8 * size
            )
            if lists[depth].is_next(number) and is_placed:
                lists[depth].count, lists[depth].left = lists[depth].count + 1, first.left
                return self._close_lists(depth + 1) + "</li><li>"
        if marker[0] not in BULLETS and not _has_second(marker, following):
            return ""
        outer = sum(each.left < first.left - size / 2 for each in lists)
        closing = self._close_lists(min(outer, _DEEPEST_LIST))
        lists.append(_List(number, first.left))
        kind = f' type="{number}"' if number != "1" else ""
        return closing + (f"<ol{kind}><li>" if number else "<ul><li>")

    def _close_lists(self, depth: int) -> str:
        closed, self._lists[depth:] = self._lists[depth:], []
        return "".join(each.end for each in reversed(closed))

    def _table(self, table: Table, name: str) -> str:
        rows = []
        for number, cells in enumerate(table.rows):
            is_head = not number and all(line.style.is_bold for cell in cells for line in cell)
            tag = "th" if is_head else "td"
            rows.append(
                "".join(f"<{tag}>{self._lines(cell, table.keeps_breaks)}</{tag}>" for cell in cells)
            )
        return f"<table{name}><tr>{'</tr><tr>'.join(rows)}</tr></table>"

    def _lines(self, lines: list[Line], keeps_breaks: bool) -> str:
        if keeps_breaks and not any(line.text[-1] in "-\xad" for line in lines):
            return "<br>".join(self._text([line]) for line in lines)
        return self._text(lines)

    def _text(self, lines: list[Line], skip: int = 0) -> str:
        runs: list[tuple[str, list[str]]] = [("", [])]
        before = ""
        for line in lines:
            words, skip, space = line.words[1:] if skip else line.words, 0, ""
            link, parts = runs[-1]
            if before[-1:].isascii() and before.isalpha() and not link:
                space = " "
            elif before:
                is_cut, space = self._joint(before, words[0].text, link and words[0].link)
                parts[-1] = parts[-1][: -1 if is_cut else None]
            for link, text in _runs(line, words):
                if runs[-1][0] == link:
                    runs[-1][1].append(space + text)
                else:
                    runs += [("", [space]), (link, [text])]
                space = " "
            before = words[-1].text
        return "".join(_linked(link, "".join(parts)) for link, parts in runs)

    def _joint(self, before: str, after: str, link: str) -> tuple[bool, str]:
        """Whether a line loses its last character, and what goes between it and the next."""
        if (link and before[-12:] + after[:1] in link) or _BROKEN_URL.search(before[-200:]):
            return False, ""
        if before[-1] == "\xad":
            return True, ""
        if before[-1] == "-" and len(before) > 1:
            is_shared = after in ("and", "or", "und", "oder")  # as in "pre- and post-war"
            is_added = not is_shared and self._hyphens.is_added(before[:-1], after)
            return is_added, " " * is_shared
        is_tied = before[-1] in "—/" and len(before) > 1 and before[-2].isalnum()
        return False, "" if is_tied or _UNSPACED.match(before[-1]) else " "


def _has_second(marker: re.Match[str], following: list[Block]) -> bool:
    """Whether a number or a dash opens a series."""
    if marker[1] and marker[1] not in _KINDS_OF_NUMBER:
        return False
    second = (
        marker[0].replace(marker[1], _KINDS_OF_NUMBER[marker[1]][1]) if marker[1] else marker[0]
    )
    return any(
        isinstance(each, Paragraph) and not each.level and each.lines[0].words[0].text == second
        for each in following
    )


def _runs(line: Line, words: list[Word]) -> list[tuple[str, str]]:
    """Each has a link, or "", and its text."""
    for word in words:
        if word.link or word.raised:
            break
    else:
        if words is line.words:
            return [("", line.text)]
    return [
        (link, " ".join([_raised(word) if word.raised else word.text for word in linked]))
        for link, linked in groupby(words, lambda word: word.link)
    ]


def _raised(word: Word) -> str:
    """Between two control characters, which no word has, until the text is escaped."""
    text, start, stop = word.text, word.raised.start, word.raised.stop
    return (
        word.text if text[-1] in "-\xad" else f"{text[:start]}\1{text[start:stop]}\2{text[stop:]}"
    )


def _linked(link: str, text: str) -> str:
    if ". ." in text or "..." in text:
        text = LEADERS.sub(" … ", text)
    text = escape(text).replace("\1", "<sup>")
    text = _AFTER_RAISED.sub("</sup>", text) if "\2" in text else text
    core = text.rstrip(".,:")
    return f'<a href="{escape(link)}">{core}</a>{text[len(core) :]}' if link else text


def _code(lines: list[Line]) -> str:
    """With the indents and the blank lines that the places of its words show."""
    width = max(
        median((w.right - w.left) / len(w.text) for line in lines for w in line.words[:2]), 1
    )
    written = []
    for _, group in groupby(lines, lambda line: line.page):
        own = list(group)
        left, above = min(line.left for line in own), own[0]
        for line in own:
            text = "\n" * (line.y - above.y > 1.8 * line.style.size)
            end, above = left, line
            for word in line.words:
                gap, size = word.left - end, line.style.size
                # Where letters are spread over a grid, PDFium takes some of the gaps for spaces.
                is_spaced = word is not line.words[0] and (gap > 0.3 * size or width < 0.55 * size)
                text += " " * min(max(round(gap / width), is_spaced), _WIDEST_CODE) + word.text
                end = word.right
            written.append(text)
    return "\n".join(written)
