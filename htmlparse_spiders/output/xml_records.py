"""The XML feed exporter. Other people's items get Scrapy's own behaviour."""

import re
from collections.abc import Mapping
from typing import Any
from xml.sax.saxutils import escape

from scrapy.exporters import XmlItemExporter

from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.exporters import chosen_fields
from htmlparse_spiders.output.rows import Row

_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_TAG_NAME = re.compile(r"[A-Za-z_À-ÖØ-öø-ÿ][\w.-]*")
_FREE_KEYS = frozenset(("meta", "opengraph", "twitter", "input", "fields", "json_ld", "properties"))


class XmlExporter(XmlItemExporter):
    """A record is laid out as Scrapy would, but in one write, where Scrapy makes four a value."""

    def __init__(self, file: Any, **options: Any) -> None:
        super().__init__(file, **options)
        self._step = " " * (self.indent or 0)
        self._line_end = "\n" if self._step else ""
        renamed = self.fields_to_export if isinstance(self.fields_to_export, Mapping) else {}
        self._key_of = {name: key for key, name in renamed.items()}

    def export_item(self, item: Any) -> None:
        if not isinstance(item, Record | Row):
            super().export_item(item)
            return

        def has_free_keys(name: str) -> bool:
            return isinstance(item, Row) or self._key_of.get(name, name) in _FREE_KEYS

        margin = self._step * 2
        fields = [
            self._element(name, value, margin, has_free_keys(name))
            if _TAG_NAME.fullmatch(name)
            else self._pair(name, value, margin)
            for name, value in chosen_fields(self, item).items()
        ]
        text = self._parent(self.item_element, fields, self._step)
        if self.indent is not None and not self._line_end:
            text += "\n"
        self.stream.write(_NOT_IN_XML.sub("\ufffd", text))

    def _element(self, name: str, value: Any, margin: str, has_free_keys: bool) -> str:
        """Keys are tag names, so the keys that pages and lists chose become values."""
        if not isinstance(value, (dict, list)):
            text = "" if value is None else escape(str(value))
            return f"{margin}<{name}>{text}</{name}>{self._line_end}"
        element, inner = self._element, margin + self._step
        if isinstance(value, list):
            children = [element("value", each, inner, has_free_keys) for each in value]
        elif has_free_keys:
            children = [self._pair(key, each, inner) for key, each in value.items()]
        else:
            children = [element(key, each, inner, key in _FREE_KEYS) for key, each in value.items()]
        return self._parent(name, children, margin)

    def _pair(self, key: Any, value: Any, margin: str) -> str:
        inner = margin + self._step
        name = self._element("name", key, inner, False)
        return self._parent("value", [name, self._element("content", value, inner, True)], margin)

    def _parent(self, name: str, children: list[str], margin: str) -> str:
        end = self._line_end
        return f"{margin}<{name}>{end}{''.join(children)}{margin}</{name}>{end}"
