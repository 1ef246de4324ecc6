"""Pieces that are cut short: a few paragraphs, if any, and then a prompt."""

import re
from itertools import chain

from htmlparse_spiders.extraction.body import Block
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.phrases import phrases_for
from htmlparse_spiders.extraction.verdicts.evidence import Restriction, Verdict, notice_with

# A piece about paywalls quotes their words.
_QUOTED = re.compile('["“„«][^"“”„«»]{1,200}["”“»]')
_LONGEST_PROMPT = 400
_SHORT_BODY = 1500
_LONGEST_TEASER = 600
"""Up to this many characters, any prompt shows a cut."""
_PROMPT_KEYS = ("gate", "offer", "adblock")
_SENTENCE_ENDS = tuple(".!?。！？\"'”“’»«)）」")
_PAYWALL = "[class*=paywall i], [id*=paywall i], [class*=regwall i], [data-paywall]"


def adblock_prompt(page: ParsedPage) -> Verdict | None:
    if len(page.body.text) > _SHORT_BODY:
        return None
    lines = _lines(page)
    if not (line := notice_with(page, "adblock", [*lines, page.document.title[:200]])):
        return None
    teaser = _teaser(page, line)
    is_gate = any(notice_with(page, key, lines) for key in ("gate", "to_go_on"))
    # A plea beside a short piece that is all there blocks nothing.
    if teaser and not _ends_abruptly(teaser) and not is_gate:
        return None
    finding = "The page withholds its content from ad blockers"
    return Verdict(finding, line, (Restriction.ADBLOCK,), has_content=bool(teaser))


def prompt_after_cut(page: ParsedPage) -> Verdict | None:
    blocks, zone = page.body.blocks, page.once(_prompt_zone)
    phrases, lines = page.language.own_phrases, _lines(page)
    likely = phrases.mentioning("gate", [line.lower() for line in lines])
    if not phrases.search("gate", "\n".join(lines[number] for number in likely)):
        return None
    for position in zone:
        prompt = blocks[position].text
        is_gate = page.phrases.search("gate", _QUOTED.sub("", prompt))
        if not is_gate or _gates_a_feature(page, prompt):
            continue
        if _is_about_another(page, position) or _goes_on(page, position):
            continue
        near = (blocks[at] for at in zone if -1 <= at - position <= 6)
        around = [block.text for block in near if not (block.kept and len(block.text) > 250)]
        if _follows_whole_piece(page, position):
            continue
        if kind := _kind(page, prompt, around):
            return _cut(page, prompt, kind)
    return None


def locked_markup(page: ParsedPage) -> Verdict | None:
    """The markup says "not free", which whole articles say too, and the body shows a cut."""
    if len(page.body.text) > 2 * _SHORT_BODY or not (claim := page.once(_paywall_markup)):
        return None
    teaser = _teaser(page, "")
    chars = sum(len(block.text) for block in teaser)
    offer = notice_with(page, "offer", _lines(page)[:40])
    is_cut = _ends_abruptly(teaser) or _declared_chars(page) > 2 * chars + 500
    # An offer of other pieces is no sign that this one goes on.
    offer = "" if _is_about_other_pieces(page, offer) and not _trails_off(teaser) else offer
    if (is_cut and chars < _SHORT_BODY) or (offer and (is_cut or chars < 1000)):
        return _cut(page, offer or claim, Restriction.SUBSCRIPTION)
    return None


def offer_after_cut(page: ParsedPage) -> Verdict | None:
    """Text that trails off into an offer, or into a paywall's box."""
    if len(page.body.text) > 2 * _SHORT_BODY:
        return None
    lines = _lines(page)
    if not (offer := notice_with(page, "offer", lines)):
        return None
    teaser = _teaser(page, offer)
    is_boxed = any(offer in box.text for box in page.document.tree.select(_PAYWALL)[-4:])
    is_boxed = is_boxed and not _is_about_other_pieces(page, offer)
    if (_trails_off(teaser) and page.page_type == "article") or (is_boxed and len(teaser) <= 3):
        return _cut(page, offer, _kind(page, offer, lines[-8:]) or Restriction.SUBSCRIPTION)
    return None


def _prompt_zone(page: ParsedPage) -> list[int]:
    """The positions of the short blocks around the body's end; all of a short body's."""
    blocks, span = page.body.blocks, page.layout.span
    start, chars = span.stop, 0
    reach = _SHORT_BODY if len(page.body.text) < 4 * _SHORT_BODY else _SHORT_BODY // 3
    while start > min(page.layout.top, span.start) and chars < reach and span.stop - start < 40:
        start -= 1
        chars += len(blocks[start].text) * blocks[start].kept
    # A locked page may keep its prompt in a dialog at the very end.
    ahead = 300 if len(page.body.text) < _SHORT_BODY and page.once(_paywall_markup) else 14
    positions = range(start, min(span.stop + ahead, len(blocks)))
    return [at for at in positions if len(blocks[at].text) <= _LONGEST_PROMPT]


def _lines(page: ParsedPage) -> list[str]:
    return [page.body.blocks[position].text for position in page.once(_prompt_zone)]


def _gates_a_feature(page: ParsedPage, prompt: str) -> bool:
    """Whether a prompt is about comments or the like, and does not just throw them in."""
    if not (feature := page.phrases.search("not_the_piece", prompt)):
        return False
    piece = page.phrases.search("this_piece", prompt[: feature.start()])
    return not (piece and " " in piece[0] and " and " in prompt[piece.end() : feature.start()])


def _is_about_another(page: ParsedPage, position: int) -> bool:
    """Whether a prompt is a badge on another story. A paywall's box may be an aside too."""
    element = page.body.blocks[position].element
    follows_cut = (
        0 <= position - page.layout.span.stop <= 3 and len(page.body.text) < 2 * _SHORT_BODY
    )
    if follows_cut and element.closest("li, nav, [class*=comment i], [class*=related i]") is None:
        return False
    return page.asides.contain(element)


