"""A page together with its body: the one argument of every field and verdict rule."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from htmlparse_spiders.extraction.body import Body
from htmlparse_spiders.extraction.document import Document


@dataclass
class Piece:
    document: Document
    body: Body
    overrides: Mapping[str, str] = field(default_factory=dict)
    """Raw values from the user's selectors, by field name."""

    def meta(self, *keys: str) -> Iterator[str]:
        """The contents of the `<meta>` tags with these keys, in the keys' order."""
        for key in keys:
            yield from self.document.meta.get(key, ())[:20]
