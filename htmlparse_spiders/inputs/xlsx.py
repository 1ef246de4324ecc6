"""The sheets and cells of an .xlsx file, Strict or Transitional.

openpyxl opens no Strict workbook, and gives links only for a workbook held whole in memory.
"""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time
from functools import partial
from typing import IO, NamedTuple, TypeAlias
from zipfile import ZipFile

from lxml import etree
from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.cell import column_index_from_string, get_column_letter, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601

from htmlparse_spiders.inputs.xml_names import local_name

Place = tuple[int, int]
"""A row and a column, each from 1."""

Element: TypeAlias = etree._Element

_MAX_LINKED_CELLS = 2_000_000
_HAS_CONTENT = etree.XPath("boolean(*/*)", regexp=False)
_PARSING = {"resolve_entities": False, "remove_comments": True, "remove_pis": True}


class Cell(NamedTuple):
    text: str | None
    """None for a formula whose result was not saved."""
    formula: str | None = None


class Sheet(NamedTuple):
    name: str
    part: str
    is_visible: bool


class Workbook:
    """Tags are matched without their namespaces, which are all that Strict changes here."""

    def __init__(self, file: IO[bytes]) -> None:
        self._zip = ZipFile(file)
        self._parts = set(self._zip.namelist())
        main = self._part("", "officeDocument") or "xl/workbook.xml"
        targets = self._relations(main, "worksheet")
        self.sheets = [
            Sheet(each.get("name", ""), _path(main, target), each.get("state") in (None, "visible"))
            for each in self._elements(main, "sheet")
            if (target := targets.get(_relation_id(each)))
        ]
        is_1904 = any(
            e.get("date1904") in ("1", "true") for e in self._elements(main, "workbookPr")
        )
        self._epoch = MAC_EPOCH if is_1904 else WINDOWS_EPOCH
        strings, styles = self._part(main, "sharedStrings"), self._part(main, "styles")
        self._strings = list(map(_rich_text, self._elements(strings, "si"))) if strings else []
        self._date_formats = self._read_date_formats(styles) if styles else {}

    def rows(self, sheet: Sheet) -> Iterator[tuple[int, dict[int, Cell]]]:
        """Each row's number, and its cells by column."""
        number = 0
        shared: dict[str | None, Translator] = {}
        for row in self._elements(sheet.part, "row"):
            number, column, cells = int(float(row.get("r") or number + 1)), 0, {}
            # A sheet that was formatted to its end has a million rows of empty cells.
            for cell in row.iterchildren("{*}c") if _HAS_CONTENT(row) else ():
                letters = cell.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) if letters else column + 1
                parts = {local_name(part.tag): part for part in cell}
                text = self._text(cell, parts)
                formula = _formula(parts["f"], (number, column), shared) if "f" in parts else None
                if text or formula:
                    cells[column] = Cell(text, formula)
            yield number, cells

    def links(self, sheet: Sheet) -> dict[Place, str]:
        links: dict[Place, str] = {}
        targets = self._relations(sheet.part, "hyperlink")
        room = _MAX_LINKED_CELLS
        for link in self._elements(sheet.part, "hyperlink") if targets else ():
            if target := targets.get(_relation_id(link)):
                target += f"#{link.get('location')}" if link.get("location") else ""
                left, top, right, bottom = (n or 1 for n in range_boundaries(link.get("ref", "")))
                if (room := room - abs((bottom - top + 1) * (right - left + 1))) < 0:
                    raise ValueError(f"it has links on over {_MAX_LINKED_CELLS:,} cells")
                for row in range(top, bottom + 1):
                    links |= {(row, column): target for column in range(left, right + 1)}
        return links

    def _text(self, cell: Element, parts: dict[str, Element]) -> str | None:
        if (kind := cell.get("t", "n")) == "inlineStr":
            return _rich_text(parts["is"]) if "is" in parts else ""
        value: str | None = parts["v"].text or "" if "v" in parts else None
        if not value:
            return value if kind == "str" else None
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return str(value in ("1", "true"))
        if kind == "d":
            return _shown(from_ISO8601(value))
        if kind != "n":
            return value
        number = float(value) if re.search("[.eE]", value) else int(value)
        if code := self._date_formats.get(cell.get("s", "0")):
            with suppress(OverflowError, ValueError):
                return _shown(from_excel(number, self._epoch, is_timedelta_format(code)))
        return _shown(number)

    def _read_date_formats(self, part: str) -> dict[str, str]:
        """By style number."""
        codes = {str(number): code for number, code in BUILTIN_FORMATS.items()}
        for formats in self._elements(part, "numFmts"):
            codes |= {each.get("numFmtId", ""): each.get("formatCode", "") for each in formats}
        return {
            str(number): code
            for styles in self._elements(part, "cellXfs")
            for number, style in enumerate(styles)
            if is_date_format(code := codes.get(style.get("numFmtId", ""), ""))
        }

    def _part(self, owner: str, kind: str) -> str | None:
        paths = (_path(owner, target) for target in self._relations(owner, kind).values())
        return next((path for path in paths if path in self._parts), None)

    def _relations(self, owner: str, kind: str) -> dict[str, str]:
        folder, name = posixpath.split(owner)
        part = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            each.get("Id", ""): each.get("Target", "")
            for each in (self._elements(part, "Relationship") if part in self._parts else ())
            if each.get("Type", "").endswith(f"/{kind}")
        }

    def _elements(self, part: str, name: str) -> Iterator[Element]:
        """Each whole element of that name. They and the rows are let go, so memory stays flat."""
        with self._zip.open(part) as file:
            tags = f"{{*}}{name}", "{*}row"
            for _, element in etree.iterparse(file, tag=tags, **_PARSING):
                if local_name(element.tag) == name:
                    yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]


def count_rows(file: IO[bytes]) -> int:
    """Roughly, and without parsing a sheet."""
    rows = 0
    with ZipFile(file) as archive:
        for name in filter(re.compile(r"worksheets/[^/]*$").search, archive.namelist()):
            with archive.open(name) as sheet:
                blocks = iter(partial(sheet.read, 1 << 20), b"")
                rows += sum(block.count(b"</row>") for block in blocks)
    return rows


def _path(owner: str, target: str) -> str:
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(owner), target)).lstrip("/")


def _relation_id(element: Element) -> str:
    return next((value for name, value in element.items() if name.endswith("}id")), "")


def _rich_text(element: Element) -> str:
    """Without its phonetic guides."""
    text = ""
    for part in element:
        if (name := local_name(part.tag)) == "t":
            text += part.text or ""
        elif name == "r":
            text += part.findtext("{*}t") or ""
    return text.replace("_x005F_", "_")


def _formula(formula: Element, place: Place, shared: dict[str | None, Translator]) -> str:
    """A formula that was filled down is saved once, in the first of its cells."""
    if formula.get("t") == "shared":
        name = f"{get_column_letter(place[1])}{place[0]}"
        with suppress(KeyError, TranslatorError, TokenizerError):
            if not formula.text:
                return str(shared[formula.get("si")].translate_formula(name))
            shared[formula.get("si")] = Translator(f"={formula.text}", name)
    return f"={formula.text or ''}"


def _shown(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return str(value)
