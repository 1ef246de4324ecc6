"""The items of one of a record's lists, as a table's rows: `export --rows`."""

from collections.abc import Iterator
from typing import Any, get_args, get_origin

from htmlparse_spiders.errors import RunError, UsageError
from htmlparse_spiders.formats import FORMATS
from htmlparse_spiders.formats.record import RecordDict
from htmlparse_spiders.formats.shapes import Shape, shape_of
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.support.parts import Part

_OWN = "fields."
_TEXT, _TEXTS = Shape(str), Shape(list[str])
_OF_PAGE = {"page_url": "url", "page_path": "path", "page_id": "id"}
_ITEMS = {
    name: shape_of(get_args(shape.hint)[0])
    for name, shape in shape_of(RecordDict).members()
    if name in FORMATS and get_origin(shape.hint) is list
}


class Row(dict[str, Any]):
    """It has every column of its table, in order."""


class Table:
    """It is shown every record first, since a file's columns come before its first row."""

    def __init__(self, name: str) -> None:
        self._is_own = name.startswith(_OWN)
        self._key = name.removeprefix(_OWN) if self._is_own else name.strip().lower()
        if not self._is_own and self._key not in _ITEMS:
            raise UsageError(f"--rows takes {' or '.join([*_ITEMS, 'fields.NAME'])}, not {name!r}")
        self._of_page = {"page_url"}
        self._of_item: dict[str, Shape] = {}
        if not self._is_own:  # an item may refer to another by its index
            self._of_item = {"index": Shape(int), **dict(_ITEMS[self._key].members())}
        self._has_list = self._has_pages = False

    @property
    def columns(self) -> dict[str, Shape]:
        of_page = {name: _TEXT for name in _OF_PAGE if name in self._of_page}
        return of_page | {self._column(key): shape for key, shape in self._of_item.items()}

    def note(self, record: Record) -> None:
        self._has_pages |= record.outcome == "ok"
        self._has_list |= self._key in self._holder(record)
        self._of_page.update(name for name, key in _OF_PAGE.items() if record.get(key))
        for item in self._items(record) if self._is_own else ():
            for key, value in item.items():
                is_texts = isinstance(value, list) and all(isinstance(v, str) for v in value)
                if self._of_item.get(key) is not _TEXT:
                    self._of_item[key] = _TEXTS if is_texts else _TEXT

    def check(self) -> None:
        if self._has_pages and not self._has_list:
            if self._is_own:
                raise RunError(f"no record has the field {self._key!r}: declare it in --rules")
            raise RunError(f"no record has {self._key}: crawl with --formats {self._key}")

    def rows(self, record: Record) -> Iterator[Row]:
        page = {name: record.get(key) for name, key in _OF_PAGE.items() if name in self._of_page}
        for index, item in enumerate(self._items(record)):
            values = item if self._is_own else {"index": index} | item
            yield Row(page | {self._column(key): values.get(key) for key in self._of_item})

    def _column(self, key: str) -> str:
        return f"{self._key}.{key}" if key in _OF_PAGE else key

    def _holder(self, record: Record) -> dict[str, Any]:
        return (record.get("fields") or {}) if self._is_own else record

    def _items(self, record: Record) -> list[dict[str, Any]]:
        """An error page's or a stand-in's are not the page's. Those of a cut piece are."""
        is_its_own = record.outcome == "ok" or (record.get("fetch") or {}).get("pages")
        items = self._holder(record).get(self._key) if is_its_own else None
        if not isinstance(items, list | None):
            raise RunError(f"{self._key} is not a list: --rows needs a field with `each` or `all`")
        return [item if isinstance(item, dict) else {"value": item} for item in items or ()]


ROW_COLUMNS = Part[dict[str, Shape]]("row_columns")
"""Set when a feed is to get rows, and not records."""
