"""docs/fields.md says what the code does."""

import re
from itertools import chain
from pathlib import Path

from htmlparse_spiders.extraction.all_fields import FIELDS
from htmlparse_spiders.extraction.phrases import languages, read_table
from htmlparse_spiders.extraction.verdicts import judge, syndication

MANUAL = (Path(__file__).parents[2] / "docs" / "fields.md").read_text(encoding="utf-8")


def table(header):
    """The names in code font, for each cell of each row of the table with this header."""
    rows = MANUAL[MANUAL.index(header) :].partition("\n\n")[0].splitlines()[2:]
    return [[re.findall(r"`(.+?)`", cell) for cell in row.split("|")[1:-1]] for row in rows]


def names(rules):
    return [rule.__name__ for rule in rules]


def test_each_fields_rules_are_listed_in_order():
    steps = {f.name: [*f.rules, *chain(*getattr(f, "rounds", ()))] for f in FIELDS.values()}
    expected = {name: rules for name, rules in steps.items() if rules}
    expected["syndicated"] = names(syndication.RULES)
    rows = table("| Field | Finders |") + table("| Field | Rules, in order |")
    assert {field[0]: rules for field, rules in rows} == expected


def test_verdict_rules_are_listed_in_order():
    rules = judge.OBSTACLES + judge.KINDS
    assert [row[0][0] for row in table("| Rule | The page is |")] == names(rules)


def test_languages_are_listed():
    (_, full), (_, partial) = table("| Coverage | Languages |")
    assert full == [code for code in languages() if "gate" in read_table(code)]
    assert sorted(full + partial) == list(languages())
