"""The title: the headline, without the site's name."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from htmlparse_spiders.extraction.layout.headline import (
    LONGEST_TITLE,
    SEPARATOR,
    likeness,
    without_site,
)
from htmlparse_spiders.extraction.page.linked_data import types
from htmlparse_spiders.extraction.page.strings import plain, tidy, words
from htmlparse_spiders.extraction.page.tree import Element, Text
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage
from htmlparse_spiders.extraction.ranking.ranked_field import Candidate, Option, RankedField, cues
from htmlparse_spiders.extraction.ranking.ranker import Features

_LABELS = """small, button, time, [class*=kicker i], [class*=overline i], [class*=topline i],
    [class*=eyebrow i], [class*=dachzeile i], [class*=subtitle i], [class*=sub-title i],
    [class*=subhead i], [class*=subline i], [class*=badge i], [class*=label i], [class*=date i]"""
_THINGS = ("recipe", "product", "videoobject", "jobposting", "event", "course", "question")
_BAR = re.compile("[|｜ㅣ]")


class Title(NamedTuple):
    text: str
    words: list[str]
    bag: set[str]


def clean_title(page: ParsedPage, raw: str) -> str | None:
    return without_site(tidy(raw, 1000), page.site).strip(" ¶") or None


def closest_to_hint(page: ParsedPage) -> Iterator[str]:
    if not (hints := page.layout.titles["hint"]):
        return
    hinted = set(words(hints[0]))
    headings = [
        block.text
        for block in page.body.blocks
        if block.element.tag in ("h1", "h2") and len(block.text) <= LONGEST_TITLE
    ]
    declared = (page.layout.titles[source] for source in ("json_ld", "meta", "title"))
    candidates = [*headings[:50], *(title for titles in declared for title in titles)]
    best = max(candidates, key=lambda text: likeness(set(words(text)), hinted), default="")
    if likeness(set(words(best)), hinted) >= 0.6:
        yield best


def heading(page: ParsedPage) -> Iterator[Candidate]:
    """The visible headline, and the other headings that could be it."""
    if headline := page.layout.headline:
        yield Candidate(headline.text, ["the headline"], headline.position)
    blocks, start = page.body.blocks, page.layout.span.start
    near = range(max(start - 3, 0), min(start + 4, len(blocks)))
    others = (at for at in near if blocks[at].element.tag in ("h1", "h2", "h3"))
    if not headline or headline.agreement < 0.9:
        for position in islice(others, 3):
            if not headline or blocks[position].element != blocks[headline.position].element:
                yield Candidate(blocks[position].text[:LONGEST_TITLE], (), position)


def heading_part(page: ParsedPage) -> Iterator[Candidate]:
    """A heading often holds a section label or a subtitle as well."""
    if not (headline := page.layout.headline):
        return
    element = page.body.blocks[headline.position].element
    texts = (
        tidy(child.text, 400) for child in islice(element, 12) if isinstance(child, Element | Text)
    )
    parts = [text for text in texts if text and text in headline.text]
    if len(parts) < 2:
        return
    labels = [tidy(label.text, 400) for label in element.select(_LABELS)[:4]]
    if len(rest := [part for part in parts if part not in labels]) == 1:
        yield Candidate(rest[0], ["without its labels"])
    # Style sheets set apart what the markup runs together.
    if any(
        a[-1].islower() and b[0].isupper() and a + b in headline.text for a, b in pairwise(parts)
    ):
        yield Candidate(" ".join(parts), ["with its parts set apart"])
    yield Candidate(max(parts, key=len), ["its longest part"])


def json_ld(page: ParsedPage) -> Iterator[Candidate]:
    data = page.document.linked_data
    for kind in _THINGS:
        nodes = [node for node in data.of_type(kind) or data.works if kind in types(node)]
        for node in nodes[:1]:
            for name in islice(data.texts(node, "title" if "title" in node else "name"), 1):
                yield Candidate(plain(name), [f"names a {kind}", *cues(one_of_several=nodes[1:])])
    for title in page.layout.titles["json_ld"]:
        yield Candidate(title, cues(declared_headline=True, news_headline=page.once(_is_news)))


def meta_tag(page: ParsedPage) -> Iterator[Candidate]:
    yield from map(Candidate, page.layout.titles["meta"])


def title_tag(page: ParsedPage) -> Iterator[Candidate]:
    yield from map(Candidate, page.layout.titles["title"])


def title_part(page: ParsedPage) -> Iterator[Candidate]:
    """A separator may set off a section, or a site that we know by no other name."""
    titles = page.layout.titles
    # The site made a title for sharing, without its own name, and left the rest whole.
    shared = next(page.document.meta_values("og:title"), None)
    is_made = shared in titles["title"] and shared != page.document.title
    if is_made and not page.layout.headline:
        return
    for title in dict.fromkeys(titles["title"] + titles["meta"][:1]):
        for splitter in (_BAR, SEPARATOR):
            parts = [part.strip() for part in splitter.split(title)[:: 1 + splitter.groups]]
            longest = max(parts, key=len)
            for part in dict.fromkeys((parts[0], longest)) if len(parts) > 1 else ():
                facts = cues(first_part=part == parts[0], longest_part=part == longest)
                yield Candidate(part, [*facts, "by a bar" if splitter is _BAR else "by a dash"])


class TitleField(RankedField):
    def find(self, page: ParsedPage) -> Found | None:
        found = super().find(page)
        if not found and (hint := clean_title(page, plain(page.document.title_hint or ""))):
            return Found(hint, "hint", hint)
        return found

    def read(self, page: ParsedPage, raw: str) -> Title | None:
        if not (text := clean_title(page, raw)):
            return None
        return Title(text, found := words(text), set(found))

    def is_same(self, one: Title, other: Title) -> bool:
        return "".join(one.words) == "".join(other.words)

    def is_better_form(self, new: Option, old: Option) -> bool:
        """The one with spaces, where the markup runs a kicker and a headline together."""
        return len(new.value.words) > len(old.value.words)

    def describe(self, page: ParsedPage, option: Option, others: list[Option]) -> Features:
        text, own, bag = option.value
        path, start = page.once(_page_words)
        likenesses = [likeness(bag, other.value.bag) for other in others]
        within = [other for other in others if bag < other.value.bag]
        around = [other for other in others if bag > other.value.bag]
        features = {
            "words": min(len(own), 20) / 10,
            "one word": len(own) < 2,
            "long": len(text) > 110,
            "has a bar": bool(_BAR.search(text)),
            "has a separator": bool(SEPARATOR.search(text)),
            "has a colon": ": " in text,
            "cut short": text.endswith(("…", "...")),
            "a sentence": text.endswith("."),
            "the site's name": page.site.is_named(text),
            "like the site's name": page.site.resembles(text),
            "no headline": page.phrases.is_all("no_headline", text),
            "like the path": likeness(bag, path),
            "in the body's start": len(bag & start) / max(len(bag), 1),
            "like a rival": max(likenesses, default=0.0),
            "like the rivals": sum(likenesses) / max(len(likenesses), 1),
            "news": page.once(_is_news),
            "home page": len(path) < 1 and bool(page.site.url),
        }
        features["longer than its rivals"] = all(len(o.value.text) < len(text) for o in others)
        for relation, related in (("within", within), ("around", around)):
            features |= {f"{relation} {name}": 1 for other in related for name in other.finders}
        return features


def _is_news(page: ParsedPage) -> bool:
    return any(
        "news" in kind for node in page.document.linked_data.articles for kind in types(node)
    )


def _page_words(page: ParsedPage) -> tuple[set[str], set[str]]:
    """The words of the URL's path, and of the body's first paragraphs."""
    path = "/".join(page.site.url[:500].partition("?")[0].split("/")[3:])
    prose = (block.text for block in page.body.kept[:8] if block.element.tag not in ("h1", "h2"))
    return set(words(path.replace("_", " "))), set(words(" ".join(prose)[:400]))


TITLE = TitleField(
    "title",
    clean_title,
    (closest_to_hint,),
    rounds=[(heading, json_ld, meta_tag, title_tag, heading_part, title_part)],
)
