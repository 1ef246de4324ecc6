"""The rules that say what a page is, in order."""

from dataclasses import replace

from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.verdicts import open_pages, shells, teasers, walls
from htmlparse_spiders.extraction.verdicts.evidence import Verdict

# The first rule that answers settles the matter, and the last always answers.
RULES = (
    walls.legal_block,
    walls.region_block,
    walls.challenge,
    teasers.adblock_prompt,
    teasers.prompt_after_cut,
    teasers.payment_status,
    walls.age_or_password_gate,
    walls.login_form,
    open_pages.http_error,
    open_pages.soft_error,
    open_pages.consent_page,
    open_pages.interstitial,
    teasers.offer_after_cut,
    open_pages.frameset,
    shells.script_shell,
    teasers.locked_markup,
    open_pages.video_page,
    open_pages.no_text,
    open_pages.index_page,
    open_pages.whole_piece,
)
# These guess that a page has no piece, and yield to a user's rule that finds its body.
_GUESSES = (
    open_pages.soft_error,
    open_pages.consent_page,
    open_pages.interstitial,
    open_pages.frameset,
    shells.script_shell,
)


def judge(page: ParsedPage) -> tuple[str, Verdict]:
    """The page's verdict, with the name of the rule that gave it."""
    is_ruled = page.is_body_given and bool(page.body.text)
    rules = [rule for rule in RULES if not (is_ruled and rule in _GUESSES)]
    name, verdict = next((rule.__name__, verdict) for rule in rules if (verdict := rule(page)))
    return name, replace(verdict, has_content=True) if is_ruled else verdict
