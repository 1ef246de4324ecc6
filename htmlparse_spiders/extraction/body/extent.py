"""Inside the body's extent, a block stays unless something speaks against it.

The network doubts what it has not seen before, and the next page may be of any kind.
"""

import numpy as np

from htmlparse_spiders.extraction.body.choice import Choice
from htmlparse_spiders.extraction.body.clutter import in_named_links
from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.names import concept_bits
from htmlparse_spiders.extraction.body.words import Array

_CLUTTER_NAMES = """comment related popular teaser share navigation contents advert signup author
    meta tags footer side overlay consent review form"""
_CLUTTER_WORDS = """comment reply read related share follow advert subscribe login cookie rights
    picture tags"""
_DECLARED_CHANCE = 0.5
# So short a text may match the declared one by chance, unless its neighbour matches too.
_LONGEST_CHANCE_MATCH = 60
_CORE_SHARE = 0.85
# The network knows paragraphs better than it knows short lines.
_LEAST_CHANCE, _LEAST_CHANCE_OF_PROSE = 0.12, 0.3
_LONGEST_LINE = 60
_MOST_LINKS = 8
_PARAGRAPH, _FAINTEST_CHANCE, _LONGEST_BREAK = 150, 0.01, 10


def trust_declared_text(choice: Choice) -> None:
    """Raise the chance of what the page's JSON-LD calls its content."""
    text = choice.features.text
    if not np.count_nonzero(text.declared):
        return
    matches = text.declared > 0.75
    is_sure = text.size > _LONGEST_CHANCE_MATCH
    is_sure[1:] |= matches[:-1]
    is_sure[:-1] |= matches[1:]
    is_declared = matches & is_sure & (text.link_share < 0.8) & ~text.is_repeat
    np.maximum(choice.chances, _DECLARED_CHANCE * is_declared, out=choice.chances)


def fill_extent(choice: Choice) -> None:
    """Keep the plain text between the body's first and last block, unless its chance is low."""
    features, text = choice.features, choice.features.text
    least = np.where(text.size > _LONGEST_LINE, _LEAST_CHANCE_OF_PROSE, _LEAST_CHANCE)
    is_plain = (features.outer & concept_bits(_CLUTTER_NAMES) == 0) & ~features.says(_CLUTTER_WORDS)
    is_wanted = is_plain & (text.link_share <= 0.5) & (choice.chances > least) & ~choice.kept
    if np.count_nonzero(is_wanted):
        choice.kept |= is_wanted & _extent(features, choice.kept)


def keep_code(choice: Choice) -> None:
    """Keep code that stands inside the body, or follows kept text."""
    features, kept = choice.features, choice.kept
    if features.has_any("pre"):
        is_code = features.has_tag("pre")
        kept |= is_code & _extent(features, kept)
        kept[1:] |= is_code[1:] & kept[:-1]


def _extent(features: Features, kept: Array) -> Array:
    """Which blocks lie between the body's first and last, and in no box named as clutter."""
    groups, size = features.groups, features.text.size
    held, held_kept = groups.sums(size, size * kept)
    core = (held_kept >= _CORE_SHARE * held_kept[0]).nonzero()[0][-1]
    # A name on a group that is mostly kept has been overruled already.
    is_clutter = (features.of_group & concept_bits(_CLUTTER_NAMES) > 0) & (2 * held_kept < held)
    in_clutter = groups.inherited(is_clutter * 1.0)
    is_free = (in_clutter[groups.of_block] <= in_clutter[core]) & features.is_shown

    numbers = kept.nonzero()[0]
    is_between = np.zeros(len(kept), bool)
    is_between[max(numbers[0], groups.first[core]) : min(numbers[-1], groups.stop[core])] = True
    found: Array = is_between & is_free
    return found


def keep_continuation(choice: Choice) -> None:
    """Keep two or more paragraphs that are styled as the story's last, after a box of teasers."""
    outline, features, chances, kept = choice.outline, choice.features, choice.chances, choice.kept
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


def keep_manual(choice: Choice) -> None:
    """Keep all that lies between a manual's blocks, but for its contents and buttons.

    Names alone count for nothing here: a section on "Comments" or "Navigation" has them as its id.
    """
    features, kept = choice.features, choice.kept
    numbers, is_shown = kept.nonzero()[0], features.is_shown
    in_contents = in_named_links(features, "navigation contents side")
    is_chrome = in_contents | features.has_or_holds("button") | features.has_tag("form")
    # A list of links that has no such name may still be the page's own contents.
    is_chrome |= features.has_tag("li dt") & (features.text.link_share > 0.8)
    between = slice(numbers[0], numbers[-1])
    kept[between] |= (is_shown & ~is_chrome)[between]


def keep_short_sections(choice: Choice) -> None:
    """Keep a manual's heading over kept text, and the few links under a kept heading."""
    features, kept = choice.features, choice.kept
    is_free = features.is_shown & ~in_named_links(features, "navigation contents side")
    is_heading, is_item = features.has_tag("h2 h3 h4"), features.has_tag("li") & is_free
    kept[features.headline : -1] |= ((is_heading & is_free)[:-1] & kept[1:])[features.headline :]
    opens = is_heading[:-1] & kept[:-1] & is_item[1:] & ~kept[1:]
    for first in (opens.nonzero()[0] + 1).tolist():
        count = [*is_item[first:][: _MOST_LINKS + 1].tolist(), False].index(False)
        kept[first : first + count] |= count <= _MOST_LINKS
