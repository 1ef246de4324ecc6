"""Feed exporters for records. Other people's items get Scrapy's own behaviour."""

import codecs
import csv
import json
import logging
from collections.abc import Iterable
from typing import IO, Any, Self

from itemadapter import ItemAdapter
from scrapy import exporters
from scrapy.crawler import Crawler
from scrapy.utils.serialize import ScrapyJSONEncoder

from htmlparse_spiders.items.record import Record
from htmlparse_spiders.items.rules_file import read_rules
from htmlparse_spiders.options import options_of
from htmlparse_spiders.output.files import json_bytes, record_bytes, safe_json
from htmlparse_spiders.output.long_cells import LongCells
from htmlparse_spiders.output.rows import ROW_COLUMNS, Row
from htmlparse_spiders.output.spreadsheet import OwnFields, Spreadsheet
from htmlparse_spiders.support.parts import Part

logger = logging.getLogger(__name__)

_JSON_ESCAPES = "htmlparse-json"


def _escaped(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return json.dumps(error.object[error.start : error.end])[1:-1], error.end


codecs.register_error(_JSON_ESCAPES, _escaped)


def chosen_fields(exporter: exporters.BaseItemExporter, record: Record | Row) -> dict[str, Any]:
    """A record is plain data, so there is no need for Scrapy's slow walk through every value."""
    is_whole = exporter.fields_to_export is None
    return record if is_whole else dict(exporter.get_serialized_fields(record))


STORED_FIELDS = Part[Iterable[str]]("stored_fields")
"""The user's own, in records being exported. A CSV must know them before its first row."""


def _as_json(value: Any) -> Any:
    try:
        return ScrapyJSONEncoder().default(value)
    except TypeError:  # a workbook's cell can hold a duration
        return str(value)


_PLAIN = vars(ScrapyJSONEncoder(ensure_ascii=False, default=_as_json))


class _Recoded:
    """A file that is given UTF-8 JSON, and holds it in another encoding, with escapes as needed."""

    def __init__(self, file: IO[bytes], encoding: str) -> None:
        self._file = file
        self._encoder = codecs.getincrementalencoder(encoding)(_JSON_ESCAPES)

    def write(self, content: bytes) -> None:
        self._file.write(self._encoder.encode(content.decode()))


class _SafeJson(exporters.BaseItemExporter):
    """Scrapy's JSON exporters raise on text that a page can hold, or that the encoding cannot."""

    encoder: Any

    def __init__(self, file: Any, encoding: str | None = None, **options: Any) -> None:
        if encoding and codecs.lookup(encoding).name != "utf-8":
            file, encoding = _Recoded(file, encoding), "utf-8"
        options.setdefault("default", _as_json)
        super().__init__(file, encoding=encoding, **options)  # type: ignore[call-arg]
        self._is_plain = vars(self.encoder) == _PLAIN

    def _json(self, item: Any) -> bytes:
        """A record takes a quicker way, unless an option changes how JSON is written."""
        if self._is_plain and isinstance(item, Record):
            return record_bytes(chosen_fields(self, item), self._encode)
        return self._encode(dict(self.get_serialized_fields(item)))

    def _encode(self, value: Any) -> bytes:
        return safe_json(self.encoder.encode(value))


class JsonLinesExporter(_SafeJson, exporters.JsonLinesItemExporter):
    def export_item(self, item: Any) -> None:
        self.file.write(self._json(item) + b"\n")


class JsonExporter(_SafeJson, exporters.JsonItemExporter):
    def export_item(self, item: Any) -> None:
        comma = b"," if self.indent is None else b",\n"
        self.file.write(self._json(item) if self.first_item else comma + self._json(item))
        self.first_item = False


class CsvExporter(exporters.CsvItemExporter):
    """The first item settles whether the columns are a record's or the project's own."""

    def __init__(self, file: Any, **options: Any) -> None:
        # A character that the encoding lacks is written as &#321; and so is not lost.
        options.setdefault("errors", "xmlcharrefreplace")
        super().__init__(file, **options)
        self._quoting = options.get("quoting", csv.QUOTE_ALL)
        self._sheet: Spreadsheet | None = None
        self._has_other_items = self._has_warned = False
        self._own = OwnFields()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *arguments: Any, **options: Any) -> Self:
        exporter, chosen = cls(*arguments, **options), options_of(crawler)
        sites = read_rules(chosen.rules).values() if chosen.rules else ()
        stored = STORED_FIELDS.of(crawler) or ()
        exporter._own = OwnFields(
            (*(name for site in sites for name in site.own), *stored),
            bool(chosen.content_loader or chosen.metadata_loader),
        )
        if columns := ROW_COLUMNS.of(crawler):
            exporter._sheet = exporter._start_sheet()
            exporter._sheet.start(columns)
        return exporter

    def finish_exporting(self) -> None:
        if self._sheet:
            self._sheet.flush()
        super().finish_exporting()

    def export_item(self, item: Any) -> None:
        is_record = isinstance(item, Record)
        if is_record and not self._has_other_items and not self._sheet:
            self._sheet = self._start_sheet()
        if is_record and self._sheet:
            self._sheet.add(item)
        elif isinstance(item, Row) and self._sheet:
            self._sheet.write(item)
        elif not is_record and not self._sheet:
            self._has_other_items = True
            super().export_item(item)
        else:
            if not self._has_warned:
                self._has_warned = True
                logger.warning(
                    "Records and other items cannot share CSV columns, so one kind is written "
                    "as JSON. Give each its own feed, with the item_classes option."
                )
            self.csv_writer.writerow([json_bytes(ItemAdapter(item).asdict()).decode()])

    def _start_sheet(self) -> Spreadsheet:
        if self.include_headers_line and codecs.lookup(self.stream.encoding).name == "utf-8":
            self.stream.write("\ufeff")  # or Excel reads the file in a legacy encoding
        writer = csv.writer(self.stream, self.csv_writer.dialect, quoting=self._quoting)
        return Spreadsheet(
            writer.writerow,
            self.fields_to_export,
            self._own,
            LongCells(self.stream.buffer),
            has_header=self.include_headers_line,
        )
