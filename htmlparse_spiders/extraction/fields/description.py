"""The description: the page's own summary."""

import re
from collections.abc import Iterator

from htmlparse_spiders.extraction.field import Field
from htmlparse_spiders.extraction.fields.declared import meta_tags
from htmlparse_spiders.extraction.page.strings import is_unfilled, plain
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_TAGS = """og:description description twitter:description dc.description dcterms.description
    dcterms.abstract citation_abstract"""
_STANDFIRST = re.compile("standfirst|subhead|subtitle|dek|chapo|excerpt|summary|^description", re.I)


def clean_description(page: ParsedPage, raw: str) -> str | None:
    text = plain(raw)
    return text if any(map(str.isalpha, text)) and not is_unfilled(text) else None


def _declared(page: ParsedPage) -> Iterator[str]:
    data = page.document.linked_data
    for node in data.works + data.of_type("product")[:1]:
        yield from data.texts(node, "description")


def _standfirst(page: ParsedPage) -> Iterator[str]:
    top = page.layout.top
    for block in page.body.blocks[top + 1 : top + 4] if page.layout.headline else ():
        names = f"{block.element.attr('itemprop')} {block.element.attr('class')}"
        if len(block.text) > 30 and _STANDFIRST.search(names):
            yield block.text


_RULES = {"meta_tag": meta_tags(_TAGS), "json_ld": _declared, "standfirst": _standfirst}
DESCRIPTION = Field("description", clean_description, _RULES)
