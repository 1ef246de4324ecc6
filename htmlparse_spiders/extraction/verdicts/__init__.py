"""The verdicts on a page: what it is, and whether it can be read."""

from htmlparse_spiders.extraction.piece import Piece
from htmlparse_spiders.extraction.verdicts import contents, teasers, walls
from htmlparse_spiders.extraction.verdicts.verdict import Verdict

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
    contents.http_error,
    contents.soft_error,
    contents.consent_page,
    contents.interstitial,
    teasers.offer_after_cut,
    contents.script_shell,
    teasers.locked_markup,
    contents.video_page,
    contents.no_text,
    contents.index_page,
    contents.whole_piece,
)


def judge(piece: Piece) -> tuple[str, Verdict]:
    """The page's verdict, with the name of the rule that gave it."""
    return next((rule.__name__, verdict) for rule in RULES if (verdict := rule(piece)))
