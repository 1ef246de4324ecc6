"""Inside the body's extent, a block stays unless something speaks against it.

The network doubts what it has not seen before, and the next page may be of any kind.
"""

import numpy as np

from htmlparse_spiders.extraction.body.clutter import in_named_links
from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.names import concept_bits
from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.body.signatures import is_signature
from htmlparse_spiders.extraction.body.words import Array

_CLUTTER_NAMES = """comment related popular teaser share navigation contents advert signup author
    meta tags footer side overlay consent review form"""
_CLUTTER_WORDS = """comment reply read related share follow advert subscribe login cookie rights
    picture tags"""
_CORE_SHARE = 0.85
# The network knows paragraphs better than it knows short lines.
_LEAST_CHANCE, _LEAST_CHANCE_OF_PROSE = 0.12, 0.3
_LONGEST_LINE = 60
_LONGEST_TIME = 40
_MOST_LINKS = 8
_PARAGRAPH, _FAINTEST_CHANCE, _LONGEST_BREAK = 150, 0.01, 10


def fill_extent(
    outline: Outline, features: Features, chances: Array, kept: Array, page_type: str
) -> None:
    """Add to `kept`, which is not empty."""
    if page_type == "article":
        _keep_continuation(outline, features, chances, kept)
    groups, size = features.groups, features.text.size
    held, held_kept = groups.sums(size, size * kept)
    core = (held_kept >= _CORE_SHARE * held_kept[0]).nonzero()[0][-1]
    is_named = features.bits & concept_bits(_CLUTTER_NAMES) > 0
    # A name on a group that is mostly kept has been overruled already.
    is_clutter = is_named[2 * len(kept) :] & (2 * held_kept < held)
    in_clutter = groups.inherited(is_clutter * 1.0)
    is_free = (in_clutter[groups.of_block] <= in_clutter[core]) & features.is_shown

    numbers = kept.nonzero()[0]
    is_between = np.zeros(len(kept), bool)
    is_between[max(numbers[0], groups.first[core]) : min(numbers[-1], groups.stop[core])] = True
    if page_type == "documentation":
        _keep_manual(outline, features, kept)
    if page_type != "forum":
        is_plain = is_free & ~is_named[: len(kept)] & ~features.says(_CLUTTER_WORDS)
        least = np.where(size > _LONGEST_LINE, _LEAST_CHANCE_OF_PROSE, _LEAST_CHANCE)
        kept |= is_between & is_plain & (features.text.link_share <= 0.5) & (chances > least)
        if features.has_any("time"):
            _keep_times(features, kept, is_between & is_free)
    if features.has_any("pre"):
        kept |= is_between & is_free & features.has_tag("pre")


def _keep_continuation(outline: Outline, features: Features, chances: Array, kept: Array) -> None:
    """Keep two or more paragraphs that are styled as the story's last, after a box of teasers."""
    is_prose = (features.text.prose > _PARAGRAPH) & (chances > _FAINTEST_CHANCE)
    paragraphs = (is_prose & ~features.text.is_repeat).nonzero()[0]
    own = paragraphs[kept[paragraphs]][-2:].tolist()
    if len(own) < 2 or own[1] >= paragraphs[-2]:
        return

    def style(number: int) -> tuple[str, str, str]:
        box, classes = outline.blocks[number].box, outline.classes
        return outline.tags[box], classes[box], classes[outline.parents[box]].partition(" ")[0]

    wanted = style(own[1])
    if style(own[0]) != wanted or not any(wanted[1:]):
        return
    for number in paragraphs[paragraphs > own[1]].tolist():
        if number - own[-1] <= _LONGEST_BREAK and style(number) == wanted:
            own.append(number)
    if len(own) >= 4:
        kept[own] = True


def _keep_manual(outline: Outline, features: Features, kept: Array) -> None:
    """Keep a manual's code and signatures, and all that lies between its blocks but contents.

    Names alone count for nothing here: a section on "Comments" or "Navigation" has them as its id.
    """
    numbers, is_shown = kept.nonzero()[0], features.is_shown
    in_contents = in_named_links(features, "navigation contents side")
    is_chrome = in_contents | features.has_or_holds("button") | features.has_tag("form")
    # A list of links that has no such name may still be the page's own contents.
    is_chrome |= features.has_tag("li dt") & (features.text.link_share > 0.8)
    between = slice(numbers[0], numbers[-1])
    kept[between] |= (is_shown & ~is_chrome)[between]
    _keep_short_sections(features, kept, is_shown & ~in_contents)
    kept |= is_shown & features.has_tag("pre")
    tags, classes = outline.tags, outline.classes
    for number in (~kept & is_shown & ~features.has_tag("li")).nonzero()[0].tolist():
        block = outline.blocks[number]
        around = classes[outline.parents[block.box]]
        kept[number] = is_signature(tags[block.box], classes[block.box], around, block.text)


def _keep_short_sections(features: Features, kept: Array, is_free: Array) -> None:
    """Keep the heading over kept text, and the few links under a kept heading."""
    is_heading, is_item = features.has_tag("h2 h3 h4"), features.has_tag("li") & is_free
    opens = is_heading[:-1] & is_free[:-1] & kept[1:]
    kept[features.headline : -1] |= opens[features.headline :]
    for heading in (kept[:-1] & is_heading[:-1] & is_item[1:] & ~kept[1:]).nonzero()[0].tolist():
        items = is_item[heading + 1 :][: _MOST_LINKS + 1].tolist()
        count = [*items, False].index(False)
        kept[heading + 1 : heading + 1 + count] |= count <= _MOST_LINKS


def _keep_times(features: Features, kept: Array, is_inside: Array) -> None:
    """Keep the times that open the entries of a live blog or a programme."""
    is_time = features.has_or_holds("time")
    is_time &= is_inside & (features.text.size <= _LONGEST_TIME)
    if np.count_nonzero(is_time) > 2:
        is_time &= np.bincount(features.path, is_time)[features.path] > 2
        kept[:-1] |= is_time[:-1] & kept[1:]
