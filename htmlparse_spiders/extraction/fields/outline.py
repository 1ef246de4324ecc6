"""The body's headings, and where a PDF's pages start."""

from typing import Any

from htmlparse_spiders.extraction.field import DerivedField, as_given
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage
from htmlparse_spiders.extraction.verdicts.body_html import SIMPLIFIED_HTML
from htmlparse_spiders.extraction.writing.headings import heading_outline
from htmlparse_spiders.extraction.writing.markdown_places import letters

_OPENING = 40


def _outline(page: ParsedPage) -> Found | None:
    headings = heading_outline(page.body, SIMPLIFIED_HTML.of(page) or "")
    return Found(headings, "") if headings else None


def _page_starts(page: ParsedPage) -> Found | None:
    if page.document.file_kind != "PDF":
        return None
    starts: list[dict[str, Any]] = []
    count = 0
    for block in page.document.tree.select("body :is(p, pre, table, h1, h2, h3, h4, h5, h6)"):
        own, anchor = letters(block.text), block.attr("id")
        if anchor and not (starts and starts[-1]["anchor"] == anchor):
            starts.append({"anchor": anchor, "at": count, "opening": own[:_OPENING]})
        count += len(own) * (block.tag != "h1")  # the title is not in the body
    return Found(starts, "")


PAGE_STARTS = DerivedField("page_starts", as_given, derive=_page_starts)
OUTLINE = DerivedField("outline", as_given, derive=_outline)
