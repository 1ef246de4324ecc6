"""What a page's kind is judged by: its shape, its names and what it declares."""

import re
from collections import Counter
from math import log1p, sqrt
from typing import NamedTuple
from urllib.parse import parse_qsl

import numpy as np

from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.words import Array
from htmlparse_spiders.extraction.layout.landmarks import Layout
from htmlparse_spiders.extraction.page.linked_data import types

Named = dict[str, float]

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# A word's first letters stand for all its forms.
_STEM = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|([^\W\d_{_UNSPACED}]{{1,6}})[^\W\d_{_UNSPACED}]*")
_TAGS = ("article", "h1", "h2", "h3", "time", "pre", "code", "tr", "li", "form", "mark", "img")
_META = (
    "article:published_time",
    "author",
    "description",
    "product:price:amount",
    "og:image",
    "date",
)
_NEAR = 20
_NO_KEYS = np.zeros(0, np.uint64)


class Cues(NamedTuple):
    named: Named
    bags: dict[str, Array]
    """The keys of many words, of which only the presence counts."""


BAGS = ("names", "body_names", "openings", "top_openings")


def page_cues(layout: Layout) -> Cues:
    body, headline, document = layout.body, layout.headline, layout.document
    named = {"any": 1.0, **_declared(layout), **_address(layout), **_query(layout)}
    named |= word_cues("title", f"{document.title[:150]} {headline.text[:150] if headline else ''}")
    if headline:
        block = body.blocks[headline.position]
        named[f"headline in {block.element.tag}"] = 1
        named["headline length"] = _scaled(len(headline.text))
        named["headline is a link"] = block.link_chars / len(block.text)
        named["headline in an article"] = block.element.closest("article") is not None
    if body.judged is None:
        return Cues(named, dict.fromkeys(BAGS, _NO_KEYS))
    features, kept = body.judged
    outline = body.page_outline or body.outline
    tags = Counter(outline.tags)
    named |= {f"tag {tag}": _scaled(tags[tag] ** 2) for tag in _TAGS}
    named |= word_cues("root", outline.classes[1][:300])
    first, last = kept.nonzero()[0][[0, -1]].tolist() if body.kept and kept.any() else (0, 0)
    named |= _shape(features, kept, first, last + 1)
    text, names, top = features.text, features.names, features.headline
    near = slice(*text.block_of_opening.searchsorted([top - 4, top + _NEAR]).tolist())
    # The names from the headline, or the body's start, to the body's end.
    low = outline.blocks[min(first, top)].box
    high = body.kept[-1].box if layout.span and not body.is_whole else low
    is_used = np.zeros(names.total, bool)
    is_used[names.uses[(names.users >= low - 4) & (names.users <= high)]] = True
    bags = names.keys, names.keys[is_used[names.name_of_word]], text.opening_keys
    return Cues(named, dict(zip(BAGS, (*bags, text.opening_keys[near]), strict=True)))


def stems(text: str) -> list[str]:
    return [pair or stem for pair, stem in _STEM.findall(text.lower()) if pair or stem]


def word_cues(place: str, text: str) -> Named:
    found = stems(text)
    return dict.fromkeys([f"{place}: {stem}" for stem in found], 1.5 / sqrt(len(found) + 4))


def _scaled(count: float) -> float:
    return log1p(count) / 5


def _declared(layout: Layout) -> Named:
    document = layout.document
    meta, data = document.meta, document.linked_data
    kinds = Counter(kind for node in data.nodes[:40] for kind in types(node))
    kinds.update(
        (element.attr("itemtype") or "").rpartition("/")[2].lower()
        for element in document.tree.select("[itemtype]")[:60]
    )
    named = {f"{'many' if count > 2 else 'one'} {kind}": 1.0 for kind, count in kinds.items()}
    named |= {f"meta {key}": 1.0 for key in _META if key in meta}
    named[f"og:type {meta.get('og:type', [''])[0].lower().partition('.')[0]}"] = 1
    named["declares an article"] = bool(data.articles)
    named["noindex"] = "noindex" in meta.get("robots", [""])[0].lower()
    return named


