"""The chunks format: the Markdown in pieces for a search index."""

import re
from bisect import bisect_right
from collections import Counter
from operator import itemgetter
from typing import Annotated, TypedDict
from urllib.parse import quote

from htmlparse_spiders.formats.comparing import content_parts
from htmlparse_spiders.formats.format import Format, Schema
from htmlparse_spiders.formats.markdown import body_markdown, markdown_of
from htmlparse_spiders.items import Page
from htmlparse_spiders.support.digests import digest

_NOT_IN_A_URL = re.compile(r'[\s"%<>`]')


class Chunk(TypedDict):
    id: Annotated[str, Schema(pattern="^[0-9a-f]{32}$")]
    headings: list[str]
    url: str | None
    text: str


def _address_of(page: str | None, anchor: str | None) -> str | None:
    if not anchor:
        return page
    fragment = _NOT_IN_A_URL.sub(lambda found: quote(found[0], errors="replace"), anchor)
    return f"{(page or '').partition('#')[0]}#{fragment}"


def _build(page: Page) -> list[Chunk] | None:
    from htmlparse_spiders.extraction.writing.chunking import pieces_of
    from htmlparse_spiders.extraction.writing.markdown_places import pages_of

    if page.error or not page.content:
        return None
    # A redirect may add a token of the day, so an id is made of the URL as it was listed.
    name = page.url or page.path or page.base_url
    address = (page.fetch and page.fetch.final_url) or name
    chunks, seen = list[Chunk](), Counter[bytes]()
    markdown = markdown_of(page) or ""
    pages = pages_of(markdown, page.content.page_starts)
    for piece in pieces_of(markdown, page.content.outline, page.chunk_size):
        headings = [each.text for each in piece.path if each.text]
        anchor = next((each.anchor for each in reversed(piece.path) if each.anchor), None)
        if pages:
            anchor = pages[max(bisect_right(pages, piece.start, key=itemgetter(0)) - 1, 0)][1]
        key = digest([name or "", *headings, piece.text])
        seen[key] += 1
        key = key if seen[key] == 1 else digest([key.hex(), str(seen[key])])
        url = _address_of(address, anchor)
        chunks.append({"id": key.hex(), "headings": headings, "url": url, "text": piece.text})
    return chunks


Value = Annotated[
    list[Chunk] | None,
    Format(
        content_fields=("simplified_html", "outline", "page_starts"),
        converts=body_markdown,
        build=_build,
        compared=content_parts(),
        text_of=lambda chunks: "\n\n".join(chunk["text"] for chunk in chunks),
    ),
]
