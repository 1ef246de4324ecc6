"""Making the body's lists, tables, headings and notes whole.

The model weighs blocks by their length, so it is careless of short ones that a reader would miss.
"""

import numpy as np

from htmlparse_spiders.extraction.body.choice import Choice
from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.names import concept_bits
from htmlparse_spiders.extraction.body.notes import Notes
from htmlparse_spiders.extraction.body.outline import ITEM_TAGS, Outline
from htmlparse_spiders.extraction.body.tags import tag_bits
from htmlparse_spiders.extraction.body.words import Array

_NOT_BODY = (
    "related popular teaser share navigation contents advert signup author meta tags comment"
)
_STRUCTURES = "ul dl table blockquote"
_HEADINGS = "h2 h3 h4"
_POINTING_AWAY = "read related more share follow tags"
_LONGEST_NAME = 25
_LONGEST_LABEL = 40
_SHORT_LIST = 8
_MOST_BLOCKS_A_NOTE = 4


def keep_structures(choice: Choice) -> None:
    """Keep all of a list, table or quote that is mostly kept, or that runs on from kept text."""
    outline, features, kept = choice.outline, choice.features, choice.kept
    is_plain = features.of_group & concept_bits(_NOT_BODY) == 0
    groups, size = features.groups, features.text.size
    held, held_kept, held_links = groups.sums(size, size * kept, size * features.text.link_share)
    is_structure = (features.of_group & tag_bits(_STRUCTURES) > 0) & (held_kept < held - 0.5)
    # The share of the text around it that is kept.
    around = (held_kept[groups.parent] - held_kept) / (held[groups.parent] - held + 1)
    members = groups.stop - groups.first
    is_mostly_kept = held_kept > np.where(members <= _SHORT_LIST, 0.4, 0.6) * held
    items_until = 0
    for group in (is_structure & (is_mostly_kept | (around > 0.7))).nonzero()[0].tolist():
        first, stop = groups.first[group], groups.stop[group]
        if not is_mostly_kept[group]:
            if not (first and kept[first - 1] and is_plain[group]):
                continue
            is_links = (
                held_links[group] > 0.5 * held[group] or features.text.link_share[first:stop].all()
            )
            if is_links and not _are_authors_links(outline, features, kept, first, stop):
                continue
        # Groups nest and come in order, so no block needs to be looked at twice.
        items_until = max(items_until, first)
        while items_until < stop and _is_item(outline, outline.blocks[items_until].box):
            items_until += 1
        if items_until >= stop:
            kept[first:stop] = True


def _are_authors_links(
    outline: Outline, features: Features, kept: Array, first: int, stop: int
) -> bool:
    """Whether a list of links is led in by a colon, or is a few names amid or closing the text."""
    lead = outline.blocks[first - 1].text
    if len(lead) <= _LONGEST_LABEL and features.says(_POINTING_AWAY, among=first - 1):
        return False
    groups = features.groups
    is_last = stop == groups.stop[groups.of_block[first - 1]] < len(kept)
    is_amid_text = (is_last or kept[stop : stop + 1].any()) and stop - first <= _SHORT_LIST
    are_names = features.text.size[first:stop].mean() < _LONGEST_NAME
    return lead.endswith((":", "：")) or bool(is_amid_text and are_names)


def _is_item(outline: Outline, box: int) -> bool:
    """A list of posts or cards has more inside each item than text and paragraphs."""
    return outline.tags[outline.parents[box] if outline.tags[box] == "p" else box] in ITEM_TAGS


def keep_footnotes(choice: Choice) -> None:
    """Keep the notes that kept text points to."""
    outline, features, kept = choice.outline, choice.features, choice.kept
    if not (marks := Notes(outline.elements[1:2], are_hidden=bool(outline.hidden_prose)).marks):
        return
    is_text = kept & (features.text.link_share < 0.5)

    def block_of(node: int) -> int:
        return int(features.groups.block_starts.searchsorted(outline.starts[node], "right")) - 1

    pointing = (node for node, element in enumerate(outline.elements) if element in marks)
    wanted = set().union(*(marks[outline.elements[n]] for n in pointing if is_text[block_of(n)]))
    for node, element in enumerate(outline.elements if wanted else ()):
        if outline.tags[node] == "a" and (element.attr("name") or element.attr("id")) in wanted:
            number = block_of(node)  # a word processor's note opens with its anchor
            kept[number] |= outline.blocks[number].start == outline.starts[node]
        elif outline.tags[node] in ("li", "p", "div", "aside") and element.attr("id") in wanted:
            span = features.groups.blocks_in(outline, node)
            kept[span] |= span.stop - span.start <= _MOST_BLOCKS_A_NOTE


def settle_tables(choice: Choice) -> None:
    """Keep all of a table of data, or none of it."""
    features, kept = choice.features, choice.kept
    for table in set(choice.tables.values()):
        span = features.groups.blocks_in(choice.outline, table)
        size = features.text.size[span]
        kept[span] = size @ kept[span] > 0.3 * size.sum()


def keep_headings(choice: Choice) -> None:
    """Keep a heading with kept text on both sides, unless it is a link or is named as clutter."""
    features, kept = choice.features, choice.kept
    is_heading = features.has_tag(_HEADINGS) & features.is_shown & (features.text.link_share < 0.5)
    for number in (kept[:-2] & kept[2:] & (is_heading & ~kept)[1:-1]).nonzero()[0] + 1:
        block = choice.outline.blocks[number]
        # A generator makes a heading's id of its words, so "related" there names no box.
        is_own_id = block.element.attr("id") == block.text.lower().replace(" ", "-")
        kept[number] = is_own_id or not int(features.outer[number]) & concept_bits(_NOT_BODY)