def _follows_whole_piece(page: ParsedPage, position: int) -> bool:
    """Whether a prompt is a mere offer: the text has ended, and nothing speaks of more of it."""
    blocks = page.body.blocks
    prompt = blocks[position].text
    teaser = _teaser(page, prompt)
    if not teaser or _trails_off(teaser):
        return False
    near = (block.text for block in blocks[max(position - 1, 0) : position + 3])
    box = [prompt, *(text for text in near if len(text) < 120 and text != teaser[-1].text)]
    if any(page.phrases.search("this_piece", text) for text in box):
        return False
    chars = sum(len(block.text) for block in teaser)
    if page.once(_paywall_markup) and chars < _SHORT_BODY:
        return False
    if _is_about_other_pieces(page, prompt) or notice_with(page, "mail", box):
        return True
    # English prompts are told apart in full; those of other languages only by the words above.
    return chars > _LONGEST_TEASER and bool(phrases_for("en").search("gate", prompt))


def _is_about_other_pieces(page: ParsedPage, prompt: str) -> bool:
    is_general = any(page.phrases.search(key, prompt) for key in ("other_pieces", "mail"))
    return is_general and not page.phrases.search("this_piece", prompt)


def _trails_off(teaser: list[Block]) -> bool:
    return bool(teaser) and teaser[-1].text.endswith(("…", "...", "…]", "...]"))


def _goes_on(page: ParsedPage, position: int) -> bool:
    """Whether the page's text continues below the prompt."""
    pitch = pitch_at(page, page.body.blocks[position])
    later = page.body.blocks[position + 1 : page.layout.span.stop]
    return sum(len(b.text) for b in later if b.kept and b.start not in pitch) > _LONGEST_TEASER


def pitch_at(page: ParsedPage, prompt: Block) -> set[int]:
    """The starts of a prompt's blocks: those in a small box of its own, and later sales talk."""
    kept, box = page.body.kept, prompt.element
    before = next((block for block in reversed(kept) if block.start < prompt.start), None)
    shared = set(before.element.ancestors) if before else set()
    for outer in prompt.element.ancestors:
        if outer in shared or not isinstance(outer, Element):
            break
        if len(" ".join(outer.text.split())) <= 2 * _LONGEST_PROMPT:
            box = outer
    return {
        block.start
        for block in [block for block in kept if block.start >= prompt.start][:40]
        if box in (block.element, *block.element.ancestors)
        or (len(block.text) <= _LONGEST_PROMPT and _sells(page, block.text))
    }


def _sells(page: ParsedPage, text: str) -> bool:
    return any(page.phrases.search(key, text) for key in ("paid", "account", *_PROMPT_KEYS))


def _kind(page: ParsedPage, prompt: str, around: list[str]) -> Restriction | None:
    """What the prompt asks for; None where it is a mere "read more"."""
    is_free, has_price = (bool(notice_with(page, key, around)) for key in ("free_account", "price"))
    if page.phrases.search("free_account", prompt):
        return Restriction.LOGIN
    if page.phrases.search("price", prompt):
        return Restriction.SUBSCRIPTION
    if is_free and not (has_price and notice_with(page, "paid", [prompt])):
        return Restriction.LOGIN
    if has_price or notice_with(page, "paid", [prompt, *around]):
        return Restriction.SUBSCRIPTION
    if page.phrases.search("account", prompt):
        return Restriction.LOGIN
    is_paid = page.once(_paywall_markup) or page.phrases.search("member", prompt)
    return Restriction.SUBSCRIPTION if is_paid else None


def _cut(page: ParsedPage, prompt: str, kind: Restriction) -> Verdict:
    wall = "log-in" if kind is Restriction.LOGIN else "paywall"
    if teaser := _teaser(page, prompt):
        chars = sum(len(block.text) for block in teaser)
        finding = f"The text stops after {chars:,} characters, at a {wall}"
        return Verdict(finding, prompt, (kind,), has_content=True)
    return Verdict(f"A {wall} stands in place of the text", prompt, (kind,))


def _teaser(page: ParsedPage, prompt: str) -> list[Block]:
    """The body's paragraphs before the prompt."""
    teaser: list[Block] = []
    for block in page.body.kept:
        if len(block.text) < 30 or block.element.tag in ("h1", "h2", "h3", "figcaption"):
            continue
        is_short = len(block.text) <= _LONGEST_PROMPT
        if is_short and prompt and prompt in block.text and teaser:
            break
        if not is_short or not any(page.phrases.search(key, block.text) for key in _PROMPT_KEYS):
            teaser.append(block)
    return teaser


def _ends_abruptly(teaser: list[Block]) -> bool:
    paragraphs = [block.text for block in teaser if len(block.text) > 100]
    last = paragraphs[-1] if paragraphs else teaser[-1].text if teaser else ""
    return last.endswith("...") or not last.endswith(_SENTENCE_ENDS)


def _paywall_markup(page: ParsedPage) -> str:
    data = page.document.linked_data
    for node in chain(data.works, *(data.objects(work, "hasPart", 4) for work in data.works)):
        if node.get("isAccessibleForFree") in (False, "false", "False"):
            return "isAccessibleForFree: false"
    is_locked = "locked" in page.document.meta_values("article:content_tier")
    return "content_tier: locked" if is_locked else ""


def _declared_chars(page: ParsedPage) -> int:
    data = page.document.linked_data
    count = next(data.about_piece("wordCount"), "")
    return max(
        len(data.article_body), 5 * int(count) if count.isdecimal() and len(count) < 7 else 0
    )
