"""Finding the visible headline, with the help of the titles that a page declares."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from htmlparse_spiders.extraction.body import Block
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.sites import Site
from htmlparse_spiders.extraction.page.strings import plain, words
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.phrases import Phrases

SEPARATOR = re.compile(
    r"( (?:[-–—·•»«›>/~:*♥]|::|--|//|>>) | ?[|｜ㅣ] ?|(?<=[^\x00-\u2e7f])[-_] ?)"
)
_LONGEST_TITLE = 300
_UNBEATABLE = 1.5
"""The score of an h1 above the prose that reads like a declared title."""
_HEADING_WEIGHTS = {"h1": 0.6, "h2": 0.25, "h3": 0.15, "h4": 0.1}
_NAMED_WEIGHT = 0.3
_DIALOGS = """dialog, [role*=dialog], [aria-modal=true], :is(div, section, aside):is([id*=cookie i],
    [class*=cookie-], [class*=cookies-], [id*=consent i], [class*=consent i],
    [id*=gdpr], [class*=gdpr])"""
_TITLE_TAGS = ("og:title", "twitter:title", "citation_title", "dc.title", "dcterms.title")


class Headline(NamedTuple):
    position: int
    text: str
    agreement: float
    """From 0 to 1: how many words it shares with the closest declared title."""


def declared_titles(document: Document, site: Site) -> dict[str, list[str]]:
    raw = {
        "json_ld": list(islice(document.linked_data.about_piece("headline"), 2)),
        "meta": [document.meta[key][0] for key in _TITLE_TAGS if key in document.meta],
        "title": [document.title],
        "hint": [document.title_hint or ""],
    }
    bare = {title: without_site(plain(title, 1000), site) for title in set().union(*raw.values())}
    return {source: [bare[title] for title in raw[source] if bare[title]] for source in raw}


def without_site(title: str, site: Site) -> str:
    """`title` without the site's name at either end, nor the slogan that follows the name."""
    parts = SEPARATOR.split(title)
    if len(parts) == 1:
        name, colon, rest = title.partition(": ")
        return rest if colon and "." in name and site.is_named(name) else title
    for position in range(2, len(parts), 2):
        if site.is_named(parts[position]) or site.is_named("".join(parts[position:])):
            return "".join(parts[: position - 1])
    if site.is_named(parts[0]):
        return "".join(parts[2:])
    if len(parts[-1].split()) <= 6 and site.resembles(parts[-1]):
        return "".join(parts[:-2])
    return title


def likeness(one: set[str], other: set[str]) -> float:
    """From 0 to 1: the share of words that two titles have in common."""
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0


def shown_title(blocks: Sequence[Block], title: str) -> Headline | None:
    """The block that reads `title`: a heading if there is one."""
    wanted = words(title)
    matches = [
        position
        for position, block in enumerate(blocks)
        if abs(len(block.text) - len(title)) < 10 and words(block.text) == wanted
    ]
    if not matches:
        return None
    best = max(matches, key=lambda at: _HEADING_WEIGHTS.get(blocks[at].element.tag, 0))
    return Headline(best, blocks[best].text, 1.0)


def find_headline(
    blocks: Sequence[Block], span: range, titles: dict[str, list[str]], site: Site, phrases: Phrases
) -> Headline | None:
    declared = {title for group in titles.values() for title in group}
    # A title's longest part is what the page shows, when the rest is a section or a slogan.
    declared |= {max(SEPARATOR.split(title), key=len) for title in declared}
    # So may be all that follows the name of a project, as in "Atlas: Tides".
    declared |= {rest for title in titles["title"] if (rest := _after_project(title))}
    bags = [set(words(title)) for title in declared]
    lengths = {len(title) for title in declared}
    prose = next((at for at in span if blocks[at].kept and len(blocks[at].text) > 140), span.start)
    best, best_score = None, 0.45
    for position in _candidates(blocks, span, lengths):
        element = blocks[position].element
        weight = _HEADING_WEIGHTS.get(element.tag) or _NAMED_WEIGHT * element.has_class("title")
        if weight + 1 <= best_score:
            continue
        text = _whole_heading(blocks, position)
        if len(text) > _LONGEST_TITLE or not (bag := set(words(text))):
            continue
        agreement = max((likeness(bag, other) for other in bags), default=0.0)
        if element.tag != "h1" and agreement < 0.7:
            continue
        score = agreement + weight
        if position > prose:
            score -= min(0.4, 0.1 + 0.02 * (position - prose))
        else:
            score -= min(0.14, 0.002 * (prose - position))
        if score <= best_score:
            continue
        is_label = text not in titles["title"] and phrases.is_all("no_headline", text)
        if (
            is_label
            or site.is_named(text)
            or _is_logo(element)
            or (agreement < 0.7 and is_in_dialog(element))
        ):
            score -= 1.0
        elif blocks[position].link_chars:
            score -= 0.05 if weight else 0.4
        if score > best_score:
            best, best_score = Headline(position, text, agreement), score
        if best_score > _UNBEATABLE:
            break
    return best


def _after_project(title: str) -> str:
    name, _, rest = title.partition(": ")
    return rest if name.count(" ") < 2 else ""


def _candidates(blocks: Sequence[Block], span: range, lengths: set[int]) -> Iterator[int]:
    """The headings, and the other blocks as long as a declared title: the likeliest first."""
    stop = min(span.stop + 10, span.start + 150, len(blocks)) if span else len(blocks)
    near = range(max(span.start - 30, 0), min(span.start + 15, stop))
    # Upwards from the body's start, which is where the headline mostly is.
    middle = min(span.start + 2, near.stop)
    order = chain(range(middle - 1, -1, -1), range(middle, stop))
    found = (
        at
        for at in order
        if (tag := blocks[at].element.tag) == "h1"
        or len(blocks[at].text) in lengths
        or (tag in _HEADING_WEIGHTS and at in near)
    )
    # Line breaks may cut one heading into several blocks.
    return (at for at in islice(found, 40) if not _goes_on(blocks, at))


def _goes_on(blocks: Sequence[Block], position: int) -> bool:
    element = blocks[position].element
    return (
        position > 0 and element.tag in _HEADING_WEIGHTS and blocks[position - 1].element == element
    )


def _whole_heading(blocks: Sequence[Block], position: int) -> str:
    element = blocks[position].element
    lines = blocks[position : position + (3 if element.tag == "h1" else 1)]
    text = " ".join(block.text for block in lines if block.element == element)
    # A link to the heading's own place, and not the end of "C#".
    is_permalink = text.endswith("#") and "#" in (a.text.strip() for a in element.select("a"))
    return text[:-1].rstrip() if is_permalink else text


def is_in_dialog(heading: Element) -> bool:
    """A page's outermost elements may be named for the dialog that they have open."""
    dialog = heading.closest(_DIALOGS)
    return dialog is not None and dialog.select_one("main, article") is None


def _is_logo(heading: Element) -> bool:
    names = f"{heading.attr('class')} {heading.attr('id')}".lower()
    if any(name in names for name in ("logo", "site-title", "site-name", "sitename")):
        return True
    return heading.select_one('a[href="/"], a[rel~=home]') is not None
