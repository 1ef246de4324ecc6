"""Finding cookie notices, by their names or by their words."""

import re

import numpy as np

from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.names import concept_bits
from htmlparse_spiders.extraction.body.outline import Outline, has_heading_as_id
from htmlparse_spiders.extraction.body.words import Array
from htmlparse_spiders.extraction.page.tree import Element

_CONSENT = re.compile(
    r"cookie[-_]?(?:banner|consent|notice|bar|law|bot|popup|modal|dialog|wall|message|warning)"
    r"|consent[-_]?(?:banner|notice|bar|popup|modal|dialog|manager|overlay)|onetrust|didomi"
    r"|(?<!\S)(?:consent|gdpr)(?!\S)"
)
_LIKELY = 0.03


def cookie_notices(outline: Outline, features: Features, chances: Array) -> list[slice]:
    """Each one's run of blocks."""
    return _named_notices(outline, features) + _worded_notices(outline, features, chances)


def _named_notices(outline: Outline, features: Features) -> list[slice]:
    """The blocks of each element named as a cookie notice, unless the page's h1 is among them."""
    if not features.has_any(names="consent"):
        return []
    groups, hinted = features.groups, features.names.node_concepts & concept_bits("consent")
    spans = [
        groups.blocks_in(outline, node)
        for node in hinted.nonzero()[0].tolist()
        if node > 1
        and _CONSENT.search(f"{outline.classes[node]} {outline.elements[node].attr('id')}".lower())
        and not _is_authors_section(outline.elements[node], outline.classes[node])
    ]
    if outline.blocks[features.headline].element.tag != "h1":
        return spans
    return [span for span in spans if not span.start <= features.headline < span.stop]


def _is_authors_section(element: Element, classes: str) -> bool:
    """Such as a paper's "Consent"."""
    is_named = _CONSENT.search(classes.lower())
    return not is_named and has_heading_as_id(element) and not element.select_one("button")


def _worded_notices(outline: Outline, features: Features, chances: Array) -> list[slice]:
    """The groups that are mostly about cookies, have a button and lack the headline."""
    blocks, groups = outline.blocks, features.groups
    buttons, likely = features.has_or_holds("button"), chances > _LIKELY
    near_buttons = {
        near for at in buttons.nonzero()[0].tolist() for near in range(max(at - 4, 0), at + 1)
    }
    if "ookie" in blocks[features.headline].text or not any(
        likely[near] and "ookie" in blocks[near].text for near in near_buttons
    ):
        return []
    mentions = [number for number in likely.nonzero()[0].tolist() if "ookie" in blocks[number].text]
    about = np.zeros(len(chances))
    about[mentions] = features.text.size[mentions]
    about, held, buttons, code = groups.sums(
        about, features.text.size, buttons, features.has_tag("pre")
    )
    is_notice = (2 * about > held) & (buttons > 0)
    is_notice &= ~groups.holding(features.headline)
    # A manual's section on cookies has code, and a button to copy it.
    is_notice &= code == 0
    return list(map(slice, groups.first[is_notice], groups.stop[is_notice]))
