"""The html_parser format: what the whole page's markup says, uninterpreted."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any, TypedDict

from htmlparse_spiders.errors import Code
from htmlparse_spiders.formats.comparing import has_view_column, steady_value
from htmlparse_spiders.formats.format import NO_COLUMN, Column, Either, Format, Schema
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.metadata import SECTION_KEYS

_REST = ("meta", "opengraph", "twitter", "headings", "links", "images", "text")
_FIGURE = re.compile(r"\s*\d[\d.,]*(?: ?[kKmM万]\b)?")
_LEVELS = Schema(propertyNames={"pattern": "^h[1-6]$"})


class Link(TypedDict):
    url: str
    text: str


class Image(TypedDict):
    src: str
    alt: str


class _Success(TypedDict, total=False):
    title: Annotated[str, Column("page_title")]
    lang: str
    description: Annotated[str, Column("page_description")]
    canonical: str
    favicon: str
    meta: dict[str, str]
    opengraph: dict[str, str]
    twitter: dict[str, str]
    headings: Annotated[dict[str, Annotated[list[str], Schema(minItems=1)]], _LEVELS]
    links: list[Link]
    images: list[Image]
    text: Annotated[str, Column("page_text")]
    word_count: Annotated[int, Schema(minimum=0), Column("page_word_count")]
    reading_time_min: Annotated[int, Schema(minimum=1), Column("page_reading_time_min")]


class _Error(TypedDict):
    code: Annotated[str, Schema(enum=["fetch_failed", "upstream_error"])]
    message: str


class _Failure(TypedDict, total=False):
    error: Annotated[_Error, NO_COLUMN]


class HtmlParser(_Success, _Failure):
    """It has `error` alone, or all the others."""


def _build(page: Page) -> dict[str, Any]:
    if (metadata := page.metadata) is None:
        assert page.error, "a page without metadata has an error"
        code = "upstream_error" if page.error.code is Code.EXTRACTION_FAILED else "fetch_failed"
        return {"error": {"code": code, "message": page.error.message}}
    return {key: getattr(metadata, key) for part in page.sections for key in SECTION_KEYS[part]}


def _steady(keys: Iterable[str], page: Page) -> Any:
    return [steady_value(page.results.drift, getattr(page.metadata, key)) for key in keys]


def _whole_page(page: Page) -> Any:
    *others, text = whole = _steady(_REST, page)
    if (drift := page.results.drift).rest and has_view_column(drift):
        # Plain text has no columns. `rest` has each figure but those of views.
        return [*others, _FIGURE.sub("", text), drift.rest]
    return whole


Value = Annotated[
    HtmlParser,
    Either(_Success, _Failure),
    Format(
        reads_metadata=True,
        build=_build,
        compared={"head": partial(_steady, ("title", "lang", "description", "canonical"))},
        compared_without_body={"whole page": _whole_page},
        text_of=lambda value: None if "error" in value else " ".join(value["text"].split()),
        csv_columns=(),  # every CSV has its main ones
    ),
]
