"""The author: the names that a page declares, and the choice among all candidates."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from htmlparse_spiders.extraction.field import DerivedField, as_given
from htmlparse_spiders.extraction.fields import front_page
from htmlparse_spiders.extraction.fields.authors import bylines
from htmlparse_spiders.extraction.fields.authors.names import is_like_full_name, is_person, names_in
from htmlparse_spiders.extraction.page.linked_data import types
from htmlparse_spiders.extraction.page.sites import agency_named
from htmlparse_spiders.extraction.page.strings import texts_of, words
from htmlparse_spiders.extraction.page.tree import Element, collapse
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage
from htmlparse_spiders.extraction.ranking import Candidate, Features, Option, RankedField, Wording

_SCHOLARLY_TAGS = ("citation_author", "citation_authors", "dc.creator", "dcterms.creator")
_AUTHOR_TAG = re.compile(r"(?:^|[-_.:])(?:authors?(?:[-_:]?names?)?|byl(?:ine)?)$")
_OTHER_ITEMS = ("Comment", "Comments", "ImageObject", "Answer", "/Book")
_INVERTED = re.compile(r"\s*([^,\s]+), ([^,]+)|\s*([^,]+), ([^,\s]+)\s*")
_ACCENTS = re.compile("[\u0300-\u036f]")


def clean_author(page: ParsedPage, raw: str) -> str | None:
    return ", ".join(names_in(page, raw)) or None


def _declared(page: ParsedPage) -> list[Candidate]:
    data, found = page.document.linked_data, []
    for work in data.about("recipe")[:1] + data.works + data.of_type("videoobject")[:1]:
        for key in filter(work.get, ("author", "creator")):
            facts = [f"a {kind}" for node in data.objects(work, key, 1) for kind in types(node)]
            facts += [f"of a {kind}" for kind in types(work) & {"recipe"}]
            found.append(Candidate("\n".join(map(collapse, data.texts(work, key))), facts))
    # An article may name the site where its recipe names the cook.
    return [each for each in found if not page.site.is_named(each.raw)] or found


def _cited(page: ParsedPage) -> Iterator[str]:
    for key in filter(page.document.meta.get, _SCHOLARLY_TAGS):
        names = (name for tag in page.document.meta_values(key) for name in tag[:2000].split(";"))
        inverted = ((name, _INVERTED.fullmatch(name)) for name in names)
        yield "\n".join(match.expand(r"\2\4 \1\3") if match else name for name, match in inverted)


def _tagged(page: ParsedPage) -> Iterator[str]:
    meta, phrases = page.document.meta_values, page.phrases
    for key in page.document.meta:
        if ("author" in key or "byl" in key) and _AUTHOR_TAG.search(key) and "citation" not in key:
            # A tag that a whole site shares often names the firm that owns it, or built it.
            yield "\n".join(name for name in meta(key) if not phrases.search("company", name[3:99]))
    if any(phrases.is_all("by", label) for label in meta("twitter:label1")):
        yield next(meta("twitter:data1"), "")


def _in_microdata(page: ParsedPage) -> Iterator[str]:
    items = page.document.properties.get("author", [])[:12]
    own = [item for item in items if not _is_of_another(page, item)]
    # In a thread, each post has its author.
    names = (e.select_one("[itemprop~=name]") or e for e in own if e.parent == own[0].parent)
    texts = (collapse(name.attr("content") or " ".join(texts_of(name))) for name in names)
    yield "\n".join(text for text in texts if len(text) < 120)


def _in_bylines(page: ParsedPage) -> Iterable[Candidate]:
    if "zh" in page.phrases.languages:
        # Late: its patterns are slow to compile.
        from htmlparse_spiders.extraction.fields.authors.reporters import reporters

        if found := list(reporters(page)):
            return found
    return bylines.opening_byline(page)


def _is_of_another(page: ParsedPage, item: Element) -> bool:
    owner = item.closest("[itemscope]:not([itemprop~=author])") or item
    return (owner.attr("itemtype") or "").endswith(_OTHER_ITEMS) or page.asides.contain(item)


class AuthorField(RankedField):
    def read(self, page: ParsedPage, raw: str) -> Wording | None:
        text = clean_author(page, raw) or ""
        own = set(words(_ACCENTS.sub("", unicodedata.normalize("NFD", text)).replace("_", " ")))
        return Wording(text, own, own) if text else None

    def is_better_form(self, new: Option, old: Option) -> bool:
        """Systems drop a name's accents and capitals; they never add them."""
        text: str = old.value.text
        return text.islower() or text.isupper() or text.isascii() > new.raw.isascii()

    def is_plain(self, page: ParsedPage, options: list[Option]) -> bool:
        """The page declares a recipe's cook, or one set of people that its byline ends with."""
        names, phrases = names_in(page, options[0].raw), page.phrases
        is_cook = "of a recipe" in options[0].cues
        before, shown, after = page.layout.opening_text.partition(names[-1])
        goes_on = after.startswith((",", " &")) or phrases.starts("and", after[1:9])
        is_shown = shown and not goes_on and not phrases.search("other_role", before[-20:])
        are_people = (
            is_like_full_name(phrases, name) and not page.site.is_named(name) for name in names
        )
        return bool(is_cook or (is_shown and len(options) == 1)) and all(are_people)

    def is_last_resort(self, page: ParsedPage, option: Option) -> bool:
        return page.site.is_named(option.value.text)

    def describe(self, page: ParsedPage, option: Option, others: list[Option]) -> Features:
        names, key, phrases = names_in(page, option.raw), option.value.words, page.phrases
        first, prose, opening = names[0], page.body.text[:8000], page.layout.opening_text.lower()
        lower = first.lower().split()
        features: Features = {
            "several names": len(names) > 1,
            "one word": " " not in first and first[0] < "\u2e7f",
            "a person": is_person(phrases, first),
            "like persons": all(is_like_full_name(phrases, name) for name in names),
            "lower case": first.islower(),
            "upper case": first.isupper(),
            "the site's name": page.site.is_named(first),
            "an organisation": bool(phrases.search("organisation", first)),
            "an agency": bool(agency_named(first)),
            "a desk": bool(phrases.search("desk", first)),
            "near the headline": all(name.lower() in opening for name in names),
            # "Share Article" is capitalised like a name, but the text has its words in lower case.
            "ordinary words": sum(f" {word} " in prose for word in lower) / len(lower),
        }
        are_rivals_people = (is_person(phrases, names_in(page, other.raw)[0]) for other in others)
        if not features["a person"] and any(are_rivals_people):
            features["against a person"] = 1
            features["the site against a person"] = page.site.resembles(first)
        for text, _, rival in (other.value for other in others):
            if key < rival or key > rival:
                unit = "words" if text.count(",") == len(names) - 1 else "names"
                features[f"{'fewer' if key < rival else 'more'} {unit} than a rival"] = 1
        return features


def _authors(page: ParsedPage) -> Found | None:
    if not (found := AUTHOR.final(page)):
        return None
    names = names_in(page, found.raw)
    return Found(names if ", ".join(names) == found.value else found.value.split(", "), "")


AUTHOR = AuthorField(
    "author",
    clean_author,
    {"document": front_page.author},
    rounds=[
        {"json_ld": _declared, "citation_tag": _cited},
        {
            "microdata": _in_microdata,
            "byline_text": _in_bylines,
            "meta_tag": _tagged,
        },
        {
            "first_poster": bylines.first_poster,
            "byline_element": bylines.marked_as_author,
            "name_by_headline": bylines.bare_names,
            "closing_byline": bylines.closing_byline,
        },
    ],
)
AUTHORS = DerivedField("authors", as_given, derive=_authors)
