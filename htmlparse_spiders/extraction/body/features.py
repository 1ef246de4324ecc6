"""A page as the arrays that the model and the rules read.

A call to numpy costs more than its work on a page's few hundred numbers. So each step here works
on many rows at once, keeps yes-or-no facts as bits, and leaves all scaling to the model's weights.
"""

from dataclasses import dataclass
from itertools import repeat

import numpy as np

from htmlparse_spiders.extraction.body.figures import Captions
from htmlparse_spiders.extraction.body.groups import Groups, groups_of
from htmlparse_spiders.extraction.body.layout_features import Marks, layout_features
from htmlparse_spiders.extraction.body.names import Names, names_of
from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.body.tags import FIRST_TAG_BIT, TAG_NUMBERS, TAGS, tag_bits
from htmlparse_spiders.extraction.body.text_features import TextFeatures, text_features
from htmlparse_spiders.extraction.body.words import Array, word_bits
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.sites import host_of

_BIT_OF_TAG = np.array([1 << FIRST_TAG_BIT + number for number in range(len(TAGS))], "<u8")
_H1, _H6, _LINK = TAG_NUMBERS["h1"], TAG_NUMBERS["h6"], TAG_NUMBERS["a"]


@dataclass(slots=True)
class Features:
    groups: Groups
    names: Names
    text: TextFeatures
    block_values: Array
    group_values: Array
    """A row for each measure, and a column for each block or group."""
    bits: Array
    """The tags and the names' concepts of each unit: each block from outside, each block from
    inside, then each group."""
    outer: Array
    inner: Array
    of_group: Array
    """Those three parts of `bits`."""
    present: int
    """The union of `bits`."""
    path: Array
    """For each block, a number shared by those that are marked up alike."""
    headline: int
    """The block that is most like the page's title."""
    is_shown: Array
    """Which blocks are not in hidden prose."""
    host: str

    def has_any(self, tags: str) -> bool:
        """Whether anything on the page has one of these tags."""
        return bool(self.present & tag_bits(tags))

    def has_tag(self, tags: str) -> Array:
        """Which blocks have one of these tags around them alone."""
        return (self.outer & tag_bits(tags)).astype(bool)

    def is_within(self, tag: str) -> Array:
        """Which blocks have this tag anywhere around them."""
        if not self.has_any(tag):
            return np.zeros(len(self.path), bool)
        return (self.groups.depth_in(self.of_group & tag_bits(tag) > 0) > 0) | self.has_tag(tag)

    def has_or_holds(self, tags: str) -> Array:
        return ((self.outer | self.inner) & tag_bits(tags)).astype(bool)

    def says(self, concepts: str, among: int | slice = slice(None)) -> Array:
        """Which blocks open with a word of one of these concepts."""
        found: Array = (self.text.bits[among] & word_bits(concepts)).astype(bool)
        return found


def features_of(document: Document, outline: Outline, captions: Captions) -> Features:
    groups, text = groups_of(outline), text_features(document, outline.blocks)
    names = names_of(document, outline)
    count, unit, starts = len(outline.blocks), groups.unit_of_node, groups.block_starts
    tags = np.fromiter(map(TAG_NUMBERS.get, outline.tags, repeat(0)), np.intp, len(unit))
    bits = np.zeros(2 * count + len(groups.node) + 1, "<u8")  # the last is for nodes of no unit
    np.bitwise_or.at(bits, unit, _BIT_OF_TAG[tags] | names.node_concepts)
    bits = bits[:-1]

    is_hidden, is_caption = np.zeros((2, count), np.float32)
    for node in outline.hidden_prose:
        is_hidden[groups.blocks_in(outline, node)] = 1
    if captions.figure_of:
        is_caption[starts.searchsorted(list(captions.figure_of), "right") - 1] = 1
    boxes = np.array([block.box for block in outline.blocks])
    box_tags, markup = tags[boxes], tags + len(TAGS) * names.class_of_node
    links = np.bincount(unit[tags == _LINK] + 1, minlength=2 * count + 1)
    marks = Marks(
        is_h1=box_tags == _H1,
        is_heading=(box_tags >= _H1) & (box_tags <= _H6),
        is_hidden=is_hidden,
        is_caption=is_caption,
        images_before=np.bincount(starts.searchsorted(outline.images), minlength=count + 1)[:count],
        links=links[1 : count + 1] + links[count + 1 : 2 * count + 1],
        block_markup=markup[boxes],
        group_tags=tags[groups.node],
        group_markup=markup[groups.node],
    )
    layout = layout_features(groups, text, marks)
    return Features(
        groups,
        names,
        text,
        np.concatenate([text.rows, layout.block_rows]),
        layout.group_rows,
        bits,
        bits[:count],
        bits[count : 2 * count],
        bits[2 * count :],
        int(np.bitwise_or.reduce(bits)),
        layout.path,
        layout.headline,
        is_hidden == 0,
        host_of(document.url),
    )