def _address(layout: Layout) -> Named:
    path, _, query = "".join(layout.site.url[:500].split("/", 3)[3:]).partition("?")
    if not layout.site.url:
        return {}
    folders, _, name = path.rstrip("/").rpartition("/")
    words = len(stems(name))
    return {
        f"url depth: {min(path.rstrip('/').count('/') + bool(path), 4)}": 1,
        "url words": _scaled(words**2),
        "url number": name.isdecimal(),
        "url query": bool(query),
        **word_cues("url folder", folders),
        **word_cues("url name", name if words < 3 else ""),
        **word_cues("url key", re.sub("=[^&]*", "", query)),
    }


def _query(layout: Layout) -> Named:
    """In any language, search results repeat what the address or the search box asks for."""
    document, blocks = layout.document, layout.body.blocks
    boxes = document.tree.select("input[value]:is([type=search], [type=text], :not([type]))")
    asked = {
        "box": [box.attr("value") or "" for box in boxes[:4]],
        "url": [value for _, value in parse_qsl(layout.site.url[:500].partition("?")[2])[:6]],
    }
    named: Named = {}
    for place, values in asked.items():
        if values := [v.strip().lower() for v in values if 2 < len(v.strip()) < 60]:
            start = max(layout.span.start - 10, 0)
            lines = [block.text[:300].lower() for block in blocks[start : start + 120]]
            echoes = max(sum(value in line for line in lines) for value in values)
            named[f"{place} echoes"] = _scaled(echoes**2)
            named[f"{place} in title"] = any(value in document.title.lower() for value in values)
    return named


def _shape(features: Features, kept: Array, start: int, stop: int) -> Named:
    """Whether the body is one run of prose, or many like entries; and what the headline heads."""
    text, top = features.text, features.headline
    size, linked = text.size, text.size * text.link_share
    is_title = (text.link_share > 0.7) & (size > 18)
    columns = np.array(
        [size > 0, size, linked, text.prose, text.prose > 250, is_title, text.has_price]
    )
    places = np.zeros((5, len(size)))
    places[0], places[1], places[2, start:stop] = 1, kept, 1
    places[3, top + 1 : top + 6] = places[4, top + 1 : top + _NEAR] = 1
    sums = places @ columns.T
    shares = sums[1:] / (sums[0] + 1), sums[:, 2:4] / (sums[:, 1:2] + 1)
    prose = text.prose * kept
    # The paragraphs of a piece share a parent; those of entries and posts have one each.
    of_group, of_path = (np.bincount(of, prose) for of in (features.groups.of_block, features.path))
    entries = features.path[start:stop][is_title[start:stop]]
    is_entry = is_title & (features.path == np.bincount(entries, minlength=1).argmax())
    at = is_entry.nonzero()[0] if len(entries) else entries
    low, high = (at[0], at[-1]) if len(at) else (0, 0)
    all_prose = sums[1, 3] + 1
    counts = [
        prose.max(),
        np.count_nonzero(of_group) ** 2,
        np.count_nonzero(kept[1:] > kept[:-1]) ** 2,
        np.count_nonzero(text.is_repeat[start:stop]),
        len(at) ** 2,
        (high - low) / (len(at) + 1),
        all_prose / (len(at) + 1),
        max(start - top, 0),
        max(top - start, 0),
    ]
    others = [
        of_group.max() / all_prose,
        of_path.max() / all_prose,
        prose[low : high + 3].sum() / all_prose,
        text.title_match[top],
        is_entry[top],
    ]
    scaled = np.log1p(np.array([*sums.ravel().tolist(), *counts])) / 5
    values = np.concatenate([scaled, shares[0].ravel(), shares[1].ravel(), others]).tolist()
    return {f"shape {number}": value for number, value in enumerate(values)}
