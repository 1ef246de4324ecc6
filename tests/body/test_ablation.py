"""The ablation has a row for every rule, and finds the rule that a page needs."""

from benchmarks.ablation import ROWS, case_effects, outcomes
from htmlparse_spiders.extraction.body.rules import RULES
from tests.body.pages import STORY, body, within_story
from tests.support.commands import ROOT

PART = "<p>Bicycles travel free on the open deck, as long as there is room for them.</p>"
COPIED = within_story(f'<div class="desktop">{PART}</div><div class="mobile">{PART}</div>')


def test_the_published_table_has_a_row_for_each_rule_and_no_other():
    table = (ROOT / "docs/benchmarks.md").read_text("utf-8").partition("| Rule | Pages changed")[2]
    rows = table.partition("\n\n")[0].splitlines()[2:]
    assert [row.split("`")[1] for row in rows] == list(ROWS)
    assert len(ROWS) == len(RULES) + 1


def test_only_the_rows_that_change_a_page_are_measured():
    assert outcomes(lambda: body(COPIED).count(PART)) == (1, {"drop_layout_copies": 2, "all": 2})
    assert outcomes(lambda: body(within_story(""))) == (STORY, {})
    assert outcomes(lambda: body("")) == ("", {})


def test_a_case_is_listed_under_the_rule_that_it_needs_or_that_breaks_it():
    cases = [{"id": "once", "times": 1}, {"id": "twice", "times": 2}, {"id": "never", "times": 0}]
    effects = case_effects(cases, lambda case: [body(COPIED).count(PART) != case["times"]])
    assert effects["drop_layout_copies"] == ["once", "not twice"]
