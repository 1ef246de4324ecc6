"""Records as flat CSV rows that are safe to open in a spreadsheet."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from htmlparse_spiders.extraction.writing.plain_text import count_words, plain_text
from htmlparse_spiders.formats import reading_time
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.files import json_bytes

# Excel holds 32,767 UTF-16 units in a cell, and spills the rest into new, unguarded cells.
_MAX_CELL_UNITS = 32_000
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


class Spreadsheet:
    """The first record settles the columns, unless the user named them."""

    def __init__(
        self,
        write_row: Callable[[Iterable[str]], object],
        columns: Mapping[str, str] | Iterable[str] | None,
        has_header: bool,
    ) -> None:
        """Columns given as a map are renamed by it."""
        self._write_row = write_row
        self._columns = list(columns or ())
        self._names = columns if isinstance(columns, Mapping) else {}
        self._owes_header = has_header

    def add(self, record: Record) -> None:
        row = _flat(record)
        self._columns = self._columns or [*row, "input"]
        if self._owes_header:
            self._owes_header = False
            self._write(self._names.get(column, column) for column in self._columns)
        row["input"] = {
            name: value
            for name, value in record.get("input", {}).items()
            if f"input.{name}" not in self._columns
        }
        self._write(row.get(column, record.get(column)) for column in self._columns)

    def _write(self, values: Iterable[Any]) -> None:
        self._write_row(map(_cell, values))


def _flat(record: Record) -> dict[str, Any]:
    fetch, error, data = record["fetch"] or {}, record["error"] or {}, record.parse_data
    content, verdict = data.get("primaryContent") or {}, data.get("consumability") or {}
    page, details = record.get("html_parser") or {}, record.get("details") or {}
    body = (content.get("text") or {}).get("simplifiedHtml", "")
    text = plain_text(body) if data else details.get("text") or page.get("text")
    words = count_words(text) if text else None
    row = {
        "url": record["url"],
        "path": record.get("path"),
        "id": record.get("id"),
        "status": fetch.get("status"),
        "error": error.get("code"),
        "error_message": error.get("message"),
        "final_url": fetch.get("final_url"),
        "fetched_at": fetch.get("fetched_at"),
        "title": content.get("title") or page.get("title"),
        "description": content.get("description") or page.get("description"),
        "author": content.get("author"),
        "publisher": content.get("publisher"),
        "published_at": content.get("publishedAt"),
        "updated_at": content.get("updatedAt"),
        "image_url": (content.get("primaryImage") or {}).get("url"),
        "video_url": (content.get("video") or {}).get("url"),
        "lang": page.get("lang"),
        "canonical": page.get("canonical"),
        "is_consumable": verdict.get("isConsumable"),
        "reason": verdict.get("reason"),
        "restrictions": " ".join(content.get("accessRestrictionType") or ()),
        "is_sponsored": content.get("isSponsored"),
        "is_digest": content.get("isDigest"),
        "syndicated": (content.get("originallyPublished") or {}).get("syndicated"),
        "word_count": words,
        "reading_time_min": words and reading_time(words),
        "text": text,
    }
    if "markdown" in record:
        row["markdown"] = record["markdown"]
    return row | {f"input.{name}": value for name, value in record.get("input", {}).items()}


def _cell(value: Any) -> str:
    if value is None or value == {}:
        return ""
    if not isinstance(value, str):
        return json_bytes(value).decode()
    units = value.replace("\0", "").encode("utf-16-le", "replace")
    text = units[: 2 * _MAX_CELL_UNITS].decode("utf-16-le", "ignore")
    if len(units) > 2 * _MAX_CELL_UNITS:
        text += "…"
    is_formula = text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_formula else text
