"""What the rules on access and content answer, and the evidence that they share."""

from dataclasses import dataclass
from enum import StrEnum

from htmlparse_spiders.extraction.layout.headline import SEPARATOR
from htmlparse_spiders.extraction.page.strings import shortened
from htmlparse_spiders.extraction.piece import Piece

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
    is_script_shell: bool = False

    @property
    def reason(self) -> str:
        evidence = shortened(self.evidence, 120)
        return f"{self.finding}: “{evidence}”." if evidence else f"{self.finding}."


def is_refused(piece: Piece) -> bool:
    status = piece.document.status
    return status is not None and not 200 <= status < 300


def is_thin(piece: Piece) -> bool:
    """Whether the page has too little text of its own to be more than a notice."""
    return is_refused(piece) or piece.visible_chars < SMALL_PAGE or len(piece.body.text) < 700


def is_signed(piece: Piece) -> bool:
    """Whether the page presents a piece: a short story about robots is no robot check."""
    if is_refused(piece) or not piece.headline or not piece.body.text:
        return False
    heading = piece.body.blocks[piece.top].element
    # A date alone is not enough: block pages print the time of the request.
    is_dated = "published_at" in piece.values and (
        "author" in piece.values or "description" in piece.values or "publisher" in piece.values
    )
    return is_dated or heading.closest("article") is not None


def notices(piece: Piece) -> list[str]:
    """The lines that may say what a thin page is: its title, then its text from the top."""
    blocks = piece.body.blocks
    if piece.visible_chars >= SMALL_PAGE:
        blocks = blocks[max(piece.top - 3, 0) : piece.top + 12] + piece.body.kept[:8]
    lines = [block.text[:500] for block in blocks[:80] if block.link_chars < len(block.text)]
    return [piece.document.title[:200], *lines]


def notice_with(piece: Piece, key: str, lines: list[str] | None = None) -> str:
    """The first line with one of the phrases under `key`, or ""."""
    text = "\n".join(piece.once(notices) if lines is None else lines)
    if not (match := piece.phrases.search(key, text)):
        return ""
    start = max(text.rfind("\n", 0, match.start()), text.rfind(". ", 0, match.start())) + 1
    return text[start:].partition("\n")[0].strip()


def names(piece: Piece) -> list[str]:
    """What the page calls itself: the parts of its title, and its headline."""
    parts = SEPARATOR.split(piece.document.title[:200])[::2]
    return [*parts, piece.headline.text] if piece.headline else parts


def noscript_lines(piece: Piece) -> list[str]:
    return [element.text[:1000] for element in piece.document.tree.select("noscript")[:6]]
