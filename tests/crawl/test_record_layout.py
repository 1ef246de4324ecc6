"""Our exporters write a record in their own quicker way, and must lay it out as Scrapy does."""

from io import BytesIO

import pytest
from scrapy.exporters import JsonItemExporter, XmlItemExporter

from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.exporters import JsonExporter
from htmlparse_spiders.output.xml_records import XmlExporter

VALUES = {"url": "https://example.com/?a=<1>&b=é", "parse": {"ok": True, "all": [1, {}, [], ["x"]]}}


def written(kind, items, **options):
    exporter = kind(file := BytesIO(), **{"encoding": "utf-8"} | options)
    exporter.start_exporting()
    for item in items:
        exporter.export_item(item)
    exporter.finish_exporting()
    return file.getvalue()


@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize("fields", [None, {"parse": "document", "url": "link"}])
@pytest.mark.parametrize(
    ("ours", "scrapys"), [(JsonExporter, JsonItemExporter), (XmlExporter, XmlItemExporter)]
)
def test_records_among_other_items(ours, scrapys, fields, indent):
    items = [Record(VALUES), {"url": "another item"}, Record(VALUES)]
    options = {"indent": indent, "fields_to_export": fields}
    assert written(ours, items, **options) == written(scrapys, items, **options)


def test_in_xml_a_renamed_field_keeps_its_free_keys_as_values():
    record = Record(input={"a b": {"<": None, "c": ["\x00"]}})
    inner = [{"name": "<", "content": ""}, {"name": "c", "content": ["\ufffd"]}]
    expected = {"row": [{"name": "a b", "content": inner}]}
    ours = written(XmlExporter, [record], indent=2, fields_to_export={"input": "row"})
    assert ours == written(XmlItemExporter, [expected], indent=2)
