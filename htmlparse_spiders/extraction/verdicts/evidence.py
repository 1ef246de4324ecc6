"""What the rules on access and content answer, and the evidence that they share."""

from dataclasses import dataclass
from enum import StrEnum

from htmlparse_spiders.extraction.fields.authors.author import AUTHOR
from htmlparse_spiders.extraction.fields.dates.published import PUBLISHED_AT
from htmlparse_spiders.extraction.fields.description import DESCRIPTION
from htmlparse_spiders.extraction.fields.publisher import PUBLISHER
from htmlparse_spiders.extraction.layout.headline import SEPARATOR
from htmlparse_spiders.extraction.page.strings import shortened
from htmlparse_spiders.extraction.parsed_page import ParsedPage

SMALL_PAGE = 2000
"""Visible characters. Real challenge pages stay under about 1,100."""


class Restriction(StrEnum):
    SUBSCRIPTION = "subscription-required"
    BOT = "bot-detected"
    CAPTCHA = "captcha"
    ADBLOCK = "adblock-detected"
    LOGIN = "login-required"
    GEO = "geo"
    OTHER = "other"


@dataclass(frozen=True)
class Verdict:
    finding: str
    """What the page is, as a sentence without its full stop."""
    evidence: str = ""
    """The words or the markup that show it."""
    restrictions: tuple[Restriction, ...] = ()
    has_content: bool = False
    is_consumable: bool = False
    needs_scripts: bool = False

    @property
    def reason(self) -> str:
        evidence = shortened(self.evidence, 120)
        return f"{self.finding}: “{evidence}”." if evidence else f"{self.finding}."


def has_error_status(page: ParsedPage) -> bool:
    status = page.document.status
    return status is not None and not 200 <= status < 300


def is_thin(page: ParsedPage) -> bool:
    """Whether the page has too little text of its own to be more than a notice."""
    return (
        has_error_status(page)
        or page.layout.visible_chars < SMALL_PAGE
        or len(page.body.text) < 700
    )


def presents_a_piece(page: ParsedPage) -> bool:
    """Whether the page presents a piece: a short story about robots is no robot check."""
    if has_error_status(page) or not page.layout.headline or not page.body.text:
        return False
    if page.body.blocks[page.layout.top].element.closest("article") is not None:
        return True
    # A date alone is not enough: block pages print the time of the request.
    has_more = DESCRIPTION.of(page) or PUBLISHER.of(page) or AUTHOR.of(page)
    return bool(has_more and PUBLISHED_AT.of(page))


def notices(page: ParsedPage) -> list[str]:
    """The lines that may say what a thin page is: its title, then its text from the top."""
    blocks = page.body.blocks
    if page.layout.visible_chars >= SMALL_PAGE:
        blocks = blocks[max(page.layout.top - 3, 0) : page.layout.top + 12] + page.body.kept[:8]
    lines = [block.text[:500] for block in blocks[:80] if block.link_chars < len(block.text)]
    return [page.document.title[:200], *lines]


def notice_with(page: ParsedPage, key: str, lines: list[str] | None = None) -> str:
    """The first line with one of the phrases under `key`, or ""."""
    text = "\n".join(page.once(notices) if lines is None else lines)
    if not (match := page.phrases.search(key, text)):
        return ""
    start = max(text.rfind("\n", 0, match.start()), text.rfind(". ", 0, match.start())) + 1
    return text[start:].partition("\n")[0].strip()


def page_names(page: ParsedPage) -> list[str]:
    """What the page calls itself: the parts of its title, and its headline."""
    parts = SEPARATOR.split(page.document.title[:200])[::2]
    return [*parts, page.layout.headline.text] if page.layout.headline else parts


def noscript_lines(page: ParsedPage) -> list[str]:
    return [element.text[:1000] for element in page.document.tree.select("noscript")[:6]]
