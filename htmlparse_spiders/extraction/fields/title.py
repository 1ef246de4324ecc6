"""The title: the headline, without the site's name."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from htmlparse_spiders.extraction.field import Field
from htmlparse_spiders.extraction.layout.headline import LONGEST_TITLE, likeness, without_site
from htmlparse_spiders.extraction.page.linked_data import types
from htmlparse_spiders.extraction.page.strings import plain, tidy, words
from htmlparse_spiders.extraction.page.tree import Element, Text
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_LABELS = """small, button, time, [class*=kicker i], [class*=overline i], [class*=topline i],
    [class*=eyebrow i], [class*=dachzeile i], [class*=subtitle i], [class*=sub-title i],
    [class*=subhead i], [class*=subline i], [class*=badge i], [class*=label i], [class*=date i]"""
_BAR = re.compile("[|｜ㅣ]")


def clean_title(page: ParsedPage, raw: str) -> str | None:
    return without_site(tidy(raw, 1000), page.site).strip(" ¶") or None


def closest_to_hint(page: ParsedPage) -> Iterator[str]:
    if not page.layout.titles["hint"]:
        return
    hinted = set(words(page.layout.titles["hint"][0]))
    headings = [
        block.text
        for block in page.body.blocks
        if block.element.tag in ("h1", "h2") and len(block.text) <= LONGEST_TITLE
    ]
    candidates = [*headings[:50], *_declared(page)]
    best = max(candidates, key=lambda text: likeness(set(words(text)), hinted), default="")
    if likeness(set(words(best)), hinted) >= 0.6:
        yield best


def news_headline(page: ParsedPage) -> Iterator[str]:
    """A newsroom declares its headline without the labels that the page shows around it."""
    if not any(
        "news" in kind for node in page.document.linked_data.articles for kind in types(node)
    ):
        return
    shown = page.layout.headline.text if page.layout.headline else ""
    for title in _of_the_piece(page, "json_ld"):
        # Search engines' limit on length makes some cut it short.
        is_cut = title.endswith(("…", "...")) or (
            90 < len(title) < len(shown) and shown.startswith(title[:80])
        )
        if not is_cut:
            yield title


def heading_part(page: ParsedPage) -> Iterator[str]:
    """A heading often holds a section label or a subtitle as well."""
    if not (headline := page.layout.headline):
        return
    element = page.body.blocks[headline.position].element
    parts = [
        tidy(child.text, 400) for child in islice(element, 12) if isinstance(child, Element | Text)
    ]
    parts = [part for part in parts if part and part in headline.text]
    if len(parts) < 2:
        return
    declared = [words(title) for title in _declared(page)]
    whole = words(" ".join(parts))
    yield from (title for title in _declared(page) if words(title) == whole)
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


def heading(page: ParsedPage) -> Iterator[str]:
    headline = page.layout.headline
    if not headline or not (headline.is_h1 or headline.agreement > 0.85):
        return
    # A landing page's heading is a slogan, and its declared title says what the page is.
    is_slogan = headline.agreement < 0.3 and page.page_type in ("service", "listing")
    if not is_slogan or not any(_of_the_piece(page, "meta")):
        yield headline.text


def json_ld(page: ParsedPage) -> Iterator[str]:
    yield from _of_the_piece(page, "json_ld")


def meta_tag(page: ParsedPage) -> Iterator[str]:
    yield from _of_the_piece(page, "meta")


def title_tag(page: ParsedPage) -> Iterator[str]:
    yield from _of_the_piece(page, "title")


def first_heading(page: ParsedPage) -> Iterator[str]:
    for block in page.layout.short_blocks(page.layout.opening[:8]):
        if block.element.tag in ("h1", "h2", "h3") and not page.site.is_named(block.text):
            yield block.text


def site_title(page: ParsedPage) -> Iterator[str]:
    """A home page has no other title than its site's name."""
    yield from _declared(page)


def hint(page: ParsedPage) -> Iterator[str]:
    yield plain(page.document.title_hint or "")


def _declared(page: ParsedPage) -> list[str]:
    return [
        title for source in ("json_ld", "meta", "title") for title in page.layout.titles[source]
    ]


def _of_the_piece(page: ParsedPage, source: str) -> Iterator[str]:
    for title in page.layout.titles[source]:
        if page.site.is_named(title) or page.phrases.is_all("no_headline", title):
            continue
        # In a tab's title, a bar sets off a section, or a site that we know by no other name.
        is_shown = page.layout.headline and page.layout.headline.text == title
        if not is_shown and (
            source == "title" or page.document.title in page.document.meta_values("og:title")
        ):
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
