"""The html format: the page's markup, as text."""

import re
from typing import TYPE_CHECKING, Annotated, Any

from htmlparse_spiders.formats.comparing import steady_markup
from htmlparse_spiders.formats.format import Format
from htmlparse_spiders.items import Page

if TYPE_CHECKING:
    from htmlparse_spiders.extraction.page.document import Document

# Comments, and the tokens that a server makes for each answer.
_PASSING = re.compile(
    r"""<!--.*?(?:-->|\Z)|\bnonce["']? ?[=:] ?["']?[\w+/=-]*"""
    r"|<(?:input|meta)\s(?=[^<>]*?(?:csrf|token|nonce|viewstate|request.?id))[^<>]*>",
    re.IGNORECASE | re.DOTALL,
)


def _load(document: "Document", page: Page) -> str:
    from htmlparse_spiders.readers.table import reader_of

    return reader_of(page).markup(page, document.tree)


def _steady(page: Page) -> list[Any]:
    return steady_markup(page.results.drift, _PASSING.sub("", page.results.values["html"]))


def _text_of(markup: str) -> str:
    from htmlparse_spiders.extraction.page.tree import parse_markup

    return parse_markup(markup).to_text()


Value = Annotated[
    str | None,
    Format(
        load=_load,
        compared={"markup": _steady},
        text_of=_text_of,
        file_ending="html",
        file_encoding="utf-8-sig",  # the mark outranks a <meta> that names the old encoding
    ),
]
