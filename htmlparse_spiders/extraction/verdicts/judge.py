"""The rules that say what a page is, in order."""

from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.verdicts import open_pages, teasers, walls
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
    open_pages.script_shell,
    teasers.locked_markup,
    open_pages.video_page,
    open_pages.no_text,
    open_pages.index_page,
    open_pages.whole_piece,
)


def judge(page: ParsedPage) -> tuple[str, Verdict]:
    """The page's verdict, with the name of the rule that gave it."""
    return next((rule.__name__, verdict) for rule in RULES if (verdict := rule(page)))
