"""A page as the arrays that the model reads."""

from collections.abc import Mapping
from itertools import repeat
from typing import NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.figures import Captions
from htmlparse_spiders.extraction.body.groups import Groups, groups_of
from htmlparse_spiders.extraction.body.layout_features import Marks, layout_features
from htmlparse_spiders.extraction.body.names import Names, names_of
from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.body.text_features import LINK_SHARE_COLUMN, Cues, text_features
from htmlparse_spiders.extraction.body.words import Array, concept_lists, rows_of
from htmlparse_spiders.extraction.page.document import Document

# The tags that the model tells apart; those in one string count as one. Landmarks come last.
LANDMARKS = ("main", "article", "section", "header", "footer", "nav", "aside")
TAGS = (
    *("other", "div", "span", "p", "a", "h1", "h2", "h3", "h4 h5 h6", "ul ol", "li", "dl dt dd"),
    *("table tr tbody thead", "td th", "blockquote", "pre", "code", "figure figcaption"),
    *(
        "form label",
        "button summary details",
        "time address small",
        "strong b",
        "em i",
        "img",
        "br",
    ),
    *LANDMARKS,
)
_TAG_NUMBERS = {tag: number for number, line in enumerate(TAGS) for tag in line.split()}


class Features(NamedTuple):
    """Units are each block from outside, each block from inside, then each group."""

    groups: Groups
    names: Names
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
    headline: int
    """The block that is most like the page's title."""
    is_veiled: Array
    cues: Cues

    @property
    def link_share(self) -> Array:
        return self.block_values[:, LINK_SHARE_COLUMN]

    def says(self, *concepts: str, among: int | slice = slice(None)) -> Array:
        """Which blocks open with a word of one of these concepts."""
        rows = [list(concept_lists()["words"]).index(concept) for concept in concepts]
        found: Array = np.logical_or.reduce(self.cues.concepts[rows, among])
        return found

    def has_tag(self, *tags: str, inside: bool = False) -> Array:
        """Which blocks have one of these tags around them alone, or else inside them."""
        count = len(self.size)
        units = self.unit_tags[count : 2 * count] if inside else self.unit_tags[:count]
        found: Array = units[:, [_TAG_NUMBERS[tag] for tag in tags]].sum(1) > 0
        return found

    @property
    def keys(self) -> tuple[Array, Array, Array]:
        """The page's words for each of a model's vocabularies, in the order of `Rows`."""
        return self.names.keys, self.word_keys, self.names.label_keys


class Rows(NamedTuple):
    """A page's keys as rows of a model's three vocabularies."""

    names: Array
    words: Array
    labels: Array

    @classmethod
    def of(cls, features: Features, vocabularies: Mapping[str, Array]) -> "Rows":
        return cls(*map(rows_of, features.keys, map(vocabularies.__getitem__, cls._fields)))


def features_of(document: Document, outline: Outline, captions: Captions) -> Features:
    groups = groups_of(outline)
    text = text_features(document, outline.blocks)
    count, unit, starts = len(outline.blocks), groups.unit_of_node, groups.block_starts
    units = 2 * count + len(groups.node)
    names = names_of(document, outline, unit, units)
    tags = np.frombuffer(bytes(map(_TAG_NUMBERS.get, outline.tags, repeat(0))), np.uint8).astype(
        np.intp
    )
    unit_tags = np.zeros((units + 1, len(TAGS)), np.float32)
    unit_tags[unit, tags] = 1

    boxes = np.array([block.box for block in outline.blocks])
    box_tags = tags[boxes]
    is_veiled, is_caption = np.zeros((2, count))
    for node in outline.veiled:
        is_veiled[groups.blocks_in(outline, node)] = 1
    is_caption[starts.searchsorted(list(captions.figure_of))] = 1
    link_units = unit[(tags == _TAG_NUMBERS["a"]) & (unit >= 0) & (unit < 2 * count)]
    marks = Marks(
        is_h1=box_tags == _TAG_NUMBERS["h1"],
        is_heading=(box_tags >= _TAG_NUMBERS["h1"]) & (box_tags <= _TAG_NUMBERS["h6"]),
        is_veiled=is_veiled,
        is_caption=is_caption,
        images_before=np.bincount(starts.searchsorted(outline.images), minlength=count + 1)[:count],
        links=np.bincount(link_units % count, minlength=count),
        block_markup=box_tags + len(TAGS) * names.class_of_node[boxes],
        group_tags=tags[groups.node],
        group_classes=names.class_of_node[groups.node],
    )
    layout = layout_features(groups, text, marks)
    return Features(
        groups,
        names,
        np.concatenate([*text.rows, layout.block_rows], dtype=np.float32).T,
        layout.group_rows.T,
        unit_tags[:-1],
        text.size.astype(np.float32),
        layout.path,
        text.opening_keys,
        text.opening_edges,
        layout.headline,
        is_veiled,
        text.cues,
    )
