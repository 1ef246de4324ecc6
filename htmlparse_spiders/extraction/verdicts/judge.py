"""The rules that say what a page is, in order."""

from dataclasses import replace

from htmlparse_spiders.extraction.layout.page_kind import NOTICES, SHELL
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.verdicts import open_pages, stand_ins, teasers, walls
from htmlparse_spiders.extraction.verdicts.evidence import Restriction, Verdict

# What may keep a page from showing its text. The first rule that answers settles the matter.
OBSTACLES = (
    walls.legal_block,
    walls.challenge_markup,
    stand_ins.judged("region_block", Restriction.GEO),
    stand_ins.judged("challenge"),
    teasers.adblock_prompt,
    teasers.prompt_after_cut,
    walls.payment_status,
    walls.login_status,
    stand_ins.judged("age_or_password_gate", Restriction.OTHER),
    stand_ins.judged("login_form", Restriction.LOGIN),
    open_pages.http_error,
    *map(stand_ins.judged, NOTICES),
    teasers.offer_after_cut,
    open_pages.frameset,
    stand_ins.script_shell,
    teasers.locked_markup,
    open_pages.video_page,
    open_pages.no_text,
)
# Where none does, these say what the text is. The last always answers.
KINDS = (open_pages.index_page, open_pages.whole_piece)
NO_OBSTACLE = "", Verdict("The page shows its text", has_content=True)
# These guess that a page has no piece, and yield to a user's rule that finds its body.
_GUESSES = (*NOTICES, "frameset", SHELL)


def find_obstacle(page: ParsedPage) -> tuple[str, Verdict]:
    """A verdict with the name of the rule that gave it, or `NO_OBSTACLE`."""
    has_users_body = page.is_body_given and bool(page.body.text)
    for rule in (open_pages.no_text,) if page.document.file_kind else OBSTACLES:
        if not (has_users_body and rule.__name__ in _GUESSES) and (verdict := rule(page)):
            return rule.__name__, replace(verdict, has_content=True) if has_users_body else verdict
    return NO_OBSTACLE


def kind_of_text(page: ParsedPage) -> tuple[str, Verdict]:
    """It reads several fields that the body does not need, and so is a step of its own."""
    return next((rule.__name__, verdict) for rule in KINDS if (verdict := rule(page)))
