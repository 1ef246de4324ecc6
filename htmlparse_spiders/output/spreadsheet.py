"""Records as flat CSV rows that are safe to open in a spreadsheet."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from htmlparse_spiders.extraction.writing.plain_text import count_words, plain_text
from htmlparse_spiders.formats import reading_time
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.files import json_bytes
from htmlparse_spiders.output.long_cells import LongCells

# Excel holds 32,767 UTF-16 units in a cell, and spills the rest into new, unguarded cells.
_MAX_CELL_UNITS = 32_000
_FILE_COLUMNS = {"text": "text_file", "markdown": "markdown_file", "html": "html_file"}
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_DETAILS = ("language", "section", "tags", "content_hash", "next_page")
_ORIGIN = ("origin.via", "origin.from", "origin.depth", "origin")
_MOST_HELD = 1000


class OwnFields(NamedTuple):
    """What is known of the user's own fields before any record comes."""

    names: tuple[str, ...] = ()
    has_loader: bool = False


class Spreadsheet:
    """The first record settles the columns, unless the user named them."""

    def __init__(
        self,
        write_row: Callable[[Iterable[str]], object],
        columns: Mapping[str, str] | Iterable[str] | None,
        own: OwnFields,
        long_cells: LongCells,
        *,
        has_header: bool,
    ) -> None:
        """Columns given as a map are renamed by it."""
        self._write_row = write_row
        self._columns = list(columns or ())
        self._has_column: set[str] = set()
        self._names = columns if isinstance(columns, Mapping) else {}
        self._own = own
        self._long_cells = long_cells
        self._has_header = has_header
        self._held: list[Record] = []
        self._started = False

    def add(self, record: Record) -> None:
        self._held.append(record)
        # A page that failed met no loader, so it does not know the columns that one adds.
        is_blind = not self._started and self._own.has_loader and record["error"]
        if not is_blind or len(self._held) >= _MOST_HELD:
            self.flush()

    def flush(self) -> None:
        if self._held and not self._started:
            self._started = True
            self._columns = self._columns or self._default_columns()
            self._has_column = set(self._columns)
            if self._has_header:
                self._write(self._names.get(column, column) for column in self._columns)
        for record in self._held:
            row = record | _flat(record)
            for key in ("input", "fields", "origin"):
                named = {f"{key}.{name}": name for name in record.get(key, {})}
                row |= {column: record[key][name] for column, name in named.items()}
                rest = (name for column, name in named.items() if column not in self._has_column)
                row[key] = {name: record[key][name] for name in rest}
            self._write(self._fitted(row))
        self._held.clear()

    def _default_columns(self) -> list[str]:
        first, last = self._held[0], self._held[-1]
        columns = [*_flat(first), *(f"input.{name}" for name in first.get("input", {})), "input"]
        columns += [column for name, column in _FILE_COLUMNS.items() if name in columns]
        names = dict.fromkeys((*self._own.names, *last.get("fields", {})))
        columns += [f"fields.{name}" for name in names]
        columns += ["fields"] * bool(names or self._own.has_loader)
        # Any later record may have an origin, even if the first was listed.
        return [*columns, *["change"] * ("change" in first), *_ORIGIN]

    def _fitted(self, row: dict[str, Any]) -> list[str]:
        """The row's cells. A text that is too long for one goes to a file, which the row names."""
        cells = {column: _text(row.get(column)) for column in self._columns}
        for column, text in cells.items():
            if (start := _start_of(text)) != text:
                path = self._long_cells.store(text)
                if (file_column := _FILE_COLUMNS.get(column, "")) in cells:
                    cells[column], cells[file_column] = f"{start}…", path
                else:
                    cells[column] = f"{start}… {path}"
        return [cells[column] for column in self._columns]

    def _write(self, values: Iterable[str]) -> None:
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
    if "details" in record:
        row |= {key: details.get(key) or None for key in _DETAILS}
    row |= {name: record[name] for name in ("structured", "html") if name in record}
    return row


def _text(value: Any) -> str:
    if value is None or value == {}:
        return ""
    return value.replace("\0", "") if isinstance(value, str) else json_bytes(value).decode()


def _start_of(text: str) -> str:
    """As much as a cell holds."""
    if 2 * len(text) <= _MAX_CELL_UNITS:
        return text
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * _MAX_CELL_UNITS:
        return text
    return units[: 2 * _MAX_CELL_UNITS].decode("utf-16-le", "ignore")


def _cell(text: str) -> str:
    is_formula = text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_formula else text
