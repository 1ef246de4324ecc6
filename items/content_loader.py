"""The item loader that fills `PrimaryContent`."""

from datetime import date
from functools import cached_property
from typing import Any

from htmlparse_spiders.extraction.body import find_body
from htmlparse_spiders.extraction.findings import CLEANERS, find_all
from htmlparse_spiders.extraction.page.strings import shortened, tidy
from htmlparse_spiders.extraction.piece import Piece
from htmlparse_spiders.extraction.rules import Found
from htmlparse_spiders.items.base_loader import DocumentLoader
from htmlparse_spiders.items.primary_content import PrimaryContent

_LONGEST_RAW = 200
# A subclass has the last word on these, so only their white space is tidied.
_FREE_TEXT = ("title", "description", "publisher", "image_caption", "original_publisher")


def distinct(values: list[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


class PrimaryContentLoader(DocumentLoader):
    """Fills every field of the parse format. The first valid value of a field wins.

    >>> class BylineLoader(PrimaryContentLoader):
    ...     def populate(self):
    ...         self.add_css("author", ".by::text")
    ...         super().populate()

    The context may hold `body_elements`, the elements that are the body, and `overrides`,
    a raw string for each field that the user's selectors found.
    """

    default_item_class = PrimaryContent
    access_restrictions_out = staticmethod(distinct)

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._findings: dict[str, Found] = {}
        # Only a subclass has processors, and looking them up is a tenth of the time for fields.
        self._is_plain = type(self) is PrimaryContentLoader

    @cached_property
    def piece(self) -> Piece:
        body = find_body(self.document, only=self.context.get("body_elements", ()))
        return Piece(self.document, body, self.context.get("overrides", {}))

    def populate(self) -> None:
        self._findings = find_all(self.piece)
        body = self.piece.body
        values = {name: found.value for name, found in self._findings.items()}
        values.update(page_type=self.piece.page_type, confidence=body.confidence)
        for name, value in values.items():
            if self._is_plain and not isinstance(value, list):
                self._values.setdefault(name, []).append(value)
            else:
                self.add_value(name, value)

    def load_item(self) -> PrimaryContent:
        item: PrimaryContent = self.item
        for name, values in self._values.items():
            is_single = self._is_plain and len(values) == 1 and name != "access_restrictions"
            value = values[0] if is_single else self.get_output_value(name)
            found = self._findings.get(name)
            if found is None or found.value != value:
                found = self._added(name, value)
            if found is not None:
                setattr(item, name, found.value)
                if found.rule:
                    raw = shortened(found.raw, _LONGEST_RAW)
                    item.sources[name] = {"rule": found.rule, "raw": raw}
        return item

    def _added(self, name: str, value: Any) -> Found | None:
        """A subclass's value, made well-formed; if it cannot be, the next one collected."""
        if name not in CLEANERS:
            return None if value is None else Found(value, "")
        ours = self._findings.get(name)
        for candidate in (value, *self.get_collected_values(name)):
            if ours and candidate == ours.value:
                return ours
            raw = candidate.isoformat() if isinstance(candidate, date) else str(candidate)
            if candidate is not None and (cleaned := self._clean(name, raw)) is not None:
                return Found(cleaned, "loader", raw)
        return None

    def _clean(self, name: str, raw: str) -> Any:
        if name in _FREE_TEXT:
            return tidy(raw) or None
        value = CLEANERS[name](self.piece, raw)
        return (value or tidy(raw) or None) if name == "author" else value
