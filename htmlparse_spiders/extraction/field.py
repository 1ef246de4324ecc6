"""A field is worked out when first asked for, and asks for the fields that it depends on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage

Rule = Callable[[ParsedPage], Iterable[str]]
"""Yields raw candidates, best first. Its function name is its name in `details` and the docs."""

_LISTED = ("title", "author", "published_at")


@dataclass(frozen=True, eq=False)
class Field:
    """An ordered list of small named rules; the first valid value wins."""

    name: str
    """The attribute of `PrimaryContent`."""
    clean: Callable[[ParsedPage, str], Any]
    """Turns a raw string into the field's value, or into None when it is no such value."""
    rules: Sequence[Rule] = ()
    needs: Callable[[ParsedPage], object] | None = None
    """What the page must have for this field to have a value."""

    def of(self, page: ParsedPage) -> Any:
        """The field's value, be it the user's or ours; None if there is none."""
        found = self.settled(page)
        return found and found.value

    def settled(self, page: ParsedPage) -> Found | None:
        return page.once(self._settle)

    def own(self, page: ParsedPage) -> Found | None:
        """What the page and the site's rules give, before a loader has its say."""
        return page.once(self._find_if_possible)

    def is_given(self, page: ParsedPage) -> bool:
        """Whether a loader or the site's rules give a valid value."""
        raws = (source.get(self.name) for source in (page.given, page.overrides))
        return any(raw and self.clean(page, raw) is not None for raw in raws)

    def find(self, page: ParsedPage) -> Found | None:
        for rule, raw in self.candidates(page):
            if (value := self.clean(page, raw)) is not None:
                return Found(value, rule, raw)
        return None

    def candidates(self, page: ParsedPage) -> Iterator[tuple[str, str]]:
        if self.name in page.overrides:
            yield "override", page.overrides[self.name]
        for rule in self.rules:
            for raw in rule(page):
                yield rule.__name__, raw

    def _settle(self, page: ParsedPage) -> Found | None:
        return page.settle(self.name) if page.settle else self.own(page)

    def _find_if_possible(self, page: ParsedPage) -> Found | None:
        if self.needs and not self.needs(page):
            return None
        return self.find(page) or self._as_listed(page)

    def _as_listed(self, page: ParsedPage) -> Found | None:
        """What a feed or a sitemap said stands in for what the page lacks."""
        origin = page.document.origin
        raw = origin.get(self.name) if self.name in _LISTED else None
        value = self.clean(page, raw) if raw else None
        return Found(value, origin["via"], raw) if raw and value is not None else None


class Flag(Field):
    """A yes-or-no verdict. Its rules yield evidence, and any evidence makes it true."""

    def find(self, page: ParsedPage) -> Found:
        for rule, raw in self.candidates(page):
            return Found(rule != "override" or self.clean(page, raw), rule, raw)
        return Found(False, "")


@dataclass(frozen=True, eq=False, kw_only=True)
class Derived(Field):
    """A field that follows from others, unless the site's rules give it."""

    derive: Callable[[ParsedPage], Found | None]

    def find(self, page: ParsedPage) -> Found | None:
        return super().find(page) or self.derive(page)


def clean_flag(page: ParsedPage, raw: str) -> bool:
    """A user's selector that finds anything says yes, unless it finds a word for no."""
    return raw.strip().lower() not in ("false", "no", "0")


def as_given(page: ParsedPage, raw: str) -> str:
    return raw
