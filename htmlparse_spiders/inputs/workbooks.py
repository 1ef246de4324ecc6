"""An .xlsx workbook as a list."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from typing import IO, Any

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.urls import looks_like_url
from htmlparse_spiders.inputs.tables import SAMPLE_ROWS, Row, is_header_name, table_pages
from htmlparse_spiders.items import Page


def workbook_pages(file: IO[bytes], source: str, url_column: str | None) -> Iterator[Page]:
    """The rows of every visible sheet that holds URLs, or has a column for them."""
    from openpyxl import load_workbook

    warnings.filterwarnings("ignore", module=re.escape("openpyxl."))  # about styles, unused here
    try:
        workbook = load_workbook(file, read_only=True, data_only=True)
    except Exception as error:  # openpyxl lets through whatever the zip and XML readers raise
        raise RunError(f"{source} is not an .xlsx workbook: {error}") from None
    sheets = []
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some programs declare too few rows
        cells = [cell for _, row in islice(_rows(sheet), SAMPLE_ROWS) for cell in row]
        has_header = any(is_header_name(cell, url_column) for cell in cells)
        if sheet.sheet_state == "visible" and (has_header or any(map(looks_like_url, cells))):
            sheets.append((sheet, has_header))
    if url_column:  # if no sheet has the column, the first one's error lists those it has
        sheets = [each for each in sheets if each[1]] or sheets
    for sheet, _ in sheets:
        name = source if len(workbook.worksheets) == 1 else f"{source}, sheet {sheet.title}"
        yield from table_pages(_rows(sheet), name, url_column)


def _rows(sheet: Any) -> Iterator[Row]:
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [_text(value) for value in values]
        if any(cells) and not (cells[0].startswith("#") and not any(cells[1:])):
            yield number, cells


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else str(value).strip()
