"""The title: the headline, without the site's name."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from htmlparse_spiders.extraction.layout.headline import LONGEST_TITLE, likeness, without_site
from htmlparse_spiders.extraction.page.linked_data import types
from htmlparse_spiders.extraction.page.strings import plain, tidy, words
from htmlparse_spiders.extraction.page.tree import Element, Text
from htmlparse_spiders.extraction.piece import Piece
from htmlparse_spiders.extraction.rules import Field

_LABELS = """small, button, time, [class*=kicker i], [class*=overline i], [class*=topline i],
    [class*=eyebrow i], [class*=dachzeile i], [class*=subtitle i], [class*=sub-title i],
    [class*=subhead i], [class*=subline i], [class*=badge i], [class*=label i], [class*=date i]"""
_BAR = re.compile("[|｜ㅣ]")


def clean_title(piece: Piece, raw: str) -> str | None:
    return without_site(tidy(raw, 1000), piece.site).strip(" ¶") or None


def closest_to_hint(piece: Piece) -> Iterator[str]:
    if not piece.titles["hint"]:
        return
    hinted = set(words(piece.titles["hint"][0]))
    headings = [
        block.text
        for block in piece.body.blocks
        if block.element.tag in ("h1", "h2") and len(block.text) <= LONGEST_TITLE
    ]
    candidates = [*headings[:50], *_declared(piece)]
    best = max(candidates, key=lambda text: likeness(set(words(text)), hinted), default="")
    if likeness(set(words(best)), hinted) >= 0.6:
        yield best


def news_headline(piece: Piece) -> Iterator[str]:
    """A newsroom declares its headline without the labels that the page shows around it."""
    if not any(
        "news" in kind for node in piece.document.linked_data.articles for kind in types(node)
    ):
        return
    shown = piece.headline.text if piece.headline else ""
    for title in _of_the_piece(piece, "json_ld"):
        # Search engines' limit on length makes some cut it short.
        is_cut = title.endswith(("…", "...")) or (
            90 < len(title) < len(shown) and shown.startswith(title[:80])
        )
        if not is_cut:
            yield title


def heading_part(piece: Piece) -> Iterator[str]:
    """A heading often holds a section label or a subtitle as well."""
    if not (headline := piece.headline):
        return
    element = piece.body.blocks[headline.position].element
    parts = [
        tidy(child.text, 400) for child in islice(element, 12) if isinstance(child, Element | Text)
    ]
    parts = [part for part in parts if part and part in headline.text]
    if len(parts) < 2:
        return
    declared = [words(title) for title in _declared(piece)]
    whole = words(" ".join(parts))
    yield from (title for title in _declared(piece) if words(title) == whole)
    labels = [tidy(label.text, 400) for label in element.select(_LABELS)[:4]]
    if len(rest := [part for part in parts if part not in labels]) == 1:
        yield rest[0]
    if words(headline.text) not in declared:
        yield from (part for part in parts if words(part) in declared and len(part) > 15)
    # Style sheets set apart what the markup runs together.
    if any(
        a[-1].islower() and not b[0].islower() and len(b) > 8 and a + b in headline.text
        for a, b in pairwise(parts)
    ):
        yield " ".join(parts)


def heading(piece: Piece) -> Iterator[str]:
    headline = piece.headline
    if not headline or not (headline.is_h1 or headline.agreement > 0.85):
        return
    # A landing page's heading is a slogan, and its declared title says what the page is.
    is_slogan = headline.agreement < 0.3 and piece.page_type in ("service", "listing")
    if not is_slogan or not any(_of_the_piece(piece, "meta")):
        yield headline.text


def json_ld(piece: Piece) -> Iterator[str]:
    yield from _of_the_piece(piece, "json_ld")


def meta_tag(piece: Piece) -> Iterator[str]:
    yield from _of_the_piece(piece, "meta")


def title_tag(piece: Piece) -> Iterator[str]:
    yield from _of_the_piece(piece, "title")


def first_heading(piece: Piece) -> Iterator[str]:
    for block in piece.short_blocks(piece.opening[:8]):
        if block.element.tag in ("h1", "h2", "h3") and not piece.site.is_named(block.text):
            yield block.text


def site_title(piece: Piece) -> Iterator[str]:
    """A home page has no other title than its site's name."""
    yield from _declared(piece)


def hint(piece: Piece) -> Iterator[str]:
    yield plain(piece.document.title_hint or "")


def _declared(piece: Piece) -> list[str]:
    return [title for source in ("json_ld", "meta", "title") for title in piece.titles[source]]


def _of_the_piece(piece: Piece, source: str) -> Iterator[str]:
    for title in piece.titles[source]:
        if piece.site.is_named(title) or piece.phrases.is_all("no_headline", title):
            continue
        # In a tab's title, a bar sets off a section, or a site that we know by no other name.
        is_shown = piece.headline and piece.headline.text == title
        if not is_shown and (source == "title" or piece.document.title in piece.meta("og:title")):
            sections = _BAR.split(title)
            title = sections[0] if len(words(sections[0])) > 2 else max(sections, key=len)
        yield title


TITLE = Field(
    "title",
    clean_title,
    (
        closest_to_hint,
        news_headline,
        heading_part,
        heading,
        json_ld,
        meta_tag,
        title_tag,
        first_heading,
        site_title,
        hint,
    ),
)
