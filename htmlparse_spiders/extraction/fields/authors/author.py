"""The author: the names that a page declares, and the choice among all candidates."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from htmlparse_spiders.extraction.field import Derived, as_given
from htmlparse_spiders.extraction.fields.authors import bylines
from htmlparse_spiders.extraction.fields.authors.names import (
    clean_author,
    is_capitalised,
    is_given_name,
    is_person,
    is_personal,
    is_the_site,
    names_in,
)
from htmlparse_spiders.extraction.fields.dates import datelines
from htmlparse_spiders.extraction.page.linked_data import types
from htmlparse_spiders.extraction.page.sites import agency_named
from htmlparse_spiders.extraction.page.strings import texts_of, words
from htmlparse_spiders.extraction.page.tree import Element, collapse
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage
from htmlparse_spiders.extraction.ranking.ranked_field import Candidate, Option, RankedField, cues
from htmlparse_spiders.extraction.ranking.ranker import Features

_SCHOLARLY_TAGS = ("citation_author", "citation_authors", "dc.creator", "dcterms.creator")
_AUTHOR_TAG = re.compile(r"(?:^|[-_.:])(?:authors?(?:[-_:]?names?)?|byl(?:ine)?)$")
_OTHER_ITEMS = ("/Comment", "Comments", "ImageObject", "Answer", "/Book")
_ACCENTS = re.compile("[\u0300-\u036f]")


class Names(NamedTuple):
    names: list[str]
    key: frozenset[str]
    """Their words, without accents."""


def json_ld(page: ParsedPage) -> Iterator[Candidate]:
    """An article may name the site where its recipe names the cook."""
    found = list(_declared_authors(page))
    others = (
        each for each in found if not all(map(partial(is_the_site, page), names_in(page, each.raw)))
    )
    return iter(list(others) or found)


def _declared_authors(page: ParsedPage) -> Iterator[Candidate]:
    data = page.document.linked_data
    for work in data.works + data.of_type("videoobject")[:1]:
        for key in ("author", "creator"):
            if names := list(data.texts(work, key)):
                kinds = {kind for node in data.objects(work, key, 1) for kind in types(node)}
                facts = cues(
                    declared_person="person" in kinds,
                    declared_organisation=kinds - {"person"},
                    of_an_article=any(work is article for article in data.articles),
                    of_a_recipe="recipe" in types(work),
                )
                yield Candidate("\n".join(map(collapse, names)), facts)


def citation_tag(page: ParsedPage) -> Iterator[Candidate]:
    for key in _SCHOLARLY_TAGS:
        names = (name for tag in page.document.meta_values(key) for name in tag.split(";"))
        yield from _tag("\n".join(map(_given_name_first, names)), key.partition("_")[0][:2])


def meta_tag(page: ParsedPage) -> Iterator[Candidate]:
    document = page.document
    for key in document.meta:
        if ("author" in key or "byl" in key) and _AUTHOR_TAG.search(key) and "citation" not in key:
            # A tag that a whole site shares often names the firm that owns it, or built it.
            names = (
                n for n in document.meta_values(key) if not page.phrases.search("company", n[3:99])
            )
            yield from _tag("\n".join(names), "plain" if key == "author" else "special")
    if any(page.phrases.is_all("by", label) for label in document.meta_values("twitter:label1")):
        yield from _tag(next(document.meta_values("twitter:data1"), ""), "card")


def microdata(page: ParsedPage) -> Iterator[Candidate]:
    elements = page.document.properties.get("author", [])[:12]
    first = next((element for element in elements if not _is_of_another(page, element)), None)
    if first is not None:
        # In a thread, each post has its author.
        same = (element for element in elements if element.parent == first.parent)
        yield Candidate("\n".join(map(_item_name, same)), cues(many_items=elements[2:]))


def _tag(raw: str, kind: str) -> Iterator[Candidate]:
    return iter([Candidate(raw, [f"tag: {kind}"])] if raw else [])


def _given_name_first(name: str) -> str:
    family, comma, given = name.strip().partition(", ")
    is_inverted = comma and "," not in given and (" " not in family or " " not in given)
    return f"{given} {family}" if is_inverted else name


def _is_of_another(page: ParsedPage, element: Element) -> bool:
    item = element.parent.closest("[itemscope]") if isinstance(element.parent, Element) else None
    kind = (item.attr("itemtype") or "") if item is not None else ""
    return kind.endswith(_OTHER_ITEMS) or page.asides.hold(element)


def _item_name(element: Element) -> str:
    name = element.select_one("[itemprop~=name]") or element
    text = collapse(name.attr("content") or " ".join(texts_of(name)))
    return text if len(text) < 120 else ""


class AuthorField(RankedField):
    def read(self, page: ParsedPage, raw: str) -> Names | None:
        if not (names := names_in(page, raw)):
            return None
        text = " ".join(names).replace("_", " ")
        text = text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))
        return Names(names, frozenset(words(text)))

    def is_same(self, one: Names, other: Names) -> bool:
        return one.key == other.key

    def is_better_form(self, new: Option, old: Option) -> bool:
        """Systems drop a name's accents, capitals and spaces; they never add them."""
        better, worse = (" ".join(option.value.names) for option in (new, old))
        is_plainer = (worse.isascii() and not better.isascii()) or "_" in worse
        return (is_plainer or worse.islower() or worse.isupper()) and not better.isupper()

    def is_last_resort(self, page: ParsedPage, option: Option) -> bool:
        return is_the_site(page, option.value.names[0])

    def describe(self, page: ParsedPage, option: Option, others: list[Option]) -> Features:
        names, key = option.value
        first, phrases, (opening, title) = names[0], page.phrases, page.once(_top_texts)
        prose, lower = page.body.text[:20_000], first.lower().split()
        features: Features = {
            "several names": len(names) > 1,
            "one word": " " not in first and first[0] < "\u2e7f",
            "many words": first.count(" ") > 2,
            "a person": is_person(phrases, first),
            "like a person": is_personal(phrases, first),
            "all like persons": all(is_personal(phrases, name) for name in names),
            "a given name": is_given_name(first),
            "capitalised": is_capitalised(phrases, first),
            "lower case": first.islower(),
            "upper case": first.isupper(),
            "like an account": bool(re.search(r"[\d_]|[a-z][.A-Z][a-z]", first)),
            "the site's name": page.site.is_named(first),
            "like the site's name": page.site.resembles(first),
            "an agency": bool(agency_named(first)),
            "an organisation": bool(phrases.search("organisation", first)),
            "a company": bool(phrases.search("company", first[3:])),
            "a desk": bool(phrases.search("desk", first)),
            "near the headline": first.casefold() in opening,
            "all near the headline": all(name.casefold() in opening for name in names),
            "in the headline": first.casefold() in title,
            # "Share Article" is capitalised like a name, but the text has its words in lower case.
            "ordinary words": sum(f" {word} " in prose for word in lower) / len(lower),
            "in the prose": f" {first} " in prose,
            "dated": bool(page.once(datelines.opening_lines) or page.once(datelines.times)),
        }
        if not features["a person"] and any(is_person(phrases, o.value.names[0]) for o in others):
            is_site = features["like the site's name"]
            features["the site against a person" if is_site else "against a person"] = 1
        for other in others:
            if key < other.value.key or key > other.value.key:
                more = "names" if len(names) != len(other.value.names) else "words"
                features[f"{'fewer' if key < other.value.key else 'more'} {more} than a rival"] = 1
            else:
                kind = "person" if is_personal(phrases, other.value.names[0]) else "other"
                features |= {f"rival {kind} from {name}": 1 for name in other.finders}
        return features


def _top_texts(page: ParsedPage) -> tuple[str, str]:
    blocks, headline = page.layout.short_blocks(page.layout.opening[1:], 300), page.layout.headline
    return "\n".join(
        b.text for b in blocks
    ).casefold(), headline.text.casefold() if headline else ""


def _authors(page: ParsedPage) -> Found | None:
    if not (found := AUTHOR.settled(page)):
        return None
    names = names_in(page, found.raw)
    return Found(names if ", ".join(names) == found.value else found.value.split(", "), "")


AUTHOR = AuthorField(
    "author",
    clean_author,
    rounds=[
        (json_ld, citation_tag, microdata, bylines.byline_text, meta_tag),
        (
            bylines.first_poster,
            bylines.byline_element,
            bylines.name_by_headline,
            bylines.closing_byline,
        ),
    ],
)
AUTHORS = Derived("authors", as_given, derive=_authors)
