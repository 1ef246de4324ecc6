"""The sheets and cells of an .xlsx file, read a row at a time."""

import posixpath
import re
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time
from functools import cached_property, lru_cache, partial
from itertools import product
from typing import IO, NamedTuple, TypeAlias
from zipfile import ZipFile

from lxml import etree
from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.cell import column_index_from_string, get_column_letter, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601

from htmlparse_spiders.inputs.formulas import Place

Element: TypeAlias = etree._Element

_MAX_LINKED_CELLS = 2_000_000
_HAS_CONTENT = etree.XPath("boolean(*/*)", regexp=False)
_PARSING = {"resolve_entities": False, "remove_comments": True, "remove_pis": True}
# Only what must be escaped: openpyxl escapes nothing, so its "_x1080_" is meant as it stands.
_ESCAPE = re.compile("_x(00[01][0-9A-F]|005F)_")


class FormulaCell(NamedTuple):
    formula: str
    saved: str | None


class Sheet(NamedTuple):
    name: str
    part: str
    is_visible: bool


class Workbook:
    """Tags are matched without their namespaces, which differ in a Strict workbook."""

    def __init__(self, file: IO[bytes]) -> None:
        self._zip = ZipFile(file)
        self._parts = {_plain_path(name): name for name in self._zip.namelist()}
        self._main = main = self._part("", "officeDocument") or "xl/workbook.xml"
        paths = {id_: _plain_path(to, main) for id_, to in self._targets(main, "worksheet").items()}
        self.sheets = [
            Sheet(each.get("name", ""), path, each.get("state") in (None, "visible"))
            for each in self._elements(main, "sheet")
            if (path := paths.get(_relation_id(each)))
        ]
        is_1904 = any(
            each.get("date1904") in ("1", "true") for each in self._elements(main, "workbookPr")
        )
        self._epoch = MAC_EPOCH if is_1904 else WINDOWS_EPOCH

    def count_rows(self, sheet: Sheet) -> int:
        """Roughly, and without parsing the sheet."""
        with self._zip.open(self._parts[sheet.part]) as file:
            return sum(block.count(b"</row>") for block in iter(partial(file.read, 1 << 20), b""))

    def rows(self, sheet: Sheet) -> Iterator[tuple[int, dict[int, FormulaCell | str]]]:
        """Each row's number, and its filled cells by column."""
        number = 0
        filled_down: dict[str, Translator] = {}
        for row in self._elements(sheet.part, "row"):
            number, column = _row_number(row, number), 0
            cells: dict[int, FormulaCell | str] = {}
            # A sheet that was formatted to its end has a million rows of empty cells.
            for cell in row.iterchildren("{*}c") if _HAS_CONTENT(row) else ():
                letters = cell.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) if letters else column + 1
                parts = {_name(part.tag): part for part in cell}
                text = self._saved_text(cell, parts)
                if "f" in parts:
                    formula = _formula(parts["f"], (number, column), filled_down)
                    cells[column] = FormulaCell(formula, text)
                elif text:
                    cells[column] = text.strip()
            if cells:
                yield number, cells

    def links(self, sheet: Sheet) -> dict[Place, str]:
        """A link may span a whole column, so it is kept only for the rows that the sheet has."""
        targets = self._targets(sheet.part, "hyperlink")
        links: dict[Place, str] = {}
        numbers: list[int] = []
        number, room = 0, _MAX_LINKED_CELLS
        for each in self._elements(sheet.part, "row", "hyperlink") if targets else ():
            if _name(each.tag) == "row":
                insort(numbers, number := _row_number(each, number))
            elif target := targets.get(_relation_id(each)):
                target += f"#{each.get('location')}" if each.get("location") else ""
                left, top, right, bottom = [n or 1 for n in range_boundaries(each.get("ref", ""))]
                rows = numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
                columns = range(left, right + 1)
                if (room := room - len(rows) * max(len(columns), 1)) < 0:
                    raise ValueError(f"it has links on over {_MAX_LINKED_CELLS:,} cells")
                links |= dict.fromkeys(product(rows, columns), target)
        return links

    def _saved_text(self, cell: Element, parts: dict[str, Element]) -> str | None:
        """None for a formula whose result was not saved."""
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
        number = int(value) if value.strip("+- \n").isdecimal() else float(value)
        if code := self._date_formats.get(cell.get("s", "0")):
            with suppress(OverflowError, ValueError):
                return _shown(from_excel(number, self._epoch, is_timedelta_format(code)))
        return _shown(number)

    @cached_property
    def _strings(self) -> list[str]:
        part = self._part(self._main, "sharedStrings")
        return list(map(_rich_text, self._elements(part, "si"))) if part else []

    @cached_property
    def _date_formats(self) -> dict[str, str]:
        """By style number."""
        if not (part := self._part(self._main, "styles")):
            return {}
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
        paths = (_plain_path(target, owner) for target in self._targets(owner, kind).values())
        return next((path for path in paths if path in self._parts), None)

    def _targets(self, owner: str, kind: str) -> dict[str, str]:
        """What the part `owner` refers to, by id."""
        part = _plain_path(f"_rels/{posixpath.basename(owner)}.rels", owner)
        return {
            each.get("Id", ""): each.get("Target", "")
            for each in (self._elements(part, "Relationship") if part in self._parts else ())
            if each.get("Type", "").endswith(f"/{kind}")
        }

    def _elements(self, part: str, *names: str) -> Iterator[Element]:
        """Each is let go once it has been read, so memory stays flat."""
        with self._zip.open(self._parts[part]) as file:
            tags = [f"{{*}}{name}" for name in names]
            for _, element in etree.iterparse(file, tag=tags, **_PARSING):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]


def _plain_path(path: str, owner: str = "") -> str:
    """Some programs write backslashes, or one name in two letter cases."""
    path = posixpath.join("/", posixpath.dirname(owner), path.replace("\\", "/").lower())
    return posixpath.normpath(path).lstrip("/")


@lru_cache(maxsize=256)
def _name(tag: object) -> str:
    return str(tag).rpartition("}")[2]


def _relation_id(element: Element) -> str:
    for name, value in element.items():
        if name.endswith("}id"):
            return str(value)
    return ""


def _row_number(row: Element, last: int) -> int:
    return int(float(row.get("r") or last + 1))


def _rich_text(element: Element) -> str:
    """Without its phonetic guides."""
    text = ""
    for part in element:
        if (name := _name(part.tag)) == "t":
            text += part.text or ""
        elif name == "r":
            text += part.findtext("{*}t") or ""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text


def _formula(formula: Element, place: Place, filled_down: dict[str, Translator]) -> str:
    """A formula that was filled down is saved once, in the first of its cells."""
    if formula.get("t") == "shared":
        name = f"{get_column_letter(place[1])}{place[0]}"
        with suppress(KeyError, TranslatorError, TokenizerError):
            if not formula.text:
                return str(filled_down[formula.get("si")].translate_formula(name))
            filled_down[formula.get("si")] = Translator(f"={formula.text}", name)
    return f"={formula.text or ''}"


def _shown(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return str(value)
