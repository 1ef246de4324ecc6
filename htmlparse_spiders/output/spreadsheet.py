"""Records as flat CSV rows that are safe to open in a spreadsheet."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from htmlparse_spiders.extraction.writing.plain_text import count_words
from htmlparse_spiders.formats import FORMATS
from htmlparse_spiders.formats.columns import COLUMNS, row_of
from htmlparse_spiders.formats.text import reading_time
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.files import json_bytes
from htmlparse_spiders.output.long_cells import LongCells

# Excel holds 32,767 UTF-16 units in a cell, and spills the rest into new, unguarded cells.
_MAX_CELL_UNITS = 32_000
_FILE_COLUMNS = {"text": "text_file", "markdown": "markdown_file", "html": "html_file"}
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_MAIN = """url path id status error error_message final_url fetched_at title description author
    publisher published_at updated_at image_url video_url lang canonical is_consumable reason
    restrictions is_sponsored is_digest syndicated word_count reading_time_min
    text""".split()  # noqa: SIM905
_OWN_COLUMNS = {
    name: [column for column, place in COLUMNS.items() if place.path[0] == name]
    if each.csv_columns is None
    else each.csv_columns
    for name, each in FORMATS.items()
}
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
            self.start(self._default_columns())
        for record in self._held:
            row = record | _flat(record)
            for key in ("input", "fields", "origin"):
                named = {f"{key}.{name}": name for name in record.get(key, {})}
                row |= {column: record[key][name] for column, name in named.items()}
                rest = (name for column, name in named.items() if column not in self._has_column)
                row[key] = {name: record[key][name] for name in rest}
            self.write(row)
        self._held.clear()

    def start(self, default_columns: Iterable[str]) -> None:
        self._started = True
        self._columns = self._columns or list(default_columns)
        self._has_column = set(self._columns)
        if self._has_header:
            self._write(self._names.get(column, column) for column in self._columns)

    def write(self, row: dict[str, Any]) -> None:
        self._write(self._fitted(row))

    def _default_columns(self) -> list[str]:
        first, last = self._held[0], self._held[-1]
        columns = [*_flat(first), *(f"input.{name}" for name in first.get("input", {})), "input"]
        columns += [column for name, column in _FILE_COLUMNS.items() if name in columns]
        names = dict.fromkeys((*self._own.names, *last.get("fields", {})))
        columns += [f"fields.{name}" for name in names]
        columns += ["fields"] * bool(names or self._own.has_loader)
        # Any later record may have an origin, even if the first was listed.
        has_state = "change" in first
        return [*columns, *["change"] * has_state, *_ORIGIN, *["stand_in"] * has_state]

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
    """A main column that the piece has no value for takes the whole page's."""
    values = row_of(record)
    row = {name: values[name] for name in _MAIN}
    row["title"] = row["title"] or values["page_title"]
    row["description"] = row["description"] or values["page_description"]
    row["restrictions"] = " ".join(row["restrictions"] or ())
    if not (row["text"] or record.parse_data):
        row["text"] = values["page_text"]
    row["word_count"] = words = count_words(row["text"]) if row["text"] else None
    row["reading_time_min"] = words and reading_time(words)
    for name in filter(record.__contains__, FORMATS):
        for column in _OWN_COLUMNS[name]:
            value = record[name] if column == name else values[column]
            row[column] = None if value == [] else value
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
