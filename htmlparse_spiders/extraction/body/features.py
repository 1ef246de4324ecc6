"""A page as the arrays that the model reads."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.captions import Captions
from htmlparse_spiders.extraction.body.groups import Groups, groups_of
from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.body.text_features import text_features
from htmlparse_spiders.extraction.body.words import Array, name_keys, rows_of
from htmlparse_spiders.extraction.document import Document

# The tags that the model tells apart; any other is the first. Landmarks come last.
LANDMARKS = ("main", "article", "section", "header", "footer", "nav", "aside")
TAGS = (
    *"""other div span p a h1 h2 h3 h4 h5 h6 ul ol li dl dt dd table tr td th blockquote pre code
    figure figcaption form label button details summary address time strong b em i small sup img
    br iframe noscript dialog""".split(),  # noqa: SIM905
    *LANDMARKS,
)
_TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS)}
_NAMING_ATTRIBUTES = ("id", "role", "itemprop", "data-testid", "data-component")
_NAMED = ",".join(f"[{attribute}]" for attribute in _NAMING_ATTRIBUTES)
_HEADINGS = [_TAG_NUMBERS[tag] for tag in ("h1", "h2", "h3", "h4", "h5", "h6")]


@dataclass
class Features:
    """Units are each block from outside, each block from inside, then each group."""

    groups: Groups
    block_values: Array
    group_values: Array
    unit_tags: Array
    """For each unit, which of `TAGS` it has."""
    size: Array
    """Each block's length."""
    path: Array
    """For each block, a number shared by those that are marked up alike."""
    word_keys: Array
    word_edges: Array
    """The first words of each block."""
    name_keys: Array
    name_edges: Array
    """The words of each distinct name: a class attribute, or an id with its role."""
    unit_names: Array
    unit_edges: Array
    """The names of each unit."""
    names: list[str]
    headline: int
    """The block that is most like the page's title."""
    is_veiled: Array
    label_keys: Array
    """The words in which the page speaks of itself."""


class Rows(NamedTuple):
    """A page's keys as rows of a model's three vocabularies."""

    names: Array
    words: Array
    labels: Array

    @classmethod
    def of(cls, features: Features, vocabularies: Mapping[str, Array]) -> "Rows":
        keys = (features.name_keys, features.word_keys, features.label_keys)
        return cls(*map(rows_of, keys, map(vocabularies.__getitem__, cls._fields)))


