"""The author: who wrote the piece."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from htmlparse_spiders.extraction.fields.date_text import dates_in
from htmlparse_spiders.extraction.fields.names import (
    clean_author,
    is_capitalised,
    is_personal,
    names_in,
)
from htmlparse_spiders.extraction.piece import Piece
from htmlparse_spiders.extraction.rules import Field
from htmlparse_spiders.extraction.tree import Element, collapse

_MARKED = "[class*=author i], [class*=byline i], [class*=autor i], [class*=auteur i], [rel~=author], a[href*='/author/'], a[href*='/authors/'], a[href*='/autor/'], [data-testid*=author i]"
_POSTER = "[data-author], .username, [class*=user-name], [class*=poster], .creator, .hnuser, a[href*='/user/'], a[href*='/users/'], a[href*='/u/'], a[href*='/members/'], a[href*='/profile/']"
_NOT_THE_NAME = re.compile(
    r"bio|desc|avatar|image|img|photo|foto|role|job|position|date|social|label|count|authori[tz]",
    re.I,
)
_SCHOLARLY_TAGS = ("citation_author", "dc.creator", "dcterms.creator")
_TAGS = (
    "author",
    "article:author",
    "parsely-author",
    "sailthru.author",
    "byl",
    "og:author",
    "og:article:author",
    "cxenseparse:author",
)
_UNSIGNED = ("listing", "collection", "product", "service")


def json_ld(piece: Piece) -> Iterator[str]:
    yield from _others_than_the_site(piece, _json_ld_authors(piece))


def citation_tag(piece: Piece) -> Iterator[str]:
    for key in _SCHOLARLY_TAGS:
        names = [_given_name_first(name) for name in piece.meta(key)]
        yield from _others_than_the_site(piece, ["\n".join(names)])


def microdata(piece: Piece) -> Iterator[str]:
    elements = piece.document.tree.select("[itemprop~=author], [property~=author]")[:20]
    own = [element for element in elements if not _is_of_another(piece, element)]
    if own and piece.body.page_type not in _UNSIGNED:
        # In a thread, each post has its author.
        same = [element for element in own if element.parent == own[0].parent]
        yield from _others_than_the_site(piece, ["\n".join(map(_item_name, same))])


def byline_text(piece: Piece) -> Iterator[str]:
    """A line such as "By Ada Reed" near the headline."""
    yield from _others_than_the_site(piece, _by_lines(piece, piece.opening))


def byline_element(piece: Piece) -> Iterator[str]:
    if piece.body.page_type not in _UNSIGNED:
        yield from _others_than_the_site(piece, _marked(piece, _MARKED, piece.opening))


def meta_tag(piece: Piece) -> Iterator[str]:
    if piece.body.page_type not in _UNSIGNED:
        lines = ("\n".join(piece.meta(key)) for key in _TAGS)
        yield from _others_than_the_site(piece, lines)


def first_poster(piece: Piece) -> Iterator[str]:
    if piece.body.page_type == "forum":
        yield from _marked(piece, _POSTER, piece.opening)


def closing_byline(piece: Piece) -> Iterator[str]:
    if piece.body.page_type not in _UNSIGNED:
        yield from _others_than_the_site(piece, _by_lines(piece, piece.closing))
        yield from _others_than_the_site(piece, _marked(piece, _MARKED, piece.closing))


def organisation(piece: Piece) -> Iterator[str]:
    """The site itself, where it signs an article."""
    if piece.body.page_type not in _UNSIGNED:
        yield from _json_ld_authors(piece)
        yield from _by_lines(piece, piece.opening)


def _json_ld_authors(piece: Piece) -> Iterator[str]:
    data = piece.document.linked_data
    for work in data.works:
        for key in ("author", "creator"):
            if names := list(data.texts(work, key)):
                people = [name for name in names if not piece.site.is_named(name)]
                yield "\n".join(map(collapse, people or names))


def _others_than_the_site(piece: Piece, candidates: Iterable[str]) -> Iterator[str]:
    for raw in candidates:
        if raw and not all(map(piece.site.is_named, names_in(piece, raw))):
            yield raw


def _given_name_first(name: str) -> str:
    family, comma, given = name.partition(", ")
    is_inverted = comma and "," not in given and (" " not in family or " " not in given)
    return f"{given} {family}" if is_inverted else name


def _is_of_another(piece: Piece, element: Element) -> bool:
    item = element.parent.closest("[itemscope]") if isinstance(element.parent, Element) else None
    kind = (item.attr("itemtype") or "") if item is not None else ""
    return kind.endswith(("Review", "Comment", "ImageObject", "Answer")) or piece.is_aside(element)


def _item_name(element: Element) -> str:
    name = element.select_one("[itemprop~=name]") or element
    return collapse(name.attr("content") or _spaced_text(name))


def _spaced_text(element: Element) -> str:
    """The element's text, with a bar between the parts that markup sets apart."""
    parts = [collapse(text[:300]) for text in islice(element.stripped_strings, 12)]
    return " ".join(parts)


