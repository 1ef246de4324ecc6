"""Every rule that overrules the model, in the order in which they run.

`python -m benchmarks.ablation` reads this table, and prints what each rule is worth.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

from htmlparse_spiders.extraction.body import (
    clutter,
    comments,
    copies,
    extent,
    next_stories,
    pleas,
    repairs,
    teasers,
)
from htmlparse_spiders.extraction.body.choice import Choice
from htmlparse_spiders.extraction.body.page_type import PAGE_TYPES


class Rule(NamedTuple):
    apply: Callable[[Choice], None]
    page_types: Collection[str] = PAGE_TYPES
    is_before_cut: bool = False
    """Whether it changes chances, before the threshold is chosen, or else the kept blocks."""


_STORIES, _MANUALS = ("article",), ("documentation",)
_NOT_FORUMS = set(PAGE_TYPES) - {"forum"}

RULES = (
    Rule(extent.trust_declared_text, is_before_cut=True),
    Rule(next_stories.rule_out_next_stories, is_before_cut=True),
    Rule(clutter.doubt_navigation, _MANUALS, is_before_cut=True),
    Rule(clutter.drop_frame),
    Rule(extent.keep_continuation, _STORIES),
    Rule(extent.keep_manual, _MANUALS),
    Rule(extent.keep_short_sections, _MANUALS),
    Rule(extent.fill_extent, _NOT_FORUMS),
    Rule(extent.keep_code),
    Rule(repairs.keep_structures),
    Rule(repairs.settle_tables),
    Rule(repairs.keep_headings),
    Rule(repairs.keep_footnotes, _STORIES + _MANUALS),
    Rule(clutter.drop_controls),
    Rule(clutter.drop_code_toolbars),
    Rule(clutter.drop_advert_labels),
    Rule(teasers.drop_pointers),
    Rule(teasers.drop_pointer_lists, _STORIES),
    Rule(teasers.drop_teasers, _STORIES),
    Rule(pleas.drop_pleas, _STORIES),
    Rule(comments.drop_comments, _STORIES),
    Rule(clutter.drop_last_heading),
    Rule(copies.drop_layout_copies),
)
