"""An .xlsx workbook as a list."""

from collections.abc import Iterator
from itertools import islice
from typing import IO
from zipfile import BadZipFile

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.inputs.cells import Formula, Labelled, Link, holds_url, shown
from htmlparse_spiders.inputs.formulas import Unknown, evaluate
from htmlparse_spiders.inputs.tables import (
    SAMPLE_ROWS,
    Row,
    is_header_name,
    table_pages,
)
from htmlparse_spiders.inputs.xlsx import Cell, Place, Sheet, Workbook
from htmlparse_spiders.items import Page


def workbook_pages(file: IO[bytes], source: str, url_column: str | None) -> Iterator[Page]:
    """The rows of every visible sheet that holds URLs, or has a column for them."""
    try:
        workbook = Workbook(file)
        for sheet, links in _sheets_to_read(workbook, url_column):
            name = source if len(workbook.sheets) == 1 else f"{source}, sheet {sheet.name}"
            yield from table_pages(_rows(workbook, sheet, links), name, url_column)
    except (BadZipFile, LookupError, RuntimeError) as error:
        raise RunError(f"{source} is not an .xlsx workbook: {error}") from None


def _sheets_to_read(
    workbook: Workbook, url_column: str | None
) -> list[tuple[Sheet, dict[Place, str]]]:
    with_urls, with_header = [], []
    for sheet in (each for each in workbook.sheets if each.is_visible):
        links = workbook.links(sheet)
        cells = [c for _, row in islice(_rows(workbook, sheet, links), SAMPLE_ROWS) for c in row]
        if has_header := any(is_header_name(cell, url_column) for cell in cells):
            with_header.append((sheet, links))
        if has_header or any(map(holds_url, cells)):
            with_urls.append((sheet, links))
    # If no sheet has the column, the first one's error lists those it has.
    return with_header if url_column and with_header else with_urls


def _rows(workbook: Workbook, sheet: Sheet, links: dict[Place, str]) -> Iterator[Row]:
    values = _Values()
    for number, cells in workbook.rows(sheet):
        values.turn_to(number, cells)
        texts = [""] * max(cells, default=0)
        for column in cells:
            text = values.at((number, column))
            target = links.get((number, column))
            texts[column - 1] = Link.or_label(target, shown(text)) if target else text
        if any(texts) and not (texts[0].startswith("#") and not any(texts[1:])):
            yield number, texts


class _Values:
    """Of the current row, and of the top rows, where a formula's base URL is usually kept."""

    def __init__(self) -> None:
        self._rows: dict[int, dict[int, Cell | str]] = {}
        self._current = 0

    def turn_to(self, number: int, cells: dict[int, Cell]) -> None:
        if self._current > SAMPLE_ROWS:
            del self._rows[self._current]
        self._current, self._rows[number] = number, dict(cells)

    def at(self, place: Place) -> str:
        row, column = self._rows[place[0]], place[1]
        if isinstance(cell := row.get(column, ""), str):
            return cell
        text = cell.text or ""
        if cell.formula:
            # Set first, so that a formula that refers to itself ends.
            row[column] = unknown = Formula(cell.formula)
            try:
                text = evaluate(cell.formula, cell.text, self._text_at)
            except (Unknown, RecursionError):
                text, unknown.label = unknown, cell.text or cell.formula
        row[column] = result = text if isinstance(text, Labelled) else text.strip()
        return result

    def _text_at(self, place: Place) -> str:
        if place[0] not in self._rows or isinstance(text := self.at(place), Formula):
            raise Unknown
        return shown(text)
