"""An .xlsx workbook as a list."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO
from zipfile import BadZipFile

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.inputs.cells import Formula, Labelled, Link, holds_url, shown
from htmlparse_spiders.inputs.formulas import Place, Unknown, evaluate
from htmlparse_spiders.inputs.tables import SAMPLE_ROWS, Row, is_header_name, table_pages
from htmlparse_spiders.inputs.xlsx import FormulaCell, Sheet, Workbook
from htmlparse_spiders.items import Page


def workbook_pages(file: IO[bytes], source: str, url_column: str | None) -> Iterator[Page]:
    """The rows of every visible sheet that holds URLs, or has a column for them."""
    with _opened(file, source) as workbook:
        for sheet, rows in _sheets_to_read(workbook, url_column):
            name = source if len(workbook.sheets) == 1 else f"{source}, sheet {sheet.name}"
            yield from table_pages(rows, name, url_column)


def count_rows(file: IO[bytes], source: str) -> int:
    with _opened(file, source) as workbook:
        return sum(workbook.count_rows(sheet) for sheet in workbook.sheets if sheet.is_visible)


@contextmanager
def _opened(file: IO[bytes], source: str) -> Iterator[Workbook]:
    try:
        yield Workbook(file)
    except (BadZipFile, LookupError, OverflowError, RuntimeError) as error:
        raise RunError(f"{source} is not an .xlsx workbook that can be read: {error}") from None


def _sheets_to_read(
    workbook: Workbook, url_column: str | None
) -> Iterator[tuple[Sheet, Iterator[Row]]]:
    is_any_read, without_the_column = False, []
    for sheet in (each for each in workbook.sheets if each.is_visible):
        rows = _rows(workbook, sheet)
        top = list(islice(rows, SAMPLE_ROWS))
        cells = [cell for _, row in top for cell in row]
        has_urls = any(map(holds_url, cells))
        if (has_urls and not url_column) or any(is_header_name(c, url_column) for c in cells):
            is_any_read = True
            yield sheet, chain(top, rows)
        elif has_urls:
            without_the_column.append(sheet)
    if not is_any_read:  # the first one's error then lists the columns that it has
        yield from ((sheet, _rows(workbook, sheet)) for sheet in without_the_column)


def _rows(workbook: Workbook, sheet: Sheet) -> Iterator[Row]:
    links, values = workbook.links(sheet), _Values()
    for number, cells in workbook.rows(sheet):
        values.turn_to(number, cells)
        texts = [""] * max(cells)
        for column in cells:
            text = values.at((number, column))
            target = links.get((number, column))
            texts[column - 1] = Link.or_label(target, shown(text)) if target else text
        if any(texts) and not (texts[0].startswith("#") and not any(texts[1:])):
            yield number, texts


class _Values:
    """Of the current row, and of the top rows, where a formula's base URL is usually kept."""

    def __init__(self) -> None:
        self._rows: dict[int, dict[int, FormulaCell | str]] = {}
        self._current = 0

    def turn_to(self, number: int, cells: dict[int, FormulaCell | str]) -> None:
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
