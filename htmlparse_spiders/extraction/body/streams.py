"""Readers' comments and news tickers that no class name gives away: runs of dated entries."""

import re
from itertools import pairwise

import numpy as np

from htmlparse_spiders.extraction.body.choice import Choice
from htmlparse_spiders.extraction.body.clutter import link_targets
from htmlparse_spiders.extraction.body.next_stories import LEAST_STORY, SHORTEST_HEADLINE

_STAMP = re.compile(r"\d:\d\d|\d[./-]\d\d?[./-]\d|\b20\d\d\b")
_TIME = re.compile(r"([012]?\d)[:.]([0-5]\d)(?!\S)")
_LONGEST_LABEL = 30
_LONGEST_STAMP = 80
_LEAST_NEWS = 4


def drop_comments(choice: Choice) -> None:
    """Drop a label such as "Comments (3)" after the story, with the dated entries under it."""
    features, kept, blocks = choice.features, choice.kept, choice.outline.blocks
    text, groups = features.text, features.groups
    is_label = features.says("comment") & (text.size <= _LONGEST_LABEL) & (text.link_share < 0.5)
    for label in is_label.nonzero()[0].tolist():
        stop = groups.stop[groups.of_block[label]]
        if text.prose[:label] @ kept[:label] < 3 * LEAST_STORY or not kept[label:stop].any():
            continue
        is_short = text.size[label:stop] <= _LONGEST_STAMP
        lines = (is_short.nonzero()[0] + label).tolist()
        stamps = [number for number in lines if _STAMP.search(blocks[number].text)]
        paths = features.path[stamps].tolist()
        if len(stamps) > 1 and stamps[0] <= label + 3 and paths.count(paths[0]) > 1:
            last = max(n for n, path in zip(stamps, paths, strict=True) if path == paths[0])
            # What follows the last entry at a distance may be more of the story.
            kept[label : min(stop, last + 1 + (last - label) // (len(stamps) - 1))] = False
        return


def drop_tickers(choice: Choice) -> None:
    """Drop a box of linked headlines with their times, newest first. A programme runs forwards."""
    features, outline, groups = choice.features, choice.outline, choice.features.groups
    text, blocks = features.text, outline.blocks
    is_link = (text.link_share > 0.7) & (text.size >= SHORTEST_HEADLINE)
    near_kept = np.convolve(choice.kept, np.ones(3), "full")[1:-1] > 0
    links = (is_link & near_kept).nonzero()[0].tolist()
    news = [
        (number, int(time[1]) * 60 + int(time[2]))
        for number in (links if len(links) >= _LEAST_NEWS else ())
        if (time := _TIME.match(blocks[number].text) or _TIME.fullmatch(blocks[number - 1].text))
        and not any("#" in target for target in link_targets(outline, blocks[number]))
    ]
    falling = sum(one[1] > other[1] for one, other in pairwise(news))
    if len(news) >= _LEAST_NEWS and falling >= 0.7 * (len(news) - 1):
        box = (groups.holding(news[0][0]) & groups.holding(news[-1][0])).nonzero()[0][-1]
        span = slice(groups.first[box], groups.stop[box])
        if not groups.holding(features.headline)[box] and span.stop - span.start < 5 * len(news):
            choice.kept[span] = False
