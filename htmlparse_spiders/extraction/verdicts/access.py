"""The fields that say whether the piece can be read, and why."""

from htmlparse_spiders.extraction.field import DerivedField, as_given, clean_flag
from htmlparse_spiders.extraction.layout.page_kind import NOTICES
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage
from htmlparse_spiders.extraction.verdicts.body_html import SIMPLIFIED_HTML
from htmlparse_spiders.extraction.verdicts.evidence import Verdict
from htmlparse_spiders.extraction.verdicts.judge import NO_OBSTACLE, find_obstacle, kind_of_text


def _final_verdict(page: ParsedPage) -> tuple[str, Verdict]:
    """The verdict, now that it is known what text is left."""
    rule, verdict = page.once(find_obstacle)
    if verdict.restrictions or verdict.has_content == bool(SIMPLIFIED_HTML.of(page)):
        return rule, verdict
    if verdict.has_content:
        return "no_text", Verdict("The page has a headline and no text below it")
    return "loader", Verdict("The loader gave the text", has_content=True, is_consumable=True)


def _described_verdict(page: ParsedPage) -> tuple[str, Verdict]:
    found = page.once(_final_verdict)
    return kind_of_text(page) if found == NO_OBSTACLE else found


def _restrictions(page: ParsedPage) -> Found | None:
    rule, verdict = page.once(_final_verdict)
    kinds = [kind.value for kind in verdict.restrictions]
    return Found(kinds, rule, verdict.evidence) if kinds else None


def _is_consumable(page: ParsedPage) -> Found:
    rule, verdict = page.once(_described_verdict)
    if verdict.is_consumable and ACCESS_RESTRICTIONS.of(page):
        return Found(False, "loader")
    return Found(verdict.is_consumable, rule, verdict.evidence)


def _reason(page: ParsedPage) -> Found:
    _, verdict = page.once(_described_verdict)
    is_overruled = bool(IS_CONSUMABLE.of(page)) != verdict.is_consumable
    return Found("The site's override decides." if is_overruled else verdict.reason, "")


def _needs_scripts(page: ParsedPage) -> Found | None:
    rule, verdict = page.once(_final_verdict)
    return Found(True, rule) if verdict.needs_scripts else None


def _is_notice(page: ParsedPage) -> Found | None:
    rule, verdict = page.once(_final_verdict)
    is_merely_empty = rule in ("no_text", "script_shell", "frameset")
    is_notice = rule in NOTICES or not (verdict.has_content or is_merely_empty)
    return Found(True, "") if is_notice else None


ACCESS_RESTRICTIONS = DerivedField("access_restrictions", as_given, derive=_restrictions)
IS_CONSUMABLE = DerivedField("is_consumable", clean_flag, derive=_is_consumable)
REASON = DerivedField("reason", as_given, derive=_reason)
NEEDS_SCRIPTS = DerivedField("needs_scripts", clean_flag, derive=_needs_scripts)
IS_NOTICE = DerivedField("is_notice", clean_flag, derive=_is_notice)
