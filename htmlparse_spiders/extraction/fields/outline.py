"""The body's headings."""

from htmlparse_spiders.extraction.field import DerivedField, as_given
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage
from htmlparse_spiders.extraction.verdicts.body_html import SIMPLIFIED_HTML
from htmlparse_spiders.extraction.writing.headings import heading_outline


def _outline(page: ParsedPage) -> Found | None:
    headings = heading_outline(page.body, SIMPLIFIED_HTML.of(page) or "")
    return Found(headings, "") if headings else None


OUTLINE = DerivedField("outline", as_given, derive=_outline)
