"""What the rules on access and content answer, and the evidence that they share."""

from dataclasses import dataclass
from enum import StrEnum

from htmlparse_spiders.extraction.layout.notice_cues import message_blocks
from htmlparse_spiders.extraction.page.strings import shortened
from htmlparse_spiders.extraction.parsed_page import ParsedPage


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


def _notices(page: ParsedPage) -> list[str]:
    return [*(block.text[:500] for block in message_blocks(page.layout)), page.document.title[:200]]


def notice_with(page: ParsedPage, key: str, lines: list[str] | None = None) -> str:
    """The first line with one of the phrases under `key`, or ""."""
    text = "\n".join(page.once(_notices) if lines is None else lines)
    if not (match := page.phrases.search(key, text)):
        return ""
    start = max(text.rfind("\n", 0, match.start()), text.rfind(". ", 0, match.start())) + 1
    return text[start:].partition("\n")[0].strip()
