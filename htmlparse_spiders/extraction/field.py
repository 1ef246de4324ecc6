"""A field is worked out when first asked for, and asks for the fields that it depends on."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from htmlparse_spiders.extraction.page.strings import plain
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage

Rule = Callable[[ParsedPage], Iterable[str]]
"""Gives raw candidates, best first."""

Step = TypeVar("Step", bound=Callable[..., Any])
_LISTED = ("title", "author", "published_at")


@dataclass(frozen=True, eq=False)
class Field:
    """An ordered list of small named rules; the first valid value wins."""

    name: str
    """The attribute of `PrimaryContent`."""
    clean: Callable[[ParsedPage, str], Any]
    """Turns a raw string into the field's value, or into None when it is no such value."""
    rules: Mapping[str, Rule] = field(default_factory=dict)
    """In order, under their names in `details` and the docs."""
    needs: Callable[[ParsedPage], object] | None = None
    """What the page must have for this field to have a value."""

    def of(self, page: ParsedPage) -> Any:
        """The field's value, be it the user's or ours; None if there is none."""
        found = self.final(page)
        return found and found.value

    def final(self, page: ParsedPage) -> Found | None:
        return page.settle(self.name) if page.settle else self.from_page(page)

    def from_page(self, page: ParsedPage) -> Found | None:
        """What the page and the site's rules give, before a loader has its say."""
        if self.name not in page.found:
            is_possible = not self.needs or self.needs(page)
            found = (self.find(page) or self._from_hint_or_feed(page)) if is_possible else None
            page.found[self.name] = found
        return page.found[self.name]

    def is_given(self, page: ParsedPage) -> bool:
        """Whether a loader or the site's rules give a valid value."""
        raws = (source.get(self.name) for source in (page.given, page.overrides))
        return any(raw and self.clean(page, raw) is not None for raw in raws)

    def find(self, page: ParsedPage) -> Found | None:
        raw = page.overrides.get(self.name)
        if raw is not None and (value := self.clean(page, raw)) is not None:
            return Found(value, "override", raw)
        for name, rule in self.rules.items():
            for raw in rule(page):
                if raw and (value := self._value_of(page, raw)) is not None:
                    return Found(value, name, raw)
        return None

    def _value_of(self, page: ParsedPage, raw: str) -> Any:
        return self.clean(page, raw)

    def _from_hint_or_feed(self, page: ParsedPage) -> Found | None:
        """What the user's hint, a feed or a sitemap said stands in for what the page lacks."""
        if self.name not in _LISTED:
            return None
        hint, origin = (
            page.document.title_hint if self.name == "title" else None,
            page.document.origin,
        )
        source, raw = (
            ("hint", plain(hint)) if hint else (origin.get("via", ""), origin.get(self.name))
        )
        value = self.clean(page, raw) if raw else None
        return Found(value, source, raw) if raw and value is not None else None


class Flag(Field):
    """A yes-or-no verdict. Its rules yield evidence, and any evidence makes it true."""

    def find(self, page: ParsedPage) -> Found:
        return super().find(page) or Found(False, "")

    def _value_of(self, page: ParsedPage, raw: str) -> bool:
        return True


@dataclass(frozen=True, eq=False, kw_only=True)
class DerivedField(Field):
    """A field that follows from others, unless the site's rules give it."""

    derive: Callable[[ParsedPage], Found | None]

    def find(self, page: ParsedPage) -> Found | None:
        return super().find(page) or self.derive(page)


def by_name(*functions: Step) -> dict[str, Step]:
    return {function.__name__: function for function in functions}


def clean_flag(page: ParsedPage, raw: str) -> bool:
    """A user's selector that finds anything says yes, unless it finds a word for no."""
    return raw.strip().lower() not in ("false", "no", "0")


def as_given(page: ParsedPage, raw: str) -> str:
    return raw
