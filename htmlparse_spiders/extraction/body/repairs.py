"""Making the body's lists, tables, headings and notes whole.

The model weighs blocks by their length, so it is careless of short ones that a reader would miss.
"""

import re

import numpy as np

from htmlparse_spiders.extraction.body.choice import Choice
from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.names import concept_bits
from htmlparse_spiders.extraction.body.notes import Notes
from htmlparse_spiders.extraction.body.outline import ITEM_TAGS, Outline
from htmlparse_spiders.extraction.body.tags import tag_bits
from htmlparse_spiders.extraction.body.words import Array
from htmlparse_spiders.extraction.page.tree import Element

_NOT_BODY = (
    "related popular teaser share navigation contents advert signup author meta tags comment"
)
_STRUCTURES = "ul dl table blockquote"
_HEADINGS = "h2 h3 h4"
_POINTING_AWAY = "read related more share follow tags"
_WARNING = re.compile(r"admonition|callout|(?<![a-z])(?:alert|warning|caution|danger)(?![a-z])")
_MOST_BLOCKS_A_WARNING = 6
_LONGEST_NAME = 25
_LONGEST_LABEL = 40
_SHORT_LIST = 8
_MOST_BLOCKS_A_NOTE = 4
_MOST_BLOCKS_A_CARD = 8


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


def _is_plain(features: Features) -> Array:
    """Which blocks are shown, and neither named as clutter nor mostly links."""
    found: Array = features.is_shown & (features.outer & concept_bits(_NOT_BODY) == 0)
    return found & (features.text.link_share < 0.5)


def _is_item(outline: Outline, box: int) -> bool:
    """A list of posts or cards has more inside each item than text and paragraphs."""
    return outline.tags[outline.parents[box] if outline.tags[box] == "p" else box] in ITEM_TAGS


def keep_warnings(choice: Choice) -> None:
    """Keep a warning that follows kept text in the same element."""
    outline, features, kept = choice.outline, choice.features, choice.kept
    fits = _is_plain(features)
    groups, blocks, parents = features.groups, outline.blocks, outline.parents
    for number in ((kept[:-1] > kept[1:]) & fits[1:]).nonzero()[0].tolist():
        before, box = blocks[number], blocks[number + 1].box
        for node in (box, parents[box]):
            if (
                _WARNING.search(outline.classes[node])
                and outline.starts[parents[node]] <= before.start
            ):
                span = groups.blocks_in(outline, node)
                kept[span] |= span.stop - span.start <= _MOST_BLOCKS_A_WARNING


def keep_anchored_sections(choice: Choice) -> None:
    """Keep a plain section after kept text, though its heading and id sound like clutter."""
    outline, features, kept = choice.outline, choice.features, choice.kept
    if not features.has_any("section"):
        return
    groups, blocks, link_share = features.groups, outline.blocks, features.text.link_share
    is_section = features.of_group & tag_bits("section") > 0
    for group in (is_section & kept[groups.first - 1]).nonzero()[0].tolist():
        node, span = groups.node[group], slice(groups.first[group], groups.stop[group])
        if (
            "-" in outline.namings.get(node, "")
            and not outline.classes[node]
            and all(outline.parents[block.box] == node for block in blocks[span][1:])
            and link_share[span].max() < 0.5
            and _has_heading_as_id(outline.elements[node])
        ):
            kept[span] = True


def _has_heading_as_id(section: Element) -> bool:
    """Whether its id is made of an author's heading, as in `<section id="related-costs">`."""
    name, text = section.attr("id") or "", next(section.iter_elements(), section).text[:200]
    return "".join(filter(str.isalpha, name)).lower() == "".join(filter(str.isalpha, text)).lower()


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
    """Keep a plain heading with kept text on both sides."""
    features, kept = choice.features, choice.kept
    kept[1:-1] |= kept[:-2] & kept[2:] & (features.has_tag(_HEADINGS) & _is_plain(features))[1:-1]


def keep_like_labels(choice: Choice) -> None:
    """Keep the short line that opens a kept entry, if most of the entries' like lines are kept."""
    features, kept = choice.features, choice.kept
    path, groups = features.path, features.groups
    like_kept = np.bincount(path, kept)[path]
    is_usual = (like_kept > 1) & (like_kept >= 0.6 * np.bincount(path)[path])
    opens = groups.first[groups.of_block] == np.arange(len(kept))
    kept[:-1] |= kept[1:] & (is_usual & opens & (features.text.size <= _LONGEST_LABEL))[:-1]


def keep_card_titles(choice: Choice) -> None:
    """Keep the heading that opens a small group whose next block is kept."""
    features, kept, groups = choice.features, choice.kept, choice.features.groups
    is_small = (groups.stop - groups.first)[groups.of_block] <= _MOST_BLOCKS_A_CARD
    is_title = features.has_tag(_HEADINGS) & is_small
    if choice.page_type in ("article", "documentation"):  # there a linked card is a teaser
        is_title &= _is_plain(features)
    is_title[:-1] &= groups.stop[groups.of_block[:-1]] > np.arange(1, len(kept))
    kept[:-1] |= kept[1:] & is_title[:-1]
