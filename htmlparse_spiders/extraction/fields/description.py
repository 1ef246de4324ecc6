"""The description: the page's own summary."""

from collections.abc import Iterator

from htmlparse_spiders.extraction.field import Field
from htmlparse_spiders.extraction.page.strings import plain
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_STANDFIRST_NAMES = ("standfirst", "subhead", "subtitle", "dek", "chapo", "excerpt", "summary")


def clean_description(page: ParsedPage, raw: str) -> str | None:
    text = plain(raw)
    is_unfilled = text.startswith(("{{", "${")) or text.lower() in ("null", "undefined", "none")
    return text if any(map(str.isalpha, text)) and not is_unfilled else None


def meta_tag(page: ParsedPage) -> Iterator[str]:
    yield from page.document.meta_values(
        "og:description",
        "description",
        "twitter:description",
        "dc.description",
        "dcterms.description",
        "dcterms.abstract",
        "citation_abstract",
    )


def json_ld(page: ParsedPage) -> Iterator[str]:
    yield from page.document.linked_data.about_piece("description")
    for product in page.document.linked_data.of_type("product")[:1]:
        yield from page.document.linked_data.texts(product, "description")


def standfirst(page: ParsedPage) -> Iterator[str]:
    if page.layout.headline:
        for block in page.body.blocks[page.layout.top + 1 : page.layout.top + 4]:
            names = (block.element.attr("class") or "").lower()
            is_named = any(name in names for name in _STANDFIRST_NAMES)
            if len(block.text) > 30 and (
                is_named or block.element.attr("itemprop") == "description"
            ):
                yield block.text


DESCRIPTION = Field("description", clean_description, (meta_tag, json_ld, standfirst))
