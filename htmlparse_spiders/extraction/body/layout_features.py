"""What a block's or a group's place in the page says about it."""

from dataclasses import dataclass
from math import log

import numpy as np

from htmlparse_spiders.extraction.body.groups import Groups
from htmlparse_spiders.extraction.body.text_features import TextFeatures
from htmlparse_spiders.extraction.body.words import Array, word_bits

PROSE_SHARE_ROW = 0
_LONGEST_LABEL = 32
_LABELS = ("comment review", "related also read player")
_MOST_MARKUPS = 1 << 26
_TAG_HASHES = (np.arange(64) + 7) ** 5 % 1_000_003

# What each group holds. The first rows are sums over its blocks.
_PROSE, _SIZE, _LINKED, _PARAGRAPHS, _HEADINGS, _H1S, _IMAGES, _HIDDEN = range(8)
_PRICES, _REPEATS, _EARLIER, _BLOCKS = range(8, 12)
_OF_PAGE = np.array([_PROSE, _SIZE, _IMAGES, _PRICES])
_COUNTED = np.array([_BLOCKS, _SIZE, _PROSE, _PARAGRAPHS, _H1S])
_SHARES = np.array([_PROSE, _LINKED, _HEADINGS, _HIDDEN, _IMAGES, _REPEATS, _EARLIER])
_WHOLES = np.array([_SIZE, _SIZE, *[_BLOCKS] * 5])
# Added to a whole, so that a share of next to nothing is small.
_SLACK = np.array([[50], [1], [3], [3]])


@dataclass(slots=True)
class Marks:
    """What the markup says of each block, and in the last two of each group."""

    is_h1: Array
    is_heading: Array
    is_hidden: Array
    is_caption: Array
    images_before: Array
    links: Array
    block_markup: Array
    """One number for a tag and class."""
    group_tags: Array
    group_markup: Array


@dataclass(slots=True)
class LayoutFeatures:
    block_rows: Array
    group_rows: Array
    path: Array
    headline: int


def layout_features(groups: Groups, text: TextFeatures, marks: Marks) -> LayoutFeatures:
    size, count, parent, of_block = text.size, len(text.size), groups.parent, groups.of_block
    order = np.arange(count)
    position = order / count
    fit = text.title_match + 0.45 * marks.is_h1 + 0.15 * marks.is_heading - 0.1 * text.link_share
    headline = int((fit - 0.15 * position).argmax())
    prose, linked = text.prose * (1 - marks.is_caption), size * text.link_share

    summed = [prose, size, linked, prose > 100, marks.is_heading, marks.is_h1, marks.images_before]
    summed += [marks.is_hidden, text.has_price, text.is_repeat, text.time_step, size > 0]
    running = groups.running(summed)
    held = groups.spanned(running)
    of_page = held.take(_OF_PAGE, 0)
    of_page /= of_page[:, :1] + _SLACK
    prose_share, size_share = of_page[:2]
    all_prose, all_size = float(held[_PROSE, 0]) + 50, float(held[_SIZE, 0])
    prose_before = running[_PROSE, :-1] / all_prose
    places = np.array(
        [np.arcsinh(order - headline), prose_before - prose_before[headline], position]
    )
    own_prose = np.bincount(of_block, prose, len(parent))

    # How far each group is from the headline: steps up to their common group, and steps down.
    is_after = groups.first > headline
    has_headline = groups.holding(headline)
    prose_left = (prose_share[parent] - prose_share) * has_headline
    steps = np.array([has_headline, ~has_headline, prose_left, _TAG_HASHES[marks.group_tags]])
    steps = groups.inherited(steps.T).T
    steps[0] = steps[0, of_block[headline]] - steps[0]
    steps[:2] = np.log1p(steps[:2])

    # A path leaves out the classes of the groups above, which often hold a post's own number.
    tag_path = steps[3].astype(np.int64) * _MOST_MARKUPS
    alike = _first_equal(tag_path + marks.group_markup)
    path = _first_equal(tag_path[of_block] + marks.block_markup)
    like_groups = np.array([np.bincount(alike, of) for of in (None, prose_share, size_share)])
    like_blocks = np.array([np.bincount(path, of) for of in (None, prose, linked, size)])
    like_groups, like_blocks = like_groups.take(alike, 1), like_blocks.take(path, 1)
    path_size = like_blocks[3]

    # A label such as "Comments" speaks of all that follows it in its group.
    is_label = (size <= _LONGEST_LABEL) & (text.link_share < 0.5) & (order > headline)
    says = text.bits & np.array([[word_bits(concepts)] for concepts in _LABELS], "<u4") > 0
    is_labelled = np.maximum.accumulate(says * (groups.stop[of_block] * is_label), 1) > order

    group_rows = [
        np.sqrt(prose_share),
        own_prose / all_prose,
        own_prose / (own_prose[own_prose.argmax()] + 20),
        has_headline,
        is_after,
        groups.stop / count,
        alike < np.arange(len(parent)),
    ]
    group_parts = [
        of_page,
        np.array(group_rows),
        np.log1p(held.take(_COUNTED, 0)),
        np.minimum(held.take(_SHARES, 0) / held.take(_WHOLES, 0), 1),
        held[:2] / (held[:2].take(parent, 1) + 20),
        places.take(groups.first, 1),
        np.log1p(like_groups),
        np.log1p(np.bincount(parent, minlength=len(parent)))[None],
        steps[:2],
    ]
    block_rows = [
        prose_before,
        order == headline,
        order > headline,
        (running[_H1S, 1:] > running[_H1S, headline + 1]) & marks.is_h1[headline],
        np.sqrt(size / all_size),
        marks.is_hidden,
        marks.is_caption,
        marks.images_before > 0,
        np.log1p(marks.links),
        np.log1p(like_blocks[0]),
        like_blocks[1] / all_prose,
        like_blocks[2] / path_size,
        path_size / path_size[path_size.argmax()],
    ]
    block_parts = [
        np.array(block_rows),
        places,
        is_labelled,
        steps[:3].take(of_block, 1),
        np.array([[fit[headline]], [log(all_prose)]]).repeat(count, 1),
    ]
    return LayoutFeatures(
        np.concatenate(block_parts, dtype=np.float32),
        np.concatenate(group_parts, dtype=np.float32),
        path,
        headline,
    )


def _first_equal(values: Array) -> Array:
    """For each value, where it first occurs."""
    order = values.argsort(kind="stable")
    firsts: Array = order[values[order].searchsorted(values)]
    return firsts
