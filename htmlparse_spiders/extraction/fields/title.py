"""The title: the headline, without the site's name."""

from collections.abc import Iterator

from htmlparse_spiders.extraction.headline import LONGEST_TITLE, SEPARATOR, likeness, without_site
from htmlparse_spiders.extraction.piece import Piece
from htmlparse_spiders.extraction.rules import Field
from htmlparse_spiders.extraction.text import plain, tidy, words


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


def declared_in_heading(piece: Piece) -> Iterator[str]:
    """A heading often holds a section label or a subtitle as well."""
    if not (headline := piece.headline):
        return
    shown = words(headline.text)
    if any(words(title) == shown for title in _declared(piece)):
        return
    element = piece.body.blocks[headline.position].element
    parts = [words(text) for _, text in zip(range(8), element.stripped_strings, strict=False)]
    for title in _declared(piece):
        if words(title) in parts and len(title) * 2 > len(headline.text):
            yield title


def heading(piece: Piece) -> Iterator[str]:
    headline = piece.headline
    if headline and (headline.is_h1 or headline.agreement > 0.85):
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
        parts = SEPARATOR.split(title)
        # In a tab's title, a bar sets off a section or a site that we know by no other name.
        if len(parts) > 1 and "|" in parts[-2].replace("｜", "|").replace("ㅣ", "|"):
            sections = title.replace("｜", "|").replace("ㅣ", "|").split("|")
            first = sections[0]
            is_whole = (
                source != "title"
                and title != piece.document.title
                and title in set(piece.meta("og:title"))
            )
            if not is_whole and source != "json_ld":
                title = first if len(words(first)) > 2 else max(sections, key=len)
        yield title


TITLE = Field(
    "title",
    clean_title,
    (
        closest_to_hint,
        declared_in_heading,
        heading,
        json_ld,
        meta_tag,
        title_tag,
        first_heading,
        site_title,
        hint,
    ),
)
