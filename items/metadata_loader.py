"""The item loader that fills `Metadata`."""

from typing import Any

from htmlparse_spiders.extraction.page import html_parser_fields
from htmlparse_spiders.extraction.writing.visible_text import ReadableBody
from htmlparse_spiders.items.base_loader import DocumentLoader
from htmlparse_spiders.items.metadata import SECTIONS, Metadata


def merged(maps: list[dict[str, Any]]) -> dict[str, Any]:
    """One map from several. For a repeated key the first wins."""
    result: dict[str, Any] = {}
    for mapping in maps:
        result |= {key: value for key, value in mapping.items() if key not in result}
    return result


def listed(values: list[Any]) -> list[Any]:
    return values


class MetadataLoader(DocumentLoader):
    """Subclass it, and name the subclass in `HTMLPARSE_METADATA_LOADER`.

    class Loader(MetadataLoader):
        def populate(self):
            super().populate()
            self.replace_css("title", "h1::text")
    """

    default_item_class = Metadata
    meta_out = opengraph_out = twitter_out = headings_out = staticmethod(merged)
    links_out = images_out = staticmethod(listed)

    def populate(self) -> None:
        document = self.document
        sections = self.context.get("sections", SECTIONS)
        if "metadata" in sections:
            self.add_value(None, html_parser_fields.head_fields(document))
        if set(sections) == {"metadata"}:
            return
        readable = ReadableBody(document.tree)
        if "headings" in sections:
            self.add_value("headings", html_parser_fields.headings(readable))
        if "links" in sections:
            self.add_value("links", html_parser_fields.links(document, readable))
            self.add_value("images", html_parser_fields.images(document, readable))
        if "text" in sections:
            self.add_value("text", readable.visible_text())
