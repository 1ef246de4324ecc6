"""A field is an ordered list of small named rules; the first valid value wins."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from htmlparse_spiders.extraction.piece import Piece

Rule = Callable[[Piece], Iterable[str]]
"""Yields raw candidates, best first. Its function name is its name in `details` and the docs."""


class Found(NamedTuple):
    """A field's value and where it came from."""

    value: Any
    rule: str
    raw: str = ""


@dataclass(frozen=True)
class Field:
    name: str
    """The attribute of `PrimaryContent`."""
    clean: Callable[[Piece, str], Any]
    """Turns a raw string into the field's value, or into None when it is no such value."""
    rules: Sequence[Rule] = ()
    needs: str | None = None
    """An earlier field, without which this one has no value."""

    def find(self, piece: Piece) -> Found | None:
        for rule, raw in self.candidates(piece):
            if (value := self.clean(piece, raw)) is not None:
                return Found(value, rule, raw)
        return None

    def candidates(self, piece: Piece) -> Iterator[tuple[str, str]]:
        if self.needs and not piece.values.get(self.needs):
            return
        if self.name in piece.overrides:
            yield "override", piece.overrides[self.name]
        for rule in self.rules:
            for raw in rule(piece):
                yield rule.__name__, raw


@dataclass(frozen=True)
class Flag:
    """A yes-or-no verdict. Its rules yield evidence, and any evidence makes it true."""

    name: str
    rules: Sequence[Rule]

    def find(self, piece: Piece) -> Found:
        if self.name in piece.overrides:
            raw = piece.overrides[self.name]
            return Found(clean_flag(piece, raw), "override", raw)
        found = (Found(True, rule.__name__, raw) for rule in self.rules for raw in rule(piece))
        return next(found, Found(False, ""))


def clean_flag(piece: Piece, raw: str) -> bool:
    """A user's selector that finds anything says yes, unless it finds a word for no."""
    return raw.strip().lower() not in ("false", "no", "0")
