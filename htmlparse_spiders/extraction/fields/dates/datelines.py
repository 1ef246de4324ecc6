"""The dates that a page shows beside its headline or at its body's end."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from htmlparse_spiders.extraction.fields.dates.parsing import dates_in, may_hold_date
from htmlparse_spiders.extraction.page.strings import texts_of
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_MASTHEAD = """header, [role=banner], #header, [class*=masthead i], [id*=masthead i],
    [class*=topbar i], [class*=top-bar i], [class*=today i], [class*=current-date i]"""
_LABEL_REACH = 32


class Dateline(NamedTuple):
    raw: str
    position: int
    label: str
    """"published", "updated", or "" where the page does not say."""


def datelines(page: ParsedPage, positions: Sequence[int]) -> Iterator[Dateline]:
    blocks = page.body.blocks
    for position in positions:
        block = blocks[position]
        # Prose may open with its date, as a press release does.
        is_prose = len(block.text) > 200 or bool(
            page.layout.headline and position == page.layout.top
        )
        if is_prose and not 0 <= position - page.layout.top <= 3:
            continue
        text = block.text[:70] if is_prose else block.text
        if not may_hold_date(page, text):
            continue
        stamps = list(dates_in(page, text))
        # Style sheets set apart what the markup runs together: "TravelMarch 4, 20245 min".
        spaced = " ".join(texts_of(block.element))
        if spaced != text and spaced.replace(" ", "") == text.replace(" ", ""):
            apart = list(dates_in(page, spaced))
            text, stamps = (spaced, apart) if len(apart) > len(stamps) else (text, stamps)
        done = 0
        for stamp in stamps:
            before = text[max(done, stamp.start - _LABEL_REACH) : stamp.start]
            if not stamp.start and position and len(blocks[position - 1].text) < 25:
                before = blocks[position - 1].text
                before = "" if any(map(str.isdigit, before)) else before
            done = stamp.end
            label = label_of(page, before)
            if label == "other_date" or not is_of_the_piece(page, block.element, position):
                continue
            if is_prose and not _opens(page, text, stamp.start, stamp.end):
                continue
            if not is_prose and label == "" and _is_sentence(page, text, stamp.end - stamp.start):
                continue
            yield Dateline(text[stamp.start : stamp.end], position, label)


def _opens(page: ParsedPage, text: str, start: int, end: int) -> bool:
    """Whether the date is set off from the prose: "Berlin, 3 May 2024 – The minister …"."""
    before, after = text[:start].rstrip(), text[end:].lstrip()
    is_first = not before or before.endswith((",", "(")) or label_of(page, before) == "published"
    is_glued = not before and text[end : end + 1].isupper()
    return is_glued or (is_first and start < 35 and after.startswith(tuple(".:|-–—)/(")))


def opening_datelines(page: ParsedPage) -> list[Dateline]:
    return list(islice(datelines(page, page.layout.opening), 8))


def label_of(page: ParsedPage, before: str) -> str:
    """What the words before a date call it."""
    if not before.strip():
        return ""
    labels = ("other_date", "updated", "published")
    return next((label for label in labels if page.phrases.search(label, before)), "")


def is_of_the_piece(page: ParsedPage, element: Element, position: int) -> bool:
    """Whether a date is neither a comment's, a teaser's nor today's in a masthead."""
    if page.asides.hold_block(position):
        return False
    if position >= page.layout.top:
        return True
    top = page.body.blocks[page.layout.top].element
    if element.closest("article, main") is None and top.closest("article, main") is not None:
        return False
    masthead = element.closest(_MASTHEAD)
    if masthead is None or masthead.closest("article, main") is not None:
        return True
    return masthead in top.ancestors


def _is_sentence(page: ParsedPage, text: str, date_chars: int) -> bool:
    rest = len(text) - date_chars
    has_stop = text.endswith((".", "。", "!", "?", ":")) and not text.endswith("m.")
    return rest > 110 or (rest > 25 and has_stop and not page.phrases.starts("by", text))
