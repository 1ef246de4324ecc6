"""The stories that a page shows after its own, as on a site that scrolls without end."""

import re

import numpy as np

from htmlparse_spiders.extraction.body.choice import Choice
from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.names import concept_bits
from htmlparse_spiders.extraction.body.outline import Outline, places_of
from htmlparse_spiders.extraction.body.words import Array

LEAST_STORY = 100
SHORTEST_HEADLINE = 25
_LONGEST_PART_NAME = 20
_OPENING_BLOCKS = 4
# More of them are the entries of a live blog, or the items of a "ten best".
_MOST_UNDER_H2 = 2
_SHORT_STORY = 3
_DEEPEST = 12
_LONG_WORD_START = re.compile(r"\b\w{5}")


def rule_out_next_stories(choice: Choice) -> None:
    """Give no chance to a later element that is like the story's own, and has its own headline."""
    outline, features = choice.outline, choice.features
    headline = features.headline
    box = outline.blocks[headline].box
    if outline.tags[box] != "h1" or features.text.title_match[headline] < 0.5:
        return
    own, twins = _story_and_later_ones(outline, features, box)
    groups, is_h1 = features.groups, features.has_tag("h1")
    if twins and features.text.size[groups.blocks_in(outline, own)].max() < LEAST_STORY:
        return
    spans = [groups.blocks_in(outline, twin) for twin in twins]
    stories = [span for span in spans if is_h1[span][:_OPENING_BLOCKS].any()]
    if not (spans := spans or _later_boxes(features, is_h1)):
        return
    long = [span for span in spans if (features.text.prose[span] > LEAST_STORY).any()]
    # Beside "Chapter 2", the others are chapters too.
    is_short_h1 = is_h1 & (features.text.size <= _LONGEST_PART_NAME)
    if any(is_short_h1[span][:_OPENING_BLOCKS].any() for span in long):
        return
    if choice.page_type == "article" and len(long) <= _MOST_UNDER_H2:
        stories += [span for span in long if _is_other_story(outline, features, span)]
    for span in stories:
        choice.chances[span] = 0


def _later_boxes(features: Features, is_h1: Array) -> list[slice]:
    """The boxes that open with an h1, beside one with the headline and a paragraph or three.

    In a longer story, such boxes are its sections.
    """
    groups, headline = features.groups, features.headline
    if not np.count_nonzero(is_h1[headline + 1 :]):
        return []
    [paragraphs] = groups.sums(features.text.prose > LEAST_STORY)
    around = (groups.holding(headline) & (paragraphs > 0)).nonzero()[0]
    if not len(around) or paragraphs[own := around[-1]] > _SHORT_STORY:
        return []
    beside = (groups.parent == groups.parent[own]) & (groups.first >= groups.stop[own])
    spans = (slice(groups.first[box], groups.stop[box]) for box in beside.nonzero()[0])
    return [span for span in spans if is_h1[span][:_OPENING_BLOCKS].any()]


def _story_and_later_ones(outline: Outline, features: Features, node: int) -> tuple[int, list[int]]:
    tags, parents, classes = outline.tags, outline.parents, outline.class_numbers
    for _ in range(_DEEPEST):
        node = parents[node]
        if tags[node] == "article":
            after = outline.inside(node).stop
            return node, places_of(tags[after:], ["article"], after)
        is_named = int(features.names.node_concepts[node]) & concept_bits("article")
        if is_named and classes[node] and classes.count(classes[node]) > 1:
            later = range(node + 1, outline.inside(parents[node]).stop)
            twin = parents[node], classes[node]
            return node, [other for other in later if (parents[other], classes[other]) == twin]
    return node, []


def _is_other_story(outline: Outline, features: Features, span: slice) -> bool:
    """An h2 also opens a further part of one story. That has a shorter heading, or speaks of what
    the headline names, or is in the text that the page declares."""
    text = features.text
    is_headline = features.has_tag("h1 h2")[span] & (text.size[span] > SHORTEST_HEADLINE)
    if not is_headline[:_OPENING_BLOCKS].any() or text.declared[span].mean() > 0.3:
        return False
    subjects = set(_LONG_WORD_START.findall(outline.blocks[features.headline].text.lower()))
    words = " ".join(block.text for block in outline.blocks[span]).lower()
    return 3 * len(subjects.intersection(_LONG_WORD_START.findall(words))) <= len(subjects)
