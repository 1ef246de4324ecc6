"""The shape of a record, for type checkers. At run time each of these is a plain dict."""

from htmlparse_spiders.formats.chunks import Chunk
from htmlparse_spiders.formats.details import Details, Heading, Source
from htmlparse_spiders.formats.html_parser import HtmlParser, Image, Link
from htmlparse_spiders.formats.parse import (
    Consumability,
    OriginallyPublished,
    Parse,
    ParseData,
    PrimaryContent,
    PrimaryImage,
    Scrape,
    Text,
    Video,
)
from htmlparse_spiders.formats.product import Product
from htmlparse_spiders.formats.record import Error, Fetch, Origin, RecordDict
from htmlparse_spiders.formats.structured import Structured

__all__ = [
    "Chunk",
    "Consumability",
    "Details",
    "Error",
    "Fetch",
    "Heading",
    "HtmlParser",
    "Image",
    "Link",
    "Origin",
    "OriginallyPublished",
    "Parse",
    "ParseData",
    "PrimaryContent",
    "PrimaryImage",
    "Product",
    "RecordDict",
    "Scrape",
    "Source",
    "Structured",
    "Text",
    "Video",
]
