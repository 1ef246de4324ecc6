"""Links to a site's other stories that stand between this one's paragraphs."""

import re
from functools import cache
from itertools import pairwise

import numpy as np

from htmlparse_spiders.extraction.body.choice import Choice
from htmlparse_spiders.extraction.body.clutter import is_file, link_targets
from htmlparse_spiders.extraction.body.next_stories import LEAST_STORY, SHORTEST_HEADLINE
from htmlparse_spiders.extraction.body.outline import ITEM_TAGS
from htmlparse_spiders.extraction.page.sites import host_of
from htmlparse_spiders.extraction.phrases import read_table

_WORD = re.compile(r"[^\W_]{3,}")
_RUNNING_TIME = re.compile(r"^\d\d?:\d\d\b|\b\d\d?:\d\d$")
_LONGEST_LABEL, _LONGEST_ENTRY = 30, 150
_MOST_IN_A_ROW = 6
_COLONS = (":", "：")


def drop_teasers(choice: Choice) -> None:
    _drop_announced(choice)
    _drop_between_paragraphs(choice)


def drop_pointers(choice: Choice) -> None:
    """Drop "Read also: HEADLINE", in any language: a label and a long link, between paragraphs."""
    outline, features, kept = choice.outline, choice.features, choice.kept
    size, link_share = features.text.size, features.text.link_share
    is_linked = kept & (link_share > 0.55) & (link_share < 0.98)
    for number in is_linked.nonzero()[0].tolist():
        block = outline.blocks[number]
        label = block.text[: len(block.text) - block.link_chars].rstrip()
        before = slice(max(number - 2, 0), number)
        if (
            label.endswith((*_COLONS, "|", "»", ">", "►"))
            and block.link_chars >= SHORTEST_HEADLINE
            and " " in block.text[-block.link_chars :]
            and outline.tags[block.box] not in ITEM_TAGS | {"pre"}
            and ((size[before] > 100) & (link_share[before] < 0.5)).any()
            # A source or a download is the author's.
            and (_leads_within(choice, number, 0.55) or features.says("read related", among=number))
        ):
            kept[number] = False


def drop_pointer_lists(choice: Choice) -> None:
    """Drop a label such as "Related:" with the linked headlines under it."""
    outline, features, kept = choice.outline, choice.features, choice.kept
    is_headline = (features.text.link_share > 0.9) & (features.text.size >= SHORTEST_HEADLINE)
    is_label = features.says("read related") & (features.text.size < SHORTEST_HEADLINE)
    labels = (is_label[:-1] & is_headline[1:]).nonzero()[0].tolist()
    if not labels:
        return
    story_start = (features.text.size * kept).cumsum().searchsorted(LEAST_STORY)
    for label in labels:
        stop = label + 1
        while stop < len(kept) and is_headline[stop] and outline.blocks[stop].element.tag == "li":
            stop += 1
        if stop > label + 1 and label > story_start:
            kept[label:stop] = False


def _drop_announced(choice: Choice) -> None:
    """Drop a label such as "Up next" with its linked or timed entries, which may share its line."""
    blocks, stop = choice.outline.blocks, 0
    for label in choice.kept.nonzero()[0][1:].tolist():
        is_prose = len(blocks[label].text) > 2 * _LONGEST_LABEL and not blocks[label].link_chars
        if is_prose or label < stop:  # or it went as an entry of the last label
            continue
        if not (found := _label().match(blocks[label].text[: 2 * _LONGEST_LABEL].lower())):
            continue
        if found.end() < len(blocks[label].text):
            choice.kept[label] &= not (":" in found[0] and _leads_within(choice, label, 0.55))
            continue
        stop = label + 1
        while stop < len(blocks) and SHORTEST_HEADLINE <= len(blocks[stop].text) <= _LONGEST_ENTRY:
            is_video = found["videos"] and _RUNNING_TIME.search(blocks[stop].text)
            if not (is_video or _leads_within(choice, stop, 0.7)):
                break
            stop += 1
        if stop > label + 1:
            choice.kept[label:stop] = False


@cache
def _label() -> re.Pattern[str]:
    stories, videos = ("|".join(read_table("teasers")[key]) for key in ("stories", "videos"))
    return re.compile(rf"(?:{stories}|(?P<videos>{videos}))\b[\s:.…!]*")


def _drop_between_paragraphs(choice: Choice) -> None:
    """Drop a headline or a few, with their label. A round-up, where most lines are such, stays."""
    features, blocks = choice.features, choice.outline.blocks
    text, numbers = features.text, choice.kept.nonzero()[0]
    is_link = ((text.link_share > 0.9) & (text.size >= SHORTEST_HEADLINE))[numbers]
    if not np.count_nonzero(is_link):
        return
    is_prose = ((text.prose > 0) & (text.size > 0.6 * LEAST_STORY))[numbers] & ~is_link
    teasers = []
    for before, after in pairwise(is_prose.nonzero()[0].tolist()):
        if not (1 < after - before <= _MOST_IN_A_ROW + 2 and is_link[after - 1]):
            continue
        run = numbers[before + 1 : after].tolist()
        links = run if is_link[before + 1] else run[1:]
        has_label = len(links) < len(run) and _is_label(choice, run[0], len(links))
        is_led_in = blocks[numbers[after - len(links) - 1]].text.endswith(_COLONS)
        if (has_label or not is_led_in) and all(_is_teaser(choice, number) for number in links):
            teasers.append(run if has_label else links)
    if 2 * len(teasers) < np.count_nonzero(is_prose):
        choice.kept[[number for run in teasers for number in run]] = False


def _is_label(choice: Choice, number: int, links: int) -> bool:
    """Such as "Don't miss". A section's heading, and "Our guides:", are the author's."""
    block, features = choice.outline.blocks[number], choice.features
    is_authors = block.text.endswith(_COLONS) or block.element.tag == "h2" or links < 2
    is_known = features.says("read related also more", among=number)
    return len(block.text) <= _LONGEST_LABEL and bool(is_known or not is_authors)


def _is_teaser(choice: Choice, number: int) -> bool:
    block = choice.outline.blocks[number]
    return (
        block.element.tag in ("p", "div", "li")
        and len(_WORD.findall(block.text)) > 3
        and len(set(link_targets(choice.outline, block))) == 1
        and _leads_within(choice, number, 0.9)
    )


def _leads_within(choice: Choice, number: int, share: float) -> bool:
    """Whether over this share of the block is links, and all lead to other pages of the site."""
    return choice.features.text.link_share[number] > share and all(
        host_of(target) in ("", choice.features.host)
        and not (target.startswith(("#", "mailto:")) or is_file(target))
        for target in map(str.lower, link_targets(choice.outline, choice.outline.blocks[number]))
    )