def features_of(document: Document, outline: Outline, captions: Captions) -> Features:
    blocks, groups = outline.blocks, groups_of(outline)
    text = text_features(document, blocks)
    count, unit = len(blocks), groups.unit_of_node
    units = 2 * count + len(groups.node)
    tags = np.array([_TAG_NUMBERS.get(tag, 0) for tag in outline.tags])
    unit_tags = np.zeros((units + 1, len(TAGS)), np.float32)
    unit_tags[unit, tags] = 1
    names, class_of_node, unit_names, unit_edges = _names(outline, unit, units)

    boxes = np.array([block.box for block in blocks])
    starts = np.array([block.start for block in blocks])
    box_tags, order = tags[boxes], np.arange(count)
    is_heading = (box_tags >= _HEADINGS[0]) & (box_tags <= _HEADINGS[-1])
    is_h1 = box_tags == _HEADINGS[0]
    fit = text.title_match + 0.45 * is_h1 + 0.15 * is_heading - 0.1 * text.link_share
    headline = int((fit - 0.15 * order / count).argmax())
    is_veiled = np.zeros(count)
    for node in outline.veiled:
        is_veiled[
            starts.searchsorted(outline.starts[node]) : starts.searchsorted(outline.stops[node])
        ] = 1
    is_caption = np.zeros(count)
    is_caption[starts.searchsorted(list(captions.figure_of))] = 1
    images_before = np.bincount(starts.searchsorted(outline.images), minlength=count + 1)[:count]
    links = np.bincount(
        unit[(tags == _TAG_NUMBERS["a"]) & (unit >= 0) & (unit < 2 * count)] % count,
        minlength=count,
    )

    size, prose = text.size, text.prose * (1 - is_caption)
    all_size, all_prose = size.sum(), prose.sum() + 50
    prose_before = (prose.cumsum() - prose) / all_prose
    after_headline = prose_before - prose_before[headline]
    distance = np.sign(order - headline) * np.log1p(np.abs(order - headline)) / 4

    totals = [
        size,
        prose,
        size * text.link_share,
        is_heading,
        is_h1,
        images_before,
        is_veiled,
        text.prose > 100,
    ]
    held = groups.sums(np.array(totals).T).T
    held_size, held_prose, held_links, headings, h1s, images, veiled, paragraphs = held
    members = groups.stop - groups.first
    has_headline = (groups.first <= headline) & (headline < groups.stop)
    prose_share = held_prose / all_prose
    # Paths ignore the class of a group, which often holds a post's own number.
    group_tags = tags[groups.node]
    group_path = groups.inherited((group_tags + 7) ** 5 % 1_000_003)
    signature = np.unique(
        group_path * len(names) + class_of_node[groups.node], return_index=True, return_inverse=True
    )
    _, first_alike, alike = signature
    path = np.unique(
        (group_path[groups.of_block] * len(TAGS) + box_tags) * len(names) + class_of_node[boxes],
        return_inverse=True,
    )[1]
    lost = (prose_share[groups.parent] - prose_share) * has_headline
    inherited = groups.inherited(np.array([has_headline, ~has_headline, lost], float).T)
    own_prose = np.bincount(groups.of_block, prose, len(members))
    path_size = np.bincount(path, size)

    group_rows = [
        np.log(members) / 3,
        np.log(held_size) / 3 - 2,
        np.log1p(held_prose) / 5,
        np.log1p(paragraphs) / 2,
        np.log(held_size / members) / 2 - 1.5,
        held_size / all_size,
        prose_share,
        np.sqrt(prose_share),
        held_prose / held_size,
        held_links / held_size,
        held_prose / (held_prose[groups.parent] + 20),
        own_prose / all_prose,
        own_prose / (own_prose.max() + 20),
        headings / members,
        np.minimum(h1s, 2),
        np.minimum(images / members, 1),
        veiled / members,
        has_headline,
        groups.first > headline,
        distance[groups.first],
        after_headline[groups.first],
        groups.first / count,
        groups.stop / count,
        np.log(np.bincount(alike)[alike]) / 2,
        first_alike[alike] < np.arange(len(members)),
        np.bincount(alike, prose_share)[alike].clip(0, 1),
        np.log(np.bincount(groups.parent, minlength=len(members)) + 1) / 2,
        np.log1p(inherited[:, 1]) / 2,
    ]
    block_rows = [
        *text.rows,
        order / count,
        prose_before,
        after_headline,
        distance,
        order == headline,
        order > headline,
        np.full(count, fit[headline]),
        np.full(count, np.log(all_prose) / 3 - 2.5),
        np.sqrt(size / all_size) * 3,
        is_heading,
        is_veiled,
        is_caption,
        images_before > 0,
        np.log1p(links) / 2,
        1 - inherited[groups.of_block, 2],
        np.log1p(
            inherited[-1 if not has_headline.any() else has_headline.nonzero()[0][-1], 0]
            - inherited[groups.of_block, 0]
        )
        / 2,
        np.log1p(inherited[groups.of_block, 1]) / 2,
        np.log(np.bincount(path))[path] / 3,
        (np.bincount(path, prose) / all_prose)[path],
        (np.bincount(path, size * text.link_share) / path_size)[path],
        (path_size / path_size.max())[path],
    ]
    return Features(
        groups,
        np.vstack(block_rows, dtype=np.float32).T,
        np.array(group_rows, np.float32).T,
        unit_tags[:-1],
        size.astype(np.float32),
        path,
        text.opening_keys,
        text.opening_edges,
        *name_keys(names),
        unit_names,
        unit_edges,
        names,
        headline,
        is_veiled,
        name_keys([_page_labels(document, outline)])[0],
    )


def _page_labels(document: Document, outline: Outline) -> str:
    """What the page says of its own kind: its declared types, address, title and root classes."""
    nodes = document.linked_data.nodes[:20]
    kinds = {kind for node in nodes if isinstance(kind := node.get("@type"), str)}
    declared = [
        *document.meta.get("og:type", [])[:1],
        *document.meta.get("generator", [])[:1],
        *kinds,
    ]
    _, _, host, path = [*(document.url or "").lower().split("/", 3), "", "", ""][:4]
    folders = path.partition("?")[0].rstrip("/").split("/")
    # A prefix keeps a word apart from the same word in another place.
    return " ".join(
        [
            *(f"x{kind.lower()}" for kind in declared),
            *(f"y{name}" for name in [*host.split(".")[:-2][:1], *folders[:-1][:3]]),
            f"z{'deep'[: len(folders)]}z" if path else "zhome" if host else "",
            folders[-1],
            document.title,
            outline.classes[1],
        ]
    )[:2000]


def _names(outline: Outline, unit: Array, units: int) -> tuple[list[str], Array, Array, Array]:
    """The distinct names, each node's class among them, and each unit's names with their edges."""
    numbers = {"": 0}
    classes = np.array([numbers.setdefault(name, len(numbers)) for name in outline.classes])
    elements = outline.elements
    named = set(elements[1].select(_NAMED))
    nodes = [node for node, element in enumerate(elements) if element in named]
    others = [
        numbers.setdefault(
            " ".join(filter(None, map(elements[node].attr, _NAMING_ATTRIBUTES))), len(numbers)
        )
        for node in nodes
    ]
    owners = np.concatenate([unit, unit[nodes]])
    found = np.concatenate([classes, np.array(others, np.intp)])
    # The classes of <body> describe the site, and would let the model learn it by heart.
    found[1] = 0
    pairs = np.sort((owners * len(numbers) + found)[(owners >= 0) & (found > 0)])
    edges = pairs.searchsorted(np.arange(units + 1) * len(numbers))
    return list(numbers), classes, pairs % len(numbers), edges
