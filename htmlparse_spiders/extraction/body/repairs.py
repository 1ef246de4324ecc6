"""Making the body's lists, tables, code and notes whole.

The model weighs blocks by their length, so it is careless of short ones that a reader would miss.
"""

import numpy as np

from htmlparse_spiders.extraction.body.features import TAGS, Features
from htmlparse_spiders.extraction.body.names import concept_bits
from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.body.words import Array

_NOT_BODY = (
    "related popular teaser share navigation contents advert signup author meta tags comment"
)
_STRUCTURES = [
    TAGS.index(tags) for tags in ("ul ol", "dl dt dd", "table tr tbody thead", "blockquote")
]
_HEADINGS = [TAGS.index(tags) for tags in ("h2", "h3", "h4 h5 h6")]
_PARAGRAPH, _CODE, _BUTTON = map(TAGS.index, ("p", "pre", "button summary details"))
_ITEMS = frozenset({"li", "dt", "dd", "td", "th", "caption", "blockquote"})
_NOTE_LINKS = 'sup a[href^="#"], a[href^="#"][class*=footnote], a[role=doc-noteref]'
_LONGEST_TOOLBAR = 30
_MOST_BLOCKS_A_NOTE = 4
_MOST_BLOCKS_A_CARD = 8
_SHORTEST_HEADLINE = 25


def repair(
    outline: Outline, features: Features, tables: dict[int, int], kept: Array, *, is_prose: bool
) -> None:
    """Change `kept` in place. `is_prose` says that the page is a story or a manual."""
    if not kept.any():
        return
    is_plain = features.names.unit_concepts & concept_bits(_NOT_BODY) == 0
    _keep_structures(outline, features, kept, is_plain)
    for table in set(tables.values()):
        span = features.groups.blocks_in(outline, table)
        if kept[span].any():
            kept[span] = features.size[span] @ kept[span] > 0.3 * features.size[span].sum()
    _keep_single_blocks(features, kept, is_plain)
    _drop_code_toolbars(outline, features, kept)
    if not is_prose:
        _keep_titles(features, kept)
    elif "sup" in outline.tags:
        _keep_footnotes(outline, features, kept)
    _drop_pointers(outline, features, kept)
    _drop_last_headings(features, kept)


def _keep_structures(outline: Outline, features: Features, kept: Array, is_plain: Array) -> None:
    """Keep all of a list, table or quote that is mostly kept, or that runs on from kept text."""
    groups, count, size = features.groups, len(kept), features.size
    held, held_kept, held_links = groups.sums(
        np.array([size, size * kept, size * features.link_share]).T
    ).T
    is_structure = features.unit_tags[2 * count :, _STRUCTURES].any(1) & (held_kept < held - 0.5)
    # The share of the text around it that is kept.
    around = (held_kept[groups.parent] - held_kept) / (held[groups.parent] - held + 1)
    items_until = 0
    is_mostly_kept = held_kept > 0.6 * held
    for group in (is_structure & (is_mostly_kept | (around > 0.7))).nonzero()[0].tolist():
        first, stop = groups.first[group], groups.stop[group]
        if not is_mostly_kept[group]:
            if not (first and kept[first - 1] and is_plain[2 * count + group]):
                continue
            is_introduced = (
                outline.blocks[first - 1].text.endswith((":", "：")) and size[first - 1] > 40
            )
            is_links = (
                held_links[group] > 0.5 * held[group] or features.link_share[first:stop].all()
            )
            if is_links and not is_introduced:
                continue
        # Groups nest and come in order, so no block needs to be looked at twice.
        items_until = max(items_until, first)
        while items_until < stop and _is_item(outline, outline.blocks[items_until].box):
            items_until += 1
        if items_until >= stop:
            kept[first:stop] = True


def _is_item(outline: Outline, box: int) -> bool:
    """A list of posts or cards has more inside each item than text and paragraphs."""
    return outline.tags[outline.parents[box] if outline.tags[box] == "p" else box] in _ITEMS


