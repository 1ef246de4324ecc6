"""Feed exporters for records. Other people's items get Scrapy's own behaviour."""

import logging
import re
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy import exporters
from scrapy.crawler import Crawler

from htmlparse_spiders.items.record import Record
from htmlparse_spiders.items.rules_file import read_rules
from htmlparse_spiders.output.files import json_bytes
from htmlparse_spiders.output.spreadsheet import OwnFields, Spreadsheet

logger = logging.getLogger(__name__)

_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_FREE_KEYS = ("meta", "opengraph", "twitter", "input", "fields", "json_ld", "properties")


def _chosen(exporter: exporters.BaseItemExporter, record: Record) -> dict[str, Any]:
    return dict(exporter.get_serialized_fields(record)) if exporter.fields_to_export else record


class JsonLinesExporter(exporters.JsonLinesItemExporter):
    def export_item(self, item: Any) -> None:
        if isinstance(item, Record):
            self.file.write(json_bytes(_chosen(self, item)) + b"\n")
        else:
            super().export_item(item)


class JsonExporter(exporters.JsonItemExporter):
    def export_item(self, item: Any) -> None:
        if isinstance(item, Record):
            self._add_comma_after_first()
            self.file.write(json_bytes(_chosen(self, item), self.indent or None))
        else:
            super().export_item(item)


class CsvExporter(exporters.CsvItemExporter):
    """The first item settles whether the columns are a record's or the project's own."""

    _sheet: Spreadsheet | None = None
    _has_warned = False
    _own = OwnFields()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *arguments: Any, **options: Any) -> Self:
        exporter, settings = cls(*arguments, **options), crawler.settings
        path = settings["HTMLPARSE_RULES"]
        sites = read_rules(path).values() if path else ()
        exporter._own = OwnFields(
            tuple(name for site in sites for name in site.own),
            bool(settings["HTMLPARSE_CONTENT_LOADER"] or settings["HTMLPARSE_METADATA_LOADER"]),
        )
        return exporter

    def finish_exporting(self) -> None:
        if self._sheet:
            self._sheet.flush()
        super().finish_exporting()

    def export_item(self, item: Any) -> None:
        is_record = isinstance(item, Record)
        if is_record and self._headers_not_written and not self._sheet:
            self._sheet = Spreadsheet(self.stream.buffer, self.fields_to_export, self._own)
        if is_record and self._sheet:
            self._sheet.add(item)
        elif not is_record and not self._sheet:
            super().export_item(item)
        else:
            if not self._has_warned:
                self._has_warned = True
                logger.warning(
                    "Records and other items cannot share CSV columns, so one kind is written "
                    "as JSON. Give each its own feed, with the item_classes option."
                )
            self.csv_writer.writerow([json_bytes(ItemAdapter(item).asdict()).decode()])


class XmlExporter(exporters.XmlItemExporter):
    def export_item(self, item: Any) -> None:
        super().export_item(_for_xml(item) if isinstance(item, Record) else item)


def _for_xml(value: Any, free_keys: bool = False) -> Any:
    """Scrapy writes keys as tag names, so the keys that pages and lists chose become values."""
    if isinstance(value, dict) and free_keys:
        return [{"name": _for_xml(k), "content": _for_xml(v, True)} for k, v in value.items()]
    if isinstance(value, dict):
        return {key: _for_xml(inner, key in _FREE_KEYS) for key, inner in value.items()}
    if isinstance(value, list):
        return [_for_xml(inner, free_keys) for inner in value]
    return "" if value is None else _NOT_IN_XML.sub("\ufffd", str(value))
