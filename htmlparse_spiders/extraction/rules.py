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

    def find(self, piece: Piece) -> Found | None:
        for rule, raw in self._candidates(piece):
            if (value := self.clean(piece, raw)) is not None:
                return Found(value, rule, raw)
        return None

    def _candidates(self, piece: Piece) -> Iterator[tuple[str, str]]:
        if self.name in piece.overrides:
            yield "override", piece.overrides[self.name]
        for rule in self.rules:
            for raw in rule(piece):
                yield rule.__name__, raw