def _keep_single_blocks(features: Features, kept: Array, is_plain: Array) -> None:
    """Keep code that follows kept text, and a heading with kept text on both sides."""
    count = len(kept)
    tags, fits = features.unit_tags[:count], is_plain[:count] & (features.link_share < 0.5)
    kept[1:] |= kept[:-1] & (fits & (tags[:, _CODE] > 0))[1:]
    kept[1:-1] |= kept[:-2] & kept[2:] & (fits & tags[:, _HEADINGS].any(1))[1:-1]


def _keep_titles(features: Features, kept: Array) -> None:
    """Keep the heading that opens a small group whose next block is kept: a card's title."""
    groups, count = features.groups, len(kept)
    is_small = (groups.stop - groups.first)[groups.of_block] <= _MOST_BLOCKS_A_CARD
    is_title = features.unit_tags[:count, _HEADINGS].any(1) & is_small
    is_title[:-1] &= groups.stop[groups.of_block[:-1]] > np.arange(1, count)
    kept[:-1] |= kept[1:] & is_title[:-1]


def _drop_pointers(outline: Outline, features: Features, kept: Array) -> None:
    """Drop "Read also: HEADLINE", in any language: a label and a long link, between paragraphs."""
    is_prose = (features.size > 100) & (features.link_share < 0.5)
    is_linked = kept & (features.link_share > 0.55) & (features.link_share < 0.98)
    for number in is_linked.nonzero()[0].tolist():
        block = outline.blocks[number]
        label = block.text[: len(block.text) - block.link_chars].rstrip()
        if (
            label.endswith((":", "：", "|", "»", ">", "►"))
            and block.link_chars >= _SHORTEST_HEADLINE
            and " " in block.text[-block.link_chars :]
            and outline.tags[block.box] not in _ITEMS
            and is_prose[max(number - 2, 0) : number].any()
        ):
            kept[number] = False


def _drop_last_headings(features: Features, kept: Array) -> None:
    """Drop the heading that ends the body: what it stood over was left out."""
    numbers = kept.nonzero()[0]
    if len(numbers) > 2:
        before, last = (features.unit_tags[number, _HEADINGS].any() for number in numbers[-2:])
        is_followed = numbers[-1] + 1 < len(kept)
        if last and not before and is_followed and features.link_share[numbers[-1]] < 0.5:
            kept[numbers[-1]] = False


def _drop_code_toolbars(outline: Outline, features: Features, kept: Array) -> None:
    """Drop the "Copy" button, or the language's name, that stands beside a code block."""
    count, tags = len(kept), features.unit_tags
    for code in tags[:count, _CODE].nonzero()[0].tolist():
        for number in range(max(code - 2, 0), min(code + 2, count)):
            block = outline.blocks[number]
            if number == code or len(block.text) > _LONGEST_TOOLBAR:
                continue
            is_label = block.text.isalpha() and outline.tags[block.box] == "div"
            if is_label or tags[number, _BUTTON] or tags[count + number, _BUTTON]:
                kept[number] = False
                # The toolbar stood between the code and the text that it follows.
                kept[code] |= number < code and kept[max(number - 2, 0) : number].any()


def _keep_footnotes(outline: Outline, features: Features, kept: Array) -> None:
    """Keep the notes that kept text points to."""
    links = set(outline.elements[1].select(_NOTE_LINKS))
    if not links:
        return
    starts = features.groups.block_starts
    wanted = {
        (element.attr("href") or "")[1:]
        for node, element in enumerate(outline.elements)
        if element in links and kept[starts.searchsorted(outline.starts[node], "right") - 1]
    }
    for node, element in enumerate(outline.elements):
        if element.attr("id") in wanted and outline.tags[node] in ("li", "p", "div", "aside"):
            span = features.groups.blocks_in(outline, node)
            kept[span] |= span.stop - span.start <= _MOST_BLOCKS_A_NOTE
