"""The verdict on a page that the model takes for a wall, a notice or a shell."""

from collections.abc import Callable
from http import HTTPStatus

from htmlparse_spiders.extraction.layout.notice_cues import SCRIPTS
from htmlparse_spiders.extraction.layout.page_kind import SHELL
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.verdicts.evidence import Restriction, Verdict, notice_with
from htmlparse_spiders.extraction.verdicts.walls import bot_check

_LONGEST_NOTICE = 1000
_STATUS_LINES = {f"{each.value} {each.phrase.lower()}" for each in HTTPStatus if each >= 400}
# The reason quotes a line with a phrase under the key that is given here, or else the first.
_FINDINGS = {
    "challenge": ("bot", ""),
    "region_block": ("geo", "The page is not served to this region"),
    "age_or_password_gate": ("age_gate", "The page is private or behind a gate"),
    "login_form": ("login", "A log-in stands in place of the page"),
    "soft_error": ("not_found", "The page says that it does not exist, or cannot be shown now"),
    "consent_page": ("consent", "A request for consent stands in place of the page"),
    "interstitial": ("leaving", "The page only leads on to another"),
}


def _stand_in(page: ParsedPage) -> str | None:
    """The model's word, or else a status that the page has for its whole headline."""
    name = page.layout.headline.text if page.layout.headline else ""
    is_error = name.lower() in _STATUS_LINES and len(page.body.text) < _LONGEST_NOTICE
    return page.kind.stand_in or ("soft_error" if is_error else None)


def judged(kind: str, *restrictions: Restriction) -> Callable[[ParsedPage], Verdict | None]:
    key, finding = _FINDINGS[kind]

    def rule(page: ParsedPage) -> Verdict | None:
        if page.once(_stand_in) != kind or page.document.status in (404, 410):
            return None
        line = notice_with(page, key) or page.body.text.partition("\n")[0] or page.document.title
        if not line and page.document.tree.select_one(SCRIPTS) is None:
            return None  # an empty answer says nothing of why it is empty
        if kind == "challenge":
            return bot_check(page, line)
        # More than a message is worth keeping, whatever the page is.
        rest = sum(len(block.text) for block in page.body.kept if line not in block.text)
        return Verdict(finding, line, restrictions, has_content=rest > _LONGEST_NOTICE)

    rule.__name__ = kind
    return rule


def script_shell(page: ParsedPage) -> Verdict | None:
    if page.kind.stand_in != SHELL or page.document.tree.select_one(SCRIPTS) is None:
        return None
    if page.document.rendered:
        return Verdict("The page stayed empty after its scripts ran", needs_scripts=True)
    finding = "The page is empty until its scripts run: use --render auto"
    return Verdict(finding, needs_scripts=True)
