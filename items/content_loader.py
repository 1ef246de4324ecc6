"""The item loader that fills `PrimaryContent`."""

from datetime import date
from functools import cache, cached_property
from typing import Any, cast

from itemloaders.processors import Identity

from htmlparse_spiders.extraction.all_fields import FIELDS
from htmlparse_spiders.extraction.body import Body, find_body
from htmlparse_spiders.extraction.field import as_given
from htmlparse_spiders.extraction.page.strings import shortened, tidy
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage
from htmlparse_spiders.items.base_loader import DocumentLoader
from htmlparse_spiders.items.primary_content import ON_REQUEST, PrimaryContent

_USUAL = frozenset({*FIELDS, "sources"}) - ON_REQUEST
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

    `populate` only keeps a place among each field's values. The page's value for that place is
    worked out when it is read, from the other fields as they then stand.

    The context may hold `body_elements`, the elements that are the body; `overrides`, a raw
    string for each field that the user's selectors found; and `wanted`, the names of the item's
    attributes to fill, which may include `sources`. A subclass fills them all whatever `wanted`
    says, because its own code may read any of them.
    """

    default_item_class = PrimaryContent
    access_restrictions_out = authors_out = tags_out = staticmethod(distinct)
    outline_out = page_starts_out = posts_out = comment_pages_out = Identity()

    def __init__(self, **arguments: Any) -> None:
        self._page_value_at: dict[str, int] = {}
        self._page: ParsedPage | None = None
        super().__init__(**arguments)

    def populate(self) -> None:
        added = super().get_collected_values
        self._page_value_at = dict.fromkeys(FIELDS, 0)
        self._page_value_at |= {
            name: len(added(name)) for name in self.added_names if name in FIELDS
        }
        self._page = None

    def on_change(self, name: str, *, is_replaced: bool) -> None:
        super().on_change(name, is_replaced=is_replaced)
        self._page = None
        if is_replaced:
            self._page_value_at.pop(name, None)

    def get_collected_values(self, field_name: str) -> list[Any]:
        if self.parent is not None:
            return self.parent.get_collected_values(field_name)
        added = super().get_collected_values(field_name)
        if (own := self._from_page(field_name)) is None:
            return added
        place = self._page_value_at[field_name]
        return [*added[:place], *self.processed(field_name, own.value), *added[place:]]

    def load_item(self) -> PrimaryContent:
        if self.parent is not None:
            return cast(PrimaryContent, self.parent.load_item())
        item: PrimaryContent = self.item
        page = self.page
        wanted = self.context.get("wanted", _USUAL)
        if not self._is_stock:
            wanted = _USUAL.union(wanted)
        for name, field in FIELDS.items():
            if name in wanted and (found := field.final(page)) is not None:
                setattr(item, name, found.value)
                if found.rule and "sources" in wanted:
                    raw = shortened(found.raw, _LONGEST_RAW)
                    item.sources[name] = {"rule": found.rule, "raw": raw}
        self.fill(item, (name for name in self.added_names if name not in FIELDS))
        return item

    @property
    def page(self) -> ParsedPage:
        """What the fields are worked out from. It is made anew when a value is added."""
        if self._page is None:
            self._page = ParsedPage(
                self.document,
                self._body,
                self.context.get("overrides", {}),
                # Processors are slow to look up, and the stock loader has none.
                settle=None if self._is_stock and self._page_value_at else cache(self._settle),
                is_body_given=bool(self.context.get("body_elements")),
                given={name: value for name in self.added_names if (value := self._leading(name))},
            )
        return self._page

    @property
    def _is_stock(self) -> bool:
        return type(self) is PrimaryContentLoader and not self.added_names

    @cached_property
    def _body(self) -> Body:
        return find_body(self.document, only=self.context.get("body_elements", ()))

    def _from_page(self, name: str) -> Found | None:
        return FIELDS[name].from_page(self.page) if name in self._page_value_at else None

    def _leading(self, name: str) -> str:
        """The first value that was added ahead of the page's own, or in its place."""
        values = super().get_collected_values(name)[: self._page_value_at.get(name)]
        return next((text for value in values if (text := tidy(_as_text(value)))), "")

    def _settle(self, name: str) -> Found | None:
        """The processors' result, made well-formed; if it cannot be, the next value collected."""
        value, own = self.final_value(name), self._from_page(name)
        if own and value == own.value:
            return own
        if FIELDS[name].clean is as_given:
            return None if value in (None, []) else Found(value, "")
        for candidate in (value, *self.get_collected_values(name)):
            if own and candidate == own.value:
                return own
            raw = _as_text(candidate)
            if candidate is not None and (cleaned := self._clean(name, raw)) is not None:
                return Found(cleaned, "loader", raw)
        return None

    def _clean(self, name: str, raw: str) -> Any:
        if name in _FREE_TEXT:
            return tidy(raw) or None
        value = FIELDS[name].clean(self.page, raw)
        return (value or tidy(raw) or None) if name == "author" else value


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(_as_text, value))
    return value.isoformat() if isinstance(value, date) else str(value)
