"""Footnotes, and the marks in the text that point to them."""

import re
from collections.abc import Sequence
from functools import cached_property

from htmlparse_spiders.extraction.page.tree import Element

_LINKS = 'a[href^="#"]'
_BY_SCRIPT = "[class*=footnote], [class*=noteref], [class*=fn-ref]"
_MARK = re.compile(r"\s*+[\[(]?(?:(?:note )?\d{1,3}|[*†‡§]{1,3}|[ivx]{1,5}|[a-z])[\])]?\s*+")
_NOTE_NAME = re.compile(r"note|fn|ftn", re.I)


class Notes:
    def __init__(self, roots: Sequence[Element], *, are_hidden: bool = True) -> None:
        self._roots = roots
        self._selector = f"{_LINKS}, {_BY_SCRIPT}" if are_hidden else _LINKS

    @cached_property
    def marks(self) -> dict[Element, set[str]]:
        """For each mark such as "[1]", the names by which it may know its note."""
        found = (mark for root in self._roots for mark in root.select(self._selector))
        return {mark: _names_in(mark) for mark in found if _is_mark(mark)}

    def is_note(self, hidden: Element) -> bool:
        """Whether a click on a mark shows this element."""
        name = hidden.attr("id")
        is_named = name and _NOTE_NAME.search(f"{name} {hidden.attr('class') or ''}")
        return bool(is_named) and name in self._names

    @cached_property
    def _names(self) -> set[str]:
        return set().union(*self.marks.values())


def _is_mark(element: Element) -> bool:
    if element.tag not in ("a", "span", "sup", "button") or len(text := element.text) > 40:
        return False
    return bool(_MARK.fullmatch(text)) or element.matches(
        "sup a, [role=doc-noteref], a[class*=footnote]"
    )


def _names_in(mark: Element) -> set[str]:
    keys = (key for key in mark.attrs if key == "href" or key.startswith(("data-", "aria-")))
    return {(mark.attr(key) or "").removeprefix("#") for key in keys} - {""}
