"""A page as an agent is given it: what is known of it, its outline, and one part of its text."""

import json
from bisect import bisect_right
from collections import Counter

from htmlparse_spiders.extraction.writing.chunking import pieces_of
from htmlparse_spiders.extraction.writing.markdown_cuts import lines_of
from htmlparse_spiders.extraction.writing.markdown_places import Heading, headings_of
from htmlparse_spiders.formats import value_of
from htmlparse_spiders.items import Page

FIELDS = frozenset({"title", "author", "published_at", "reason", "outline", "next_page"})
_PART_SIZE = 20_000
_MOST_HEADINGS = 150
_LONGEST_VALUE = 500


class Unreadable(Exception):
    """Its message is for the agent."""


class Reading:
    def __init__(self, page: Page) -> None:
        content, error = page.content, page.error
        self._markdown: str = value_of("markdown", page) or ""
        if error or not (content and self._markdown):
            causes = [f"{error.message} ({error.code})"] if error else []
            causes += (
                [content.reason] if content and (content.access_restrictions or not error) else []
            )
            raise Unreadable(" ".join(causes))
        self._headings = list(headings_of(list(lines_of(self._markdown)), content.outline))
        self._is_cut = bool(content.access_restrictions)
        self._about = {
            "url": (page.fetch and page.fetch.final_url) or page.path,
            "title": content.title,
            "author": content.author,
            "published_at": content.published_at,
            "verdict": "Not the whole text. " * self._is_cut + content.reason,
        } | ({"next_page": content.next_page} if content.next_page else {})

    def text(self, section: str, part: int) -> str:
        start, end, about = 0, len(self._markdown), dict(self._about)
        if section:
            own = self._section(section)
            later = (each for each in self._headings if each.start > own.start)
            end = next((each.start for each in later if each.level <= own.level), end)
            start, about["section"] = own.start, own.text
        parts = self._parts(start, end)
        if part > len(parts):
            raise Unreadable(f"There is no part {part}: the last is {len(parts)}.")
        about["part"] = f"{part} of {len(parts)}"
        # In quotes and on one line, so that a page cannot add a line of its own.
        lines = [f"{name}: {_quoted(value)}" for name, value in about.items()]
        if part == 1:
            lines += self._outline(start + bool(section), end, [at for at, _ in parts])
        more = f"\n\n[For what follows, call again with part={part + 1}.]" * (part < len(parts))
        return "\n".join(["---", *lines, "---", "", parts[part - 1][1]]) + more

    def _parts(self, start: int, end: int) -> list[tuple[int, str]]:
        """Each one's place and text. Nothing is stored by them, so they can be filled."""
        parts: list[tuple[int, str]] = []
        for piece in pieces_of(self._markdown[start:end], [], _PART_SIZE):
            if parts and len(parts[-1][1]) + len(piece.text) + 2 <= _PART_SIZE:
                parts[-1] = parts[-1][0], f"{parts[-1][1]}\n\n{piece.text}"
            else:
                parts.append((start + piece.start, piece.text))
        return parts

    def _section(self, name: str) -> Heading:
        if name.isdecimal() and len(name) < 9 and 0 < int(name) <= len(self._headings):
            return self._headings[int(name) - 1]
        wanted = name.lstrip("# ").casefold()
        for each in self._headings:
            if wanted in (each.text.casefold(), (each.anchor or "").casefold()):
                return each
        raise Unreadable(f"There is no section {name[:100]!r}. Give its number in the outline.")

    def _outline(self, start: int, end: int, part_starts: list[int]) -> list[str]:
        """A long one loses its deepest levels, which come with their section."""
        inside = [
            (n, each) for n, each in enumerate(self._headings, 1) if start <= each.start < end
        ]
        levels = Counter(each.level for _, each in inside)
        while len(levels) > 1 and levels.total() > _MOST_HEADINGS:
            del levels[max(levels)]
        shown = [(number, each) for number, each in inside if each.level in levels]
        lines = [
            f"  {number}: {_quoted('#' * each.level + ' ' + each.text)}"
            + f"  # part {bisect_right(part_starts, each.start)}" * (len(part_starts) > 1)
            for number, each in shown[:_MOST_HEADINGS]
        ]
        lines += [f"  # and {len(inside) - len(lines):,} more"] * (len(inside) > len(lines))
        return ["outline:", *lines] if lines else []


def _quoted(value: str | None) -> str:
    return json.dumps(value and value[:_LONGEST_VALUE], ensure_ascii=False)
