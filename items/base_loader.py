"""What both item loaders share."""

import dataclasses
import math
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, Any, Self

from itemloaders import ItemLoader, unbound_method
from itemloaders.utils import arg_to_iter

from htmlparse_spiders.extraction.page.document import Document

if TYPE_CHECKING:
    from parsel import Selector

_ITEMS = "htmlparse_spiders.items."


def first(values: list[Any]) -> Any:
    """The output processor of a field that has one value."""
    return next((value for value in values if value != ""), None)


class DocumentLoader(ItemLoader):
    """An item loader over a parsed page. `add_css` and `add_xpath` work as in any other."""

    default_output_processor = staticmethod(first)

    def __init__(self, *, document: Document, **arguments: Any) -> None:
        self.document = document
        self.added_names: dict[str, None] = {}
        """The fields that were given values, in order."""
        if arguments.get("parent") is not None:
            # A nested loader would take the empty item's defaults for values.
            arguments.pop("item", None)
        super().__init__(document=document, **arguments)
        self.context["item"] = self.item

    @property
    def selector(self) -> "Selector":
        return self.document.selector if self._scope is None else self._scope

    @selector.setter
    def selector(self, selector: "Selector | None") -> None:
        self._scope = selector

    def populate(self) -> None:
        """Add the values that the page gives. Override it to add or replace some."""
        raise NotImplementedError

    def add_value(
        self, field_name: str | None, value: Any, *processors: Callable[..., Any], **options: Any
    ) -> Self:
        for name, each in self._by_field(field_name, self.get_value(value, *processors, **options)):
            self.on_change(name, is_replaced=False)
            super().add_value(name, each)
        return self

    def replace_value(
        self, field_name: str | None, value: Any, *processors: Callable[..., Any], **options: Any
    ) -> Self:
        for name, each in self._by_field(field_name, self.get_value(value, *processors, **options)):
            self.on_change(name, is_replaced=True)
            super().replace_value(name, [] if each is None else each)
        return self

    def on_change(self, name: str, *, is_replaced: bool) -> None:
        """Called as a field's values are added to or replaced, here or in a nested loader."""
        self.added_names[name] = None
        if isinstance(self.parent, DocumentLoader):
            self.parent.on_change(name, is_replaced=is_replaced)

    def load_item(self) -> Any:
        if self.parent is not None:
            return self.parent.load_item()
        self.fill(self.item, self.added_names)
        return self.item

    def fill(self, item: Any, names: Iterable[str]) -> None:
        for name in names:
            if self._is_declared(name) and (value := self.final_value(name)) is not None:
                setattr(item, name, value)

    def own_fields(self) -> dict[str, Any]:
        """The values of the names that a subclass added and our item lacks."""
        if not self.added_names:
            return {}
        ours = next(each for each in type(self.item).__mro__ if each.__module__.startswith(_ITEMS))
        names = (name for name in self.added_names if name not in _field_names(ours))
        return {name: _as_json(self.final_value(name)) for name in names}

    def get_input_processor(self, field_name: str) -> Callable[..., Any]:
        if self._has_metadata(field_name) or getattr(self, f"{field_name}_in", None):
            return super().get_input_processor(field_name)
        return unbound_method(self.default_input_processor)

    def get_output_processor(self, field_name: str) -> Callable[..., Any]:
        if self._has_metadata(field_name) or getattr(self, f"{field_name}_out", None):
            return super().get_output_processor(field_name)
        return unbound_method(self.default_output_processor)

    def _is_declared(self, name: str) -> bool:
        item_class: Any = type(self.item)
        return name in _field_names(item_class)

    def _has_metadata(self, name: str) -> bool:
        """A field may name its processors there. The base class is slow to look."""
        declared = self.item.__dataclass_fields__.get(name)
        return declared is not None and bool(declared.metadata)

    def get_output_value(self, field_name: str) -> Any:
        values = self.get_collected_values(field_name)
        return self.get_value(values, self.get_output_processor(field_name))

    def final_value(self, name: str) -> Any:
        """The output processor's result; None for a field that was given no value."""
        return self.get_output_value(name) if self.get_collected_values(name) else None

    def processed(self, name: str, value: Any) -> list[Any]:
        """What the field's input processor makes of `value`."""
        result = self.get_value(arg_to_iter(value), self.get_input_processor(name))
        return list(arg_to_iter(result))

    @staticmethod
    def _by_field(name: str | None, value: Any) -> list[tuple[str, Any]]:
        if value is None:
            return []
        return [(name, value)] if name else list(value.items())


@cache
def _field_names(item_class: Any) -> frozenset[str]:
    return frozenset(field.name for field in dataclasses.fields(item_class))


def _as_json(value: Any) -> Any:
    """`value` in the types that every output can hold."""
    if isinstance(value, Mapping):
        return {str(key): _as_json(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_as_json(inner) for inner in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or type(value) in (bool, int):
        return value
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return _as_json(dataclasses.asdict(value))
    return value.isoformat() if isinstance(value, date) else str(value)