def _by_lines(piece: Piece, positions: list[int] | range) -> Iterator[str]:
    phrases, blocks = piece.phrases, piece.body.blocks
    for position in positions:
        block = blocks[position]
        text = block.text
        if len(text) > 160 or (piece.headline and position == piece.top):
            continue
        if not (by := phrases.search("by", text)):
            continue
        before = text[: by.start()].rstrip()
        if before and not _may_precede_byline(piece, before):
            continue
        rest, element = text[by.end() :].strip(" :："), block.element
        if not rest and position + 1 < len(blocks):
            rest, element = blocks[position + 1].text[:160], blocks[position + 1].element
        rest = _up_to_next_part(element, rest)
        names = names_in(piece, rest)
        if not names or piece.is_aside(block.element):
            continue
        is_linked = any(
            link.text.strip() == names[0] for link in islice(element.iter_elements("a"), 9)
        )
        is_plain = by[0].count(" ") == 0 and ":" not in text[by.end() : by.end() + 2]
        if is_plain and not is_linked and text.endswith((".", "?", "!")) and len(text) > 40:
            continue
        if (
            all(is_personal(phrases, name) for name in names)
            or (" " not in names[0] and (is_linked or not is_plain or before))
            or (rest == names[0] and is_capitalised(phrases, rest))
        ):
            yield rest


def _may_precede_byline(piece: Piece, before: str) -> bool:
    if piece.phrases.search("other_role", before[-22:]) and not any(map(str.isdigit, before[-8:])):
        return False
    return before[-1] in "|•·-–—/,)" or before[-1].isdigit() or any(dates_in(piece, before))


def _up_to_next_part(element: Element, rest: str) -> str:
    """`rest`, cut where markup starts something new straight after the name."""
    for text in islice(element.stripped_strings, 20):
        text = collapse(text[:300])
        if len(text) > 4 and " " in text and rest.startswith(text):
            following = rest[len(text) :].lstrip()
            if following[:1].isupper() and not following.startswith(("AND ", "And ")):
                return text
    return rest


def _marked(piece: Piece, selector: str, positions: list[int] | range) -> Iterator[str]:
    """The names in the innermost elements that the markup calls an author's."""
    order = {position: rank for rank, position in enumerate(positions)}
    placed = []
    for element in piece.document.tree.select(selector)[:60]:
        position = piece.position_of(element)
        if (
            position is not None
            and position in order
            and element.tag not in ("body", "img", "meta")
        ):
            placed.append((order[position], position, element))
    found: list[tuple[int, Element, str]] = []
    for _, position, element in sorted(placed, key=lambda item: item[0])[:16]:
        if found and abs(position - found[0][0]) > 3:
            break
        names = element.attr("class") or ""
        if (_NOT_THE_NAME.search(names) and "name" not in names.lower()) or piece.is_aside(element):
            continue
        if element.closest("figure, blockquote") is not None or _has_other_role(
            piece, element, position
        ):
            continue
        if raw := _name_in(piece, element):
            outer = set(islice(element.ancestors, 8))
            found = [item for item in found if item[1] not in outer]
            found.append((position, element, raw))
    if found:
        first = found[0][1]
        kind = (first.tag, first.attr("class"))
        alike = [raw for _, element, raw in found if (element.tag, element.attr("class")) == kind]
        yield "\n".join(alike[:1] if piece.body.page_type == "forum" else alike)


def _has_other_role(piece: Piece, element: Element, position: int) -> bool:
    blocks = piece.body.blocks
    line, name = blocks[position].text[:300], next(element.stripped_strings, "")[:100]
    before = line[: max(line.find(name), 0)] or (blocks[position - 1].text if position else "")
    return len(before) < 200 and bool(
        piece.phrases.search("other_role", before[-24:]) and piece.phrases.search("by", before[-8:])
    )


def _name_in(piece: Piece, element: Element) -> str:
    parts = [collapse(text[:300]) for text in islice(element.stripped_strings, 8)]
    if not parts or len(parts[0]) > 100:
        return ""
    whole = " ".join(parts)
    for raw in [_up_to_next_part(element, whole), *parts[:3]]:
        names = names_in(piece, raw)
        if names and all(" " not in name or is_capitalised(piece.phrases, name) for name in names):
            return raw
    return ""


AUTHOR = Field(
    "author",
    clean_author,
    (
        json_ld,
        citation_tag,
        microdata,
        byline_text,
        byline_element,
        meta_tag,
        first_poster,
        closing_byline,
        organisation,
    ),
)
