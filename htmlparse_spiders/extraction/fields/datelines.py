"""The dates that a page shows beside its headline or at its body's end."""

from collections.abc import Iterator
from typing import NamedTuple

from htmlparse_spiders.extraction.fields.date_text import dates_in
from htmlparse_spiders.extraction.piece import Piece
from htmlparse_spiders.extraction.tree import Element

_MASTHEAD = "header, [role=banner], #header, [class*=masthead i], [id*=masthead i], [class*=topbar i], [class*=top-bar i], [class*=today i], [class*=current-date i]"
_LABEL_REACH = 32


class Dateline(NamedTuple):
    raw: str
    label: str
    """"published", "updated", or "" where the page does not say."""


def datelines(piece: Piece, positions: list[int] | range) -> Iterator[Dateline]:
    blocks = piece.body.blocks
    for position in positions:
        block = blocks[position]
        text = block.text
        if len(text) > 200 or (piece.headline and position == piece.top):
            continue
        done = 0
        for stamp in dates_in(piece, text):
            before = text[max(done, stamp.start - _LABEL_REACH) : stamp.start]
            if not stamp.start and position and len(blocks[position - 1].text) < 25:
                before = blocks[position - 1].text
                before = "" if any(map(str.isdigit, before)) else before
            done = stamp.end
            label = label_of(piece, before)
            if label == "other_date" or not is_of_the_piece(piece, block.element, position):
                continue
            if label == "" and _is_sentence(text, stamp.end - stamp.start):
                continue
            yield Dateline(text[stamp.start : stamp.end], label)


def label_of(piece: Piece, before: str) -> str:
    """What the words before a date call it."""
    if not before.strip():
        return ""
    labels = ("other_date", "updated", "published")
    return next((label for label in labels if piece.phrases.search(label, before)), "")


def is_of_the_piece(piece: Piece, element: Element, position: int) -> bool:
    """Whether a date is neither a comment's, a teaser's nor today's in a masthead."""
    if piece.is_aside(element):
        return False
    if position >= piece.top:
        return True
    top = piece.body.blocks[piece.top].element
    masthead = element.closest(_MASTHEAD)
    if masthead is None or masthead.closest("article, main") is not None:
        return True
    return masthead in top.ancestors


def _is_sentence(text: str, date_chars: int) -> bool:
    rest = len(text) - date_chars
    return rest > 110 or (
        rest > 25 and text.endswith((".", "。", "!", "?", ":")) and text[-2:] != "m."
    )
