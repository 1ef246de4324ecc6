"""The language that the text is written in."""

import re

from htmlparse_spiders.extraction.field import Field
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_TAG = re.compile(r"([a-z]{2,3})(?:[-_][-_a-z0-9]*)?")


def clean_language(page: ParsedPage, raw: str) -> str | None:
    tag = _TAG.fullmatch(raw.strip().lower())
    return tag[1] if tag and tag[1] != "und" else None


LANGUAGE = Field(
    "language",
    clean_language,
    {
        "text": lambda page: [page.language.detected],
        "declared": lambda page: [page.language.declared],
    },
)
