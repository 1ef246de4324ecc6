"""Links to a site's other stories that stand between this one's paragraphs."""

import re
from itertools import pairwise

import numpy as np

from htmlparse_spiders.extraction.body.choice import Choice
from htmlparse_spiders.extraction.body.clutter import link_targets
from htmlparse_spiders.extraction.body.next_stories import LEAST_STORY, SHORTEST_HEADLINE
from htmlparse_spiders.extraction.page.sites import host_of

_WORD = re.compile(r"[^\W_]{3,}")
_FILE = re.compile(r"\.(?!s?html?|php|aspx?|ece|cms)[a-z]{3,4}(?:$|\?)")
_LONGEST_LABEL = 30
_MOST_IN_A_ROW = 6
_COLONS = (":", "：")


def drop_teasers(choice: Choice) -> None:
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
    """A link within the site, in capitals or with the words of its address."""
    block = choice.outline.blocks[number]
    targets = link_targets(choice.outline, block) if block.element.tag in ("p", "div", "li") else []
    if len(set(targets)) != 1 or choice.features.text.link_share[number] <= 0.9:
        return False
    target = targets[0].lower()
    if (
        target.startswith("#")
        or _FILE.search(target)
        or host_of(target) not in ("", choice.features.host)
    ):
        return False
    words = set(_WORD.findall(block.text.lower()))
    shared = words.intersection(_WORD.findall(target))
    return len(words) > 3 and (block.text.isupper() or len(shared) >= max(3, 0.4 * len(words)))
