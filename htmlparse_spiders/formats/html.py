"""The html format: the page's markup, as text."""

from typing import TYPE_CHECKING, Annotated

from htmlparse_spiders.formats.format import Format
from htmlparse_spiders.items import Page

if TYPE_CHECKING:
    from htmlparse_spiders.extraction.page.document import Document


def _load(document: "Document", page: Page) -> str:
    from htmlparse_spiders.readers.table import reader_of

    return reader_of(page).markup(page, document.tree)


Value = Annotated[
    str | None,
    Format(
        load=_load,
        file_ending="html",
        file_encoding="utf-8-sig",  # the mark outranks a <meta> that names the old encoding
    ),
]
