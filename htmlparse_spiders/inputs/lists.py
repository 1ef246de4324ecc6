"""Opening a list file, whatever its kind."""

import gzip
import io
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast
from zipfile import BadZipFile

from w3lib.encoding import read_bom

from htmlparse_spiders.errors import RunError, failing_to
from htmlparse_spiders.inputs.archives import archive_pages, is_archive
from htmlparse_spiders.inputs.delimited import MAX_LINE_LENGTH, Line, is_comment, text_rows
from htmlparse_spiders.inputs.json_rows import json_line_pages, json_pages
from htmlparse_spiders.inputs.older_encodings import decoded_lines
from htmlparse_spiders.inputs.tables import table_pages
from htmlparse_spiders.items import Page
from htmlparse_spiders.support.extras import require_extra
from htmlparse_spiders.support.json_arrays import array_items

_ZIP = b"PK\x03\x04"
_PARQUET = b"PAR1"
_BLOCK = 1 << 20
_START_BYTES = 4096
_JSON_ARRAY = re.compile(r'\s*\[(?:\s*(?:[{"\]]|$)|[ \t]*[\r\n])')


class ListFile:
    """A list that can be read more than once. Its content tells its kind."""

    def __init__(
        self,
        name: str,
        url_column: str | None,
        label: str | None = None,
        partition: dict[str, Any] | None = None,
    ) -> None:
        """`label` names the file in the ids of its rows. `partition` has columns for them all."""
        self._partition = partition or {}
        self._name = name
        self._url_column = url_column
        self.source = "standard input" if name == "-" else name
        self._label = label or Path(self.source).name
        self._copy: IO[bytes] | None = None
        if name == "-" and sys.stdin.isatty():
            raise RunError("- reads a list from a pipe or a file, and standard input is a terminal")
        with self._reading():
            if name == "-" or not Path(name).is_file():
                self._copy = tempfile.TemporaryFile()  # noqa: SIM115 - it lasts as long as the run
                with sys.stdin.buffer if name == "-" else Path(name).open("rb") as pipe:
                    os.set_blocking(pipe.fileno(), True)  # or a pause would pass for its end
                    shutil.copyfileobj(pipe, self._copy)
                self._copy.flush()

    def head(self, size: int) -> bytes:
        with self._open() as file:
            return file.read(size)

    @property
    def is_archive(self) -> bool:
        return is_archive(self._name) or self.head(5) == b"WARC/"

    def estimate_rows(self) -> int:
        """For a progress bar."""
        head = self.head(4)
        with self._open() as file:
            if head == _ZIP:
                from htmlparse_spiders.inputs.workbooks import count_rows  # slow to import

                return count_rows(file, self._label)
            if head == _PARQUET:
                return int(_parquet().count_parquet_rows(file))
            return sum(block.count(b"\n") for block in iter(partial(file.read, _BLOCK), b""))

    def __iter__(self) -> Iterator[Page]:
        if self.is_archive:
            with self._open(as_it_is=True) as file:
                yield from archive_pages(file, self.source)
            return
        head, label = self.head(4), self._label
        with self._open() as file:
            if head == _PARQUET or self._name.lower().endswith(".parquet"):
                rows = enumerate(
                    (self._partition | row for row in _parquet().parquet_rows(file)), 1
                )
                yield from json_pages(rows, label, self._url_column)
                return
            if head == _ZIP:
                from htmlparse_spiders.inputs.workbooks import workbook_pages  # slow to import

                yield from workbook_pages(file, label, self._url_column)
                return
            yield from self._text_pages(file)

    def _text_pages(self, file: IO[bytes]) -> Iterator[Page]:
        encoding, bom = read_bom(start := file.read(_START_BYTES))
        file.seek(len(bom or b""))
        is_array = _JSON_ARRAY.match(start[file.tell() :].decode(encoding or "utf-8", "replace"))
        with io.TextIOWrapper(file, encoding or "utf-8", "surrogateescape") as text:
            # An array is often one line, of any length.
            pieces = enumerate(iter(partial(text.readline, _BLOCK), ""))
            lines = pieces if is_array else self._lines(text)
            lines = lines if encoding else decoded_lines(lines)
            yield from self._array_pages(lines) if is_array else self._line_pages(lines)

    def _array_pages(self, pieces: Iterator[Line]) -> Iterator[Page]:
        values = enumerate(array_items(piece for _, piece in pieces), 1)
        return json_pages(values, self._label, self._url_column)

    def _line_pages(self, lines: Iterator[Line]) -> Iterator[Page]:
        top: list[Line] = []
        for line in lines:
            top.append(line)
            if line[1].strip() and not is_comment(line[1]):
                break
        first = top[-1][1].lstrip() if top else ""
        if "\0" in first or first.startswith("%PDF"):
            raise RunError(f"{self.source} is not a list of URLs; save it as .xlsx or UTF-8 text")
        lines = chain(top, lines)
        name = self._name.lower().removesuffix(".gz")
        if _JSON_ARRAY.match(first):  # below a comment, or in a fence
            return self._array_pages(line for line in lines if not is_comment(line[1]))
        if first.startswith("{"):
            return json_line_pages(lines, self._label, self._url_column)
        rows = text_rows(lines, name.endswith((".csv", ".tsv")), self._url_column)
        return table_pages(rows, self._label, self._url_column)

    def _lines(self, text: IO[str]) -> Iterator[Line]:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE_LENGTH), ""), 1):
            if len(line) == MAX_LINE_LENGTH:
                raise RunError(f"line {number} of {self.source} is over 64 MiB long")
            yield number, line.removeprefix("\ufeff")  # files joined end to end

    @contextmanager
    def _open(self, as_it_is: bool = False) -> Iterator[IO[bytes]]:
        with (
            self._reading(),
            open(
                self._copy.fileno() if self._copy else self._name, "rb", closefd=not self._copy
            ) as file,
        ):
            file.seek(0)
            is_gzip = not as_it_is and file.read(2) == b"\x1f\x8b"
            file.seek(0)
            yield cast("IO[bytes]", gzip.GzipFile(fileobj=file)) if is_gzip else file

    def _reading(self) -> AbstractContextManager[None]:
        damage = EOFError, zlib.error, ValueError, SyntaxError, BadZipFile
        return failing_to(f"read {self.source}", *damage)


def _parquet() -> Any:
    require_extra("parquet", "pyarrow")
    return import_module("htmlparse_spiders.inputs.parquet")
