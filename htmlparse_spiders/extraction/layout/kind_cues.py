"""What a page's kind is judged by: its shape, its names and what it declares."""

import re
from itertools import takewhile
from typing import Any, NamedTuple
from urllib.parse import unquote_plus

import numpy as np

from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.words import Array
from htmlparse_spiders.extraction.layout.landmarks import Layout
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.linked_data import types

Named = dict[str, float]

_META = ("article:published_time", "author", "description", "product:price:amount", "date")
_YEAR = re.compile(r"\b20\d\d")
_NEAR, _MOST_NAMES = 20, 600
BAG_BITS = np.uint64(7)
"""The last bits of a word's key say where the word stands."""


class Cues(NamedTuple):
    named: Named
    measures: Array = np.zeros(0, np.float32)
    keys: Array = np.zeros(0, np.uint64)
    """Words, of which only the presence counts."""


def page_cues(layout: Layout) -> Cues:
    body, headline = layout.body, layout.headline
    named = {"any": 1.0, **declared_cues(layout.document), **_query(layout)}
    named |= {f"itemprop {key}": 0.5 for key in layout.document.properties}
    if headline:
        block = body.blocks[headline.position]
        named[f"headline in {block.element.tag}"] = 1
        named["headline length"] = min(len(headline.text), 100) / 60
        named["headline is a link"] = block.link_chars / len(block.text)
        named["headline in an article"] = block.element.closest("article") is not None
        after = body.blocks[headline.position + 1 : headline.position + 3]
        lines = (b.text for b in takewhile(lambda b: b.link_chars < len(b.text) < 80, after))
        named["dateline"] = any(map(_YEAR.search, lines))
    if body.judged is None:
        return Cues(named)
    features, kept = body.judged
    places = kept.nonzero()[0]
    first, last = (places.item(0), places.item(-1)) if len(places) else (0, 0)
    text, names, top = features.text, features.names, features.headline
    near = slice(*text.block_of_opening.searchsorted([top - 4, top + _NEAR]).tolist())
    # The names from the headline, or the body's start, to the body's end.
    low = layout.outline.blocks[min(first, top)].box
    high = body.kept[-1].box if layout.span and not body.is_whole else low
    is_used = np.zeros(names.total, bool)
    is_used[names.uses[(names.users >= low - 4) & (names.users <= high)]] = True
    own_names = names.keys[is_used[names.name_of_word]][:_MOST_NAMES]
    bags = names.label_keys, text.opening_keys[near], own_names
    keys = np.concatenate(bags) & ~BAG_BITS
    keys |= np.arange(len(bags), dtype=np.uint64).repeat(list(map(len, bags)))
    return Cues(named, _shape(features, kept, first, last + 1), keys)


def declared_cues(document: Document) -> Named:
    meta, data = document.meta, document.linked_data
    named: Named = {f"meta {key}": 1 for key in _META if key in meta}
    for node in data.nodes[:40]:
        for kind in types(node):
            named[f"many {kind}" if f"one {kind}" in named else f"one {kind}"] = 1
    named["meta article"] = bool(data.articles)
    named["meta noindex"] = "robots" in meta and "noindex" in meta["robots"][0].lower()
    return named


def _query(layout: Layout) -> Named:
    """In any language, search results repeat what the address or the search box asks for."""
    document, blocks = layout.document, layout.body.blocks
    pairs = [pair.partition("=") for pair in layout.site.url[:500].partition("?")[2].split("&")[:6]]
    named: Named = {f"url key {key.lower()}": 1 for key, _, _ in pairs if key}
    boxes = document.tree.select("input[value]:is([type=search], [type=text], :not([type]))")
    asked = {
        "box": [box.attr("value") or "" for box in boxes[:4]],
        "url": [unquote_plus(value) for _, _, value in pairs if value],
    }
    for place, values in asked.items():
        if values := [v.strip().lower() for v in values if 2 < len(v.strip()) < 60]:
            start = max(layout.span.start - 10, 0)
            lines = [block.text[:300].lower() for block in blocks[start : start + 120]]
            echoes = max(sum(value in line for line in lines) for value in values)
            named[f"{place} echoes"] = min(max(echoes - 2, 0), 9) / 6
            named[f"{place} in title"] = any(value in document.title.lower() for value in values)
    return named


def _shape(features: Features, kept: Array, start: int, stop: int) -> Array:
    """Whether the body is one run of prose, or many like entries; and what the headline heads."""
    text, top = features.text, features.headline
    size, prose, links = text.size, text.prose, text.link_share
    is_link, is_long = links > 0.7, size > 18
    amounts = size > 0, size, size * links, prose, prose > 250, text.has_price, text.is_repeat
    columns = np.array([*amounts, is_link & is_long, (links > 0) > is_link, size < 40])
    places = np.zeros((5, len(size)))
    places[0], places[1], places[2, start:stop] = 1, kept, 1
    places[3, top + 1 : top + 6] = places[4, top + 1 : top + _NEAR] = 1
    sums = places.dot(columns.T)
    prose, all_prose = prose * kept, sums.item(1, 3) + 1
    # The paragraphs of a piece share a parent; those of entries and posts have one each.
    of_group = np.bincount(features.groups.of_block, prose)
    counts: list[Any] = [
        prose.item(prose.argmax()),
        np.count_nonzero(of_group),
        np.count_nonzero(kept[1:] > kept[:-1]),
        max(start - top, 0),
        max(top - start, 0),
    ]
    others = [of_group.item(of_group.argmax()) / all_prose, text.title_match.item(top)]
    shares = sums[1:] / (sums[0] + 1), sums[:, 2:4] / (sums[:, 1:2] + 1)
    parts = np.log1p(sums), np.log1p(counts), *shares, others
    return np.concatenate(parts, axis=None, dtype=np.float32)
