"""The author: who wrote the piece."""

from collections.abc import Iterable, Iterator

from htmlparse_spiders.extraction.body import Block
from htmlparse_spiders.extraction.fields.bylines import (
    agency_names,
    bare_names,
    by_lines,
    marked_names,
)
from htmlparse_spiders.extraction.fields.names import (
    clean_author,
    is_person,
    is_personal,
    is_the_site,
    names_in,
)
from htmlparse_spiders.extraction.page.strings import texts_of
from htmlparse_spiders.extraction.page.tree import Element, collapse
from htmlparse_spiders.extraction.piece import Piece
from htmlparse_spiders.extraction.rules import Field

_MARKED = """[class*=author i], [class*=byline i], [class*=autor i], [class*=auteur i],
    [data-testid*=author i], a:is([rel~=author], [href*='/author'], [href*='/autor'])"""
_POSTER = """[class*=username i], [class*=user-name i], [class*=poster], .creator, [data-author],
    a:is([href*='/user' i], [href*='/u/'], [href*='member'], [href*='/profile' i], [href^=user])"""
_SCHOLARLY_TAGS = ("citation_author", "dc.creator", "dcterms.creator")
_TAGS = (
    "author",
    "article:author",
    "parsely-author",
    "sailthru.author",
    "byl",
    "og:article:author",
)
_UNSIGNED = ("listing", "collection", "product", "service")


def fuller_byline(piece: Piece) -> Iterator[str]:
    """JSON-LD often has only the first author, or the account that posted the piece."""
    declared = next((names for raw in json_ld(piece) if (names := names_in(piece, raw))), [])
    if not declared or piece.page_type == "forum":
        return
    for raw in by_lines(piece, range(piece.top + 1, min(piece.top + 5, len(piece.body.blocks)))):
        shown = names_in(piece, raw)
        is_account = len(declared) == 1 and " " not in declared[0] and declared[0].isascii()
        if is_personal(piece.phrases, shown[0]) and (is_account or set(shown) > set(declared)):
            yield raw


def json_ld(piece: Piece) -> Iterator[str]:
    yield from _others_than_the_site(piece, _json_ld_authors(piece))


def citation_tag(piece: Piece) -> Iterator[str]:
    for key in _SCHOLARLY_TAGS:
        yield from _people(piece, ["\n".join(map(_given_name_first, piece.meta(key)))])


def microdata(piece: Piece) -> Iterator[str]:
    if piece.page_type in _UNSIGNED:
        return
    elements = piece.properties.get("author", [])[:12]
    first = next((element for element in elements if not _is_of_another(piece, element)), None)
    if first is not None:
        # In a thread, each post has its author.
        same = (element for element in elements if element.parent == first.parent)
        yield from _others_than_the_site(piece, ["\n".join(map(_item_name, same))])


def first_poster(piece: Piece) -> Iterator[str]:
    if piece.page_type == "forum":
        elements = piece.document.tree.select(f"{_POSTER}, {_MARKED}")[:60]
        # With no headline, the opening starts at the first post's text, below its author's name.
        positions = piece.opening if piece.headline else sorted(piece.opening)
        yield from marked_names(piece, elements, positions)


def byline_text(piece: Piece) -> Iterator[str]:
    """A line such as "By Ada Reed" near the headline."""
    if piece.page_type not in ("listing", "collection", "product"):
        yield from _others_than_the_site(piece, by_lines(piece, piece.opening))


def byline_element(piece: Piece) -> Iterator[str]:
    if piece.page_type not in _UNSIGNED:
        yield from _others_than_the_site(
            piece, marked_names(piece, piece.once(_marked), piece.opening)
        )


def meta_tag(piece: Piece) -> Iterator[str]:
    lines = ["\n".join(piece.meta(key)) for key in _TAGS if key in piece.document.meta]
    if any(piece.phrases.is_all("by", label) for label in piece.meta("twitter:label1")):
        lines += piece.meta("twitter:data1")
    if piece.page_type in _UNSIGNED:
        lines = [line for line in lines if is_person(piece.phrases, line)]
    yield from _people(piece, lines)


