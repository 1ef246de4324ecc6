"""What a block's or a group's place in the page says about it."""

from typing import NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.groups import Groups
from htmlparse_spiders.extraction.body.text_features import TextFeatures
from htmlparse_spiders.extraction.body.words import Array

PROSE_SHARE_COLUMN = 0
_MOST_MARKUPS = 1 << 26


class Marks(NamedTuple):
    """What the markup says of each block, and in the last two of each group."""

    is_h1: Array
    is_heading: Array
    is_veiled: Array
    is_caption: Array
    images_before: Array
    links: Array
    block_markup: Array
    """One number for a tag and class."""
    group_tags: Array
    group_classes: Array


class LayoutFeatures(NamedTuple):
    block_rows: Array
    group_rows: Array
    path: Array
    headline: int


def layout_features(groups: Groups, text: TextFeatures, marks: Marks) -> LayoutFeatures:
    size, count, parent = text.size, len(text.size), groups.parent
    order = np.arange(count)
    position = order / count
    fit = text.title_match + 0.45 * marks.is_h1 + 0.15 * marks.is_heading - 0.1 * text.link_share
    headline = int((fit - 0.15 * position).argmax())
    distance = np.sign(order - headline) * np.log1p(np.abs(order - headline)) / 4
    prose, linked = text.prose * (1 - marks.is_caption), size * text.link_share
    all_size, all_prose = size.sum(), prose.sum() + 50
    prose_before = (prose.cumsum() - prose) / all_prose
    after_headline = prose_before - prose_before[headline]

    later_h1s = (marks.is_h1 & (order > headline)).cumsum()

    summed = [size, prose, linked, prose > 100, marks.is_heading, marks.is_h1, marks.images_before]
    summed += marks.is_veiled, text.has_price
    held = groups.sums(np.array(summed).T).T
    held_size, held_prose, held_links, paragraphs, headings, h1s, images, veiled, prices = held
    members = groups.stop - groups.first
    prose_share, size_share = held_prose / all_prose, held_size / all_size
    own_prose = np.bincount(groups.of_block, prose, len(members))

    # How far each group is from the headline: steps up to their common group, and steps down.
    has_headline = (groups.first <= headline) & (headline < groups.stop)
    prose_left = (prose_share[parent] - prose_share) * has_headline
    steps = [has_headline, ~has_headline, prose_left, (marks.group_tags + 7) ** 5 % 1_000_003]
    shared, down, prose_outside, tag_path = groups.inherited(np.array(steps, float).T).T
    steps_up, steps_down = np.log1p(shared.max() - shared) / 2, np.log1p(down) / 2

    # A path leaves out the classes of the groups above, which often hold a post's own number.
    tag_path = tag_path.astype(np.int64) * _MOST_MARKUPS
    alike = _first_equal(tag_path + marks.group_classes)
    path = _first_equal(tag_path[groups.of_block] + marks.block_markup)
    path_size = np.bincount(path, size)[path]

    group_rows = [
        prose_share,
        np.sqrt(prose_share),
        size_share,
        np.log(members) / 3,
        np.log(held_size) / 3 - 2,
        np.log1p(held_prose) / 5,
        np.log1p(paragraphs) / 2,
        np.log(held_size / members) / 2 - 1.5,
        held_prose / held_size,
        held_links / held_size,
        held_prose / (held_prose[parent] + 20),
        held_size / held_size[parent],
        own_prose / all_prose,
        own_prose / (own_prose.max() + 20),
        headings / members,
        np.minimum(h1s, 2),
        np.minimum(images / members, 1),
        images / (images[0] + 3),
        prices / (prices[0] + 3),
        veiled / members,
        has_headline,
        groups.first > headline,
        distance[groups.first],
        after_headline[groups.first],
        position[groups.first],
        groups.stop / count,
        np.log(np.bincount(alike)[alike]) / 2,
        alike < np.arange(len(members)),
        np.minimum(np.bincount(alike, prose_share)[alike], 1),
        np.minimum(np.bincount(alike, size_share)[alike], 1),
        np.log1p(np.bincount(parent, minlength=len(members))) / 2,
        steps_up,
        steps_down,
    ]
    block_rows = [
        position,
        prose_before,
        after_headline,
        distance,
        order == headline,
        order > headline,
        (later_h1s > 0) & marks.is_h1[headline],
        np.full(count, fit[headline]),
        np.full(count, np.log(all_prose) / 3 - 2.5),
        np.sqrt(size / all_size) * 3,
        marks.is_veiled,
        marks.is_caption,
        marks.images_before > 0,
        np.log1p(marks.links) / 2,
        1 - prose_outside[groups.of_block],
        steps_up[groups.of_block],
        steps_down[groups.of_block],
        np.log(np.bincount(path)[path]) / 3,
        np.bincount(path, prose)[path] / all_prose,
        np.bincount(path, linked)[path] / path_size,
        path_size / path_size.max(),
    ]
    return LayoutFeatures(
        np.array(block_rows, np.float32), np.array(group_rows, np.float32), path, headline
    )


def _first_equal(values: Array) -> Array:
    """For each value, where it first occurs."""
    order = values.argsort(kind="stable")
    firsts: Array = order[values[order].searchsorted(values)]
    return firsts
