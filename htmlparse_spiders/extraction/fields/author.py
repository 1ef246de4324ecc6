"""The author: who wrote the piece."""

from collections.abc import Iterable, Iterator

from htmlparse_spiders.extraction.body import Block
from htmlparse_spiders.extraction.field import Derived, Field, as_given
from htmlparse_spiders.extraction.fields.author_names import (
    clean_author,
    is_person,
    is_personal,
    is_the_site,
    names_in,
)
from htmlparse_spiders.extraction.fields.bylines import (
    agency_names,
    bare_names,
    by_lines,
    marked_names,
)
from htmlparse_spiders.extraction.fields.dates.published import PUBLISHED_AT
from htmlparse_spiders.extraction.page.strings import texts_of
from htmlparse_spiders.extraction.page.tree import Element, collapse
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage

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


def fuller_byline(page: ParsedPage) -> Iterator[str]:
    """JSON-LD often has only the first author, or the account that posted the piece."""
    declared = next((names for raw in json_ld(page) if (names := names_in(page, raw))), [])
    if not declared or page.page_type == "forum":
        return
    for raw in by_lines(
        page, range(page.layout.top + 1, min(page.layout.top + 5, len(page.body.blocks)))
    ):
        shown = names_in(page, raw)
        is_account = len(declared) == 1 and " " not in declared[0] and declared[0].isascii()
        if is_personal(page.phrases, shown[0]) and (is_account or set(shown) > set(declared)):
            yield raw


def json_ld(page: ParsedPage) -> Iterator[str]:
    yield from _others_than_the_site(page, _json_ld_authors(page))


def citation_tag(page: ParsedPage) -> Iterator[str]:
    for key in _SCHOLARLY_TAGS:
        yield from _people(
            page, ["\n".join(map(_given_name_first, page.document.meta_values(key)))]
        )


def microdata(page: ParsedPage) -> Iterator[str]:
    if page.page_type in _UNSIGNED:
        return
    elements = page.document.properties.get("author", [])[:12]
    first = next((element for element in elements if not _is_of_another(page, element)), None)
    if first is not None:
        # In a thread, each post has its author.
        same = (element for element in elements if element.parent == first.parent)
        yield from _others_than_the_site(page, ["\n".join(map(_item_name, same))])


def first_poster(page: ParsedPage) -> Iterator[str]:
    if page.page_type == "forum":
        elements = page.document.tree.select(f"{_POSTER}, {_MARKED}")[:60]
        # With no headline, the opening starts at the first post's text, below its author's name.
        positions = page.layout.opening if page.layout.headline else sorted(page.layout.opening)
        yield from marked_names(page, elements, positions)


def byline_text(page: ParsedPage) -> Iterator[str]:
    """A line such as "By Ada Reed" near the headline."""
    if page.page_type not in ("listing", "collection", "product"):
        yield from _others_than_the_site(page, by_lines(page, page.layout.opening))


def byline_element(page: ParsedPage) -> Iterator[str]:
    if page.page_type not in _UNSIGNED:
        yield from _others_than_the_site(
            page, marked_names(page, page.once(_marked), page.layout.opening)
        )


def meta_tag(page: ParsedPage) -> Iterator[str]:
    lines = [
        "\n".join(page.document.meta_values(key)) for key in _TAGS if key in page.document.meta
    ]
    if any(
        page.phrases.is_all("by", label) for label in page.document.meta_values("twitter:label1")
    ):
        lines += page.document.meta_values("twitter:data1")
    if page.page_type in _UNSIGNED:
        lines = [line for line in lines if is_person(page.phrases, line)]
    yield from _people(page, lines)


def name_by_headline(page: ParsedPage) -> Iterator[str]:
    if page.layout.headline and page.page_type not in _UNSIGNED:
        near = [at for at in page.layout.opening[1:] if -1 <= at - page.layout.top <= 4]
        yield from bare_names(page, near)
        yield from agency_names(page, near)


def closing_byline(page: ParsedPage) -> Iterator[str]:
    if page.page_type == "article":
        end = page.layout.span.stop
        positions = range(max(end - 12, page.layout.top), min(end + 12, len(page.body.blocks)))
        for found in (
            by_lines(page, page.layout.closing),
            marked_names(page, page.once(_marked), positions),
        ):
            for raw in _others_than_the_site(page, found):
                if PUBLISHED_AT.of(page) or is_personal(page.phrases, names_in(page, raw)[0]):
                    yield raw


def signature(page: ParsedPage) -> Iterator[str]:
    """A person's name alone below a dated article."""
    if page.page_type == "article" and PUBLISHED_AT.of(page) and len(page.layout.span) > 2:
        end = page.layout.span.stop
        lines = (at for at in (end - 1, end) if at < len(page.body.blocks))
        yield from bare_names(page, [at for at in lines if _is_signature(page.body.blocks[at])])


def _is_signature(block: Block) -> bool:
    return block.element.tag == "p" and len(block.text) < 30 and not block.link_chars


def organisation(page: ParsedPage) -> Iterator[str]:
    """The site itself, where it signs an article."""
    if page.page_type not in _UNSIGNED:
        yield from by_lines(page, page.layout.opening[:8])
        yield from _json_ld_authors(page)
        yield from marked_names(page, page.once(_marked), page.layout.opening[:8])


def _marked(page: ParsedPage) -> list[Element]:
    return page.document.tree.select(_MARKED)[:40]


def _json_ld_authors(page: ParsedPage) -> Iterator[str]:
    data = page.document.linked_data
    for work in data.works:
        for key in ("author", "creator"):
            if names := list(data.texts(work, key)):
                yield "\n".join(map(collapse, names))


def _others_than_the_site(page: ParsedPage, candidates: Iterable[str]) -> Iterator[str]:
    for raw in candidates:
        if raw and not all(is_the_site(page, name) for name in names_in(page, raw)):
            yield raw


def _people(page: ParsedPage, candidates: Iterable[str]) -> Iterator[str]:
    """Tags that a whole site shares often name its owner, or the firm that built it."""
    for raw in _others_than_the_site(page, candidates):
        first = names_in(page, raw)[0]
        is_firm = page.site.resembles(first) or page.phrases.search("company", first[3:])
        if not is_firm or is_person(page.phrases, first):
            yield raw


def _given_name_first(name: str) -> str:
    family, comma, given = name.partition(", ")
    is_inverted = comma and "," not in given and (" " not in family or " " not in given)
    return f"{given} {family}" if is_inverted else name


def _is_of_another(page: ParsedPage, element: Element) -> bool:
    item = element.parent.closest("[itemscope]") if isinstance(element.parent, Element) else None
    kind = (item.attr("itemtype") or "") if item is not None else ""
    others = ("/Comment", "Comments", "ImageObject", "Answer", "/Book")
    return kind.endswith(others) or page.asides.hold(element)


def _item_name(element: Element) -> str:
    name = element.select_one("[itemprop~=name]") or element
    text = collapse(name.attr("content") or " ".join(texts_of(name)))
    return text if len(text) < 120 else ""


def _authors(page: ParsedPage) -> Found | None:
    if not (found := AUTHOR.settled(page)):
        return None
    names = names_in(page, found.raw)
    return Found(names if ", ".join(names) == found.value else found.value.split(", "), "")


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
AUTHORS = Derived("authors", as_given, derive=_authors)