def name_by_headline(piece: Piece) -> Iterator[str]:
    if piece.headline and piece.page_type not in _UNSIGNED:
        near = [at for at in piece.opening[1:] if -1 <= at - piece.top <= 4]
        yield from bare_names(piece, near)
        yield from agency_names(piece, near)


def closing_byline(piece: Piece) -> Iterator[str]:
    if piece.page_type == "article":
        end = piece.span.stop
        positions = range(max(end - 12, piece.top), min(end + 12, len(piece.body.blocks)))
        for found in (
            by_lines(piece, piece.closing),
            marked_names(piece, piece.once(_marked), positions),
        ):
            for raw in _others_than_the_site(piece, found):
                if piece.values.get("published_at") or is_personal(
                    piece.phrases, names_in(piece, raw)[0]
                ):
                    yield raw


def signature(piece: Piece) -> Iterator[str]:
    """A person's name alone below a dated article."""
    if piece.page_type == "article" and "published_at" in piece.values and len(piece.span) > 2:
        end = piece.span.stop
        lines = (at for at in (end - 1, end) if at < len(piece.body.blocks))
        yield from bare_names(piece, [at for at in lines if _is_signature(piece.body.blocks[at])])


def _is_signature(block: Block) -> bool:
    return block.element.tag == "p" and len(block.text) < 30 and not block.link_chars


def organisation(piece: Piece) -> Iterator[str]:
    """The site itself, where it signs an article."""
    if piece.page_type not in _UNSIGNED:
        yield from by_lines(piece, piece.opening[:8])
        yield from _json_ld_authors(piece)
        yield from marked_names(piece, piece.once(_marked), piece.opening[:8])


def _marked(piece: Piece) -> list[Element]:
    return piece.document.tree.select(_MARKED)[:40]


def _json_ld_authors(piece: Piece) -> Iterator[str]:
    data = piece.document.linked_data
    for work in data.works:
        for key in ("author", "creator"):
            if names := list(data.texts(work, key)):
                yield "\n".join(map(collapse, names))


def _others_than_the_site(piece: Piece, candidates: Iterable[str]) -> Iterator[str]:
    for raw in candidates:
        if raw and not all(is_the_site(piece, name) for name in names_in(piece, raw)):
            yield raw


def _people(piece: Piece, candidates: Iterable[str]) -> Iterator[str]:
    """Tags that a whole site shares often name its owner, or the firm that built it."""
    for raw in _others_than_the_site(piece, candidates):
        first = names_in(piece, raw)[0]
        is_firm = piece.site.resembles(first) or piece.phrases.search("company", first[3:])
        if not is_firm or is_person(piece.phrases, first):
            yield raw


def _given_name_first(name: str) -> str:
    family, comma, given = name.partition(", ")
    is_inverted = comma and "," not in given and (" " not in family or " " not in given)
    return f"{given} {family}" if is_inverted else name


def _is_of_another(piece: Piece, element: Element) -> bool:
    item = element.parent.closest("[itemscope]") if isinstance(element.parent, Element) else None
    kind = (item.attr("itemtype") or "") if item is not None else ""
    others = ("/Comment", "Comments", "ImageObject", "Answer", "/Book")
    return kind.endswith(others) or piece.is_aside(element)


def _item_name(element: Element) -> str:
    name = element.select_one("[itemprop~=name]") or element
    text = collapse(name.attr("content") or " ".join(texts_of(name)))
    return text if len(text) < 120 else ""


AUTHOR = Field(
    "author",
    clean_author,
    (
        fuller_byline,
        json_ld,
        citation_tag,
        microdata,
        first_poster,
        byline_text,
        byline_element,
        meta_tag,
        name_by_headline,
        closing_byline,
        signature,
        organisation,
    ),
)
