"""The formulas in an .xlsx file, which calamine does not give. People build links with them."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, repeat
from typing import IO
from zipfile import ZipFile

from lxml import etree
from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.utils.cell import column_index_from_string, get_column_letter


class SheetFormulas:
    """Tags are matched without their namespaces, which differ in a Strict workbook."""

    def __init__(self, file: IO[bytes]) -> None:
        self._zip = ZipFile(file)
        self._parts = {_plain_path(name): name for name in self._zip.namelist()}
        main = next((p for kind, p in self._related("").values() if kind == "officeDocument"), "")
        related = self._related(main)
        self._sheets = {
            sheet.get("name"): related[value][1]
            for sheet in self._elements(main, "sheet")
            for name, value in sheet.items()
            if name.endswith("}id") and value in related
        }

    def rows(self, sheet: str) -> Iterator[dict[int, str]]:
        """The formulas of each row from the first, by column."""
        last = 0
        filled_down: dict[str, Translator] = {}
        for row in self._elements(self._sheets[sheet], "row"):
            number = int(float(row.get("r") or last + 1))
            yield from repeat({}, number - last - 1)
            formulas = {_column(each.getparent()): each for each in row.iter("{*}f")}
            yield {at: _text(each, number, at, filled_down) for at, each in formulas.items()}
            last = number

    def _related(self, owner: str) -> dict[str, tuple[str, str]]:
        """The kind and the path of each part that `owner` refers to, by id."""
        folder, name = posixpath.split(owner)
        return {
            each.get("Id"): (
                each.get("Type", "").rpartition("/")[2],
                _plain_path(each.get("Target", ""), folder),
            )
            for each in self._elements(_plain_path(f"_rels/{name}.rels", folder), "Relationship")
        }

    def _elements(self, part: str, name: str) -> Iterator[etree._Element]:
        """Each is let go once it has been read."""
        with self._zip.open(self._parts[part]) as file:
            for _, element in etree.iterparse(file, tag=f"{{*}}{name}", resolve_entities=False):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]


def _plain_path(path: str, folder: str = "") -> str:
    """Some programs write backslashes, or one name in two letter cases."""
    return posixpath.normpath(posixpath.join("/", folder, path.replace("\\", "/").lower()))


def _column(cell: etree._Element) -> int:
    """A cell that does not name its place follows the one before it."""
    for steps, each in enumerate(chain([cell], cell.itersiblings("{*}c", preceding=True))):
        if letters := each.get("r", "").rstrip("0123456789"):
            return int(column_index_from_string(letters)) + steps
    return steps + 1


def _text(
    formula: etree._Element, row: int, column: int, filled_down: dict[str, Translator]
) -> str:
    """A formula that was filled down is saved once, in the first of its cells."""
    if formula.get("t") == "shared":
        name = f"{get_column_letter(column)}{row}"
        with suppress(KeyError, TranslatorError, TokenizerError):
            if not formula.text:
                return str(filled_down[formula.get("si")].translate_formula(name))
            filled_down[formula.get("si")] = Translator(f"={formula.text}", name)
    return f"={formula.text or ''}"
