"""The verdict on a page that the model takes for a wall, a notice or a shell."""

from collections.abc import Callable
from http import HTTPStatus

from htmlparse_spiders.extraction.layout.notice_cues import SCRIPTS
from htmlparse_spiders.extraction.layout.page_kind import SHELL
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.verdicts.evidence import Restriction, Verdict, notice_with
from htmlparse_spiders.extraction.verdicts.walls import bot_check

Rule = Callable[[ParsedPage], Verdict | None]

_LONGEST_NOTICE = 1000
_STATUS_LINES = {f"{each.value} {each.phrase.lower()}" for each in HTTPStatus if each >= 400}


def _stand_in(page: ParsedPage) -> str | None:
    """The model's word, or else a status that the page has for its whole headline."""
    document = page.document
    if not (page.layout.visible_chars or document.title or document.tree.select_one(SCRIPTS)):
        return None  # an empty answer says nothing of why it is empty
    name = page.layout.headline.text if page.layout.headline else ""
    is_error = name.lower() in _STATUS_LINES and len(page.body.text) < _LONGEST_NOTICE
    return page.kind.stand_in or ("soft_error" if is_error else None)


def _judged(kind: str, finding: str, key: str, *restrictions: Restriction) -> Rule:
    """The rule for one kind. Its reason quotes a line with a phrase under `key`, or the first."""

    def rule(page: ParsedPage) -> Verdict | None:
        if page.once(_stand_in) != kind or page.document.status in (404, 410):
            return None
        line = notice_with(page, key) or page.body.text.partition("\n")[0] or page.document.title
        if kind == "challenge":
            return bot_check(page, line)
        # More than a message is worth keeping, whatever the page is.
        rest = sum(len(block.text) for block in page.body.kept if line not in block.text)
        return Verdict(finding, line, restrictions, has_content=rest > _LONGEST_NOTICE)

    rule.__name__ = kind
    return rule


challenge = _judged("challenge", "", "bot")
region_block = _judged(
    "region_block", "The page is not served to this region", "geo", Restriction.GEO
)
age_or_password_gate = _judged(
    "age_or_password_gate", "The page is private or behind a gate", "age_gate", Restriction.OTHER
)
login_form = _judged(
    "login_form", "A log-in stands in place of the page", "login", Restriction.LOGIN
)
soft_error = _judged(
    "soft_error", "The page says that it does not exist, or cannot be shown now", "not_found"
)
consent_page = _judged(
    "consent_page", "A request for consent stands in place of the page", "consent"
)
interstitial = _judged("interstitial", "The page only leads on to another", "leaving")


def script_shell(page: ParsedPage) -> Verdict | None:
    if page.kind.stand_in != SHELL or page.document.tree.select_one(SCRIPTS) is None:
        return None
    if page.document.rendered:
        return Verdict("The page stayed empty after its scripts ran", needs_scripts=True)
    finding = "The page is empty until its scripts run: use --render auto"
    return Verdict(finding, needs_scripts=True)
