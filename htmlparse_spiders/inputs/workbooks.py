"""An .xlsx workbook as a list."""

from collections.abc import Iterator
from itertools import chain, islice, product, zip_longest
from typing import IO, NamedTuple
from zipfile import BadZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.inputs.cells import Formula, Labelled, Link, holds_url, shown
from htmlparse_spiders.inputs.formulas import Place, Unknown, evaluate
from htmlparse_spiders.inputs.sheet_formulas import SheetFormulas
from htmlparse_spiders.inputs.tables import SAMPLE_ROWS, Row, is_header_name, table_pages
from htmlparse_spiders.items import Page

_MAX_LINKED_CELLS = 2_000_000
_NO_CELLS: dict[int, str] = {}


def workbook_pages(file: IO[bytes], source: str, url_column: str | None) -> Iterator[Page]:
    """The rows of every visible sheet that holds URLs, or has a column for them."""
    try:
        workbook = _Workbook(file)
        for sheet, rows in _sheets_to_read(workbook, url_column):
            name = source if len(workbook.sheets) == 1 else f"{source}, sheet {sheet}"
            yield from table_pages(rows, name, url_column)
    except (BadZipFile, CalamineError, LookupError, RuntimeError) as error:
        raise RunError(f"{source} is not an .xlsx workbook that can be read: {error}") from None


def count_rows(file: IO[bytes]) -> int:
    try:
        workbook = _Workbook(file)
        return sum(workbook.load(sheet).height for sheet in workbook.visible_sheets)
    except CalamineError as error:
        raise ValueError(error) from None


class _Workbook:
    def __init__(self, file: IO[bytes]) -> None:
        self._cells = CalamineWorkbook.from_filelike(file)
        self._formulas = SheetFormulas(file)
        self.sheets = [s for s in self._cells.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.visible_sheets = [s.name for s in self.sheets if s.visible == SheetVisibleEnum.Visible]

    def load(self, name: str) -> CalamineSheet:
        return self._cells.get_sheet_by_name(name, load_merged_cells=False, load_hyperlinks=True)

    def rows(self, name: str) -> Iterator[Row]:
        sheet, values = self.load(name), _Values()
        links = _links(sheet)
        rows = zip_longest(_saved_texts(sheet), self._formulas.rows(name), fillvalue=_NO_CELLS)
        for number, (saved, formulas) in enumerate(rows, 1):
            if not (saved or formulas):
                continue
            cells = saved | {at: _Pending(text, saved.get(at)) for at, text in formulas.items()}
            values.turn_to(number, cells)
            texts = [""] * max(cells)
            for column in cells:
                text = values.at((number, column))
                target = links.get((number, column))
                texts[column - 1] = Link.or_label(target, shown(text)) if target else text
            if any(texts) and not (texts[0].startswith("#") and not any(texts[1:])):
                yield number, texts


def _sheets_to_read(
    workbook: _Workbook, url_column: str | None
) -> Iterator[tuple[str, Iterator[Row]]]:
    is_any_read, without_the_column = False, []
    for sheet in workbook.visible_sheets:
        rows = workbook.rows(sheet)
        top = list(islice(rows, SAMPLE_ROWS))
        cells = [cell for _, row in top for cell in row]
        has_urls = any(map(holds_url, cells))
        if (has_urls and not url_column) or any(is_header_name(c, url_column) for c in cells):
            is_any_read = True
            yield sheet, chain(top, rows)
        elif has_urls:
            without_the_column.append(sheet)
    if not is_any_read:  # the first one's error then lists the columns that it has
        yield from ((sheet, workbook.rows(sheet)) for sheet in without_the_column)


def _saved_texts(sheet: CalamineSheet) -> Iterator[dict[int, str]]:
    """Of each row from the first, by column."""
    first_column = sheet.start[1] + 1 if sheet.start else 1  # it leaves out empty columns, not rows
    for row in sheet.iter_rows(preserve_errors=True, empty_as_none=True):
        yield {at: _text(value) for at, value in enumerate(row, first_column) if value is not None}


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value.value if isinstance(value, CellError) else str(value).strip()


def _links(sheet: CalamineSheet) -> dict[Place, str]:
    links: dict[Place, str] = {}
    room = _MAX_LINKED_CELLS
    for link in sheet.hyperlinks:
        if link.target:
            (top, left), (bottom, right) = link.range
            rows, columns = range(top + 1, bottom + 2), range(left + 1, right + 2)
            if (room := room - len(rows) * len(columns)) < 0:
                raise ValueError(f"it has links on over {_MAX_LINKED_CELLS:,} cells")
            target = f"{link.target}#{link.location}" if link.location else link.target
            links |= dict.fromkeys(product(rows, columns), target)
    return links


class _Pending(NamedTuple):
    """A formula that has yet to be worked out."""

    formula: str
    saved: str | None


class _Values:
    """Of the current row, and of the top rows, where a formula's base URL is usually kept."""

    def __init__(self) -> None:
        self._rows: dict[int, dict[int, _Pending | str]] = {}
        self._current = 0

    def turn_to(self, number: int, cells: dict[int, _Pending | str]) -> None:
        if self._current > SAMPLE_ROWS:
            del self._rows[self._current]
        self._current, self._rows[number] = number, cells

    def at(self, place: Place) -> str:
        row, column = self._rows[place[0]], place[1]
        if isinstance(cell := row.get(column, ""), str):
            return cell
        # Set first, so that a formula that refers to itself ends.
        row[column] = unknown = Formula(cell.formula)
        try:
            text = evaluate(cell.formula, cell.saved, self._text_at)
        except (Unknown, RecursionError):
            text, unknown.label = unknown, cell.saved or cell.formula
        row[column] = text = text if isinstance(text, Labelled) else text.strip()
        return text

    def _text_at(self, place: Place) -> str:
        if place[0] not in self._rows or isinstance(text := self.at(place), Formula):
            raise Unknown
        return shown(text)
