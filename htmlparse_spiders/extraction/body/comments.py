"""Readers' comments that no class name gives away, straight after the story's paragraphs."""

import re

from htmlparse_spiders.extraction.body.choice import Choice
from htmlparse_spiders.extraction.body.next_stories import LEAST_STORY

_STAMP = re.compile(r"\d:\d\d|\d[./-]\d\d?[./-]\d|\b20\d\d\b")
_LONGEST_LABEL = 30
_LONGEST_STAMP = 80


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
            kept[label : min(stop, last + (last - stamps[0]) // (len(stamps) - 1))] = False
        return
