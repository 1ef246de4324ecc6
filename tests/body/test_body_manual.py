import re
from pathlib import Path

import numpy as np

from benchmarks.quality import shortfalls
from htmlparse_spiders.extraction.body.model import MODEL_PATH
from htmlparse_spiders.extraction.body.page_type import PAGE_TYPES
from htmlparse_spiders.extraction.writing import allowlist

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = "".join((DOCS / name).read_text("utf-8") for name in ("body.md", "markup.md"))


def names_in(heading, column):
    table = MANUAL[MANUAL.index(heading) :].partition("\n\n")[0]
    cells = (row.split("|")[column] for row in table.splitlines()[2:])
    return {name for cell in cells for name in re.findall("`(.+?)`", cell)}


def test_manual_lists_the_allowlist_and_the_page_types():
    assert names_in("| Kind | Tags |", 2) == allowlist.TAGS
    assert names_in("| Attribute | On |", 1) == set().union(*allowlist.ATTRIBUTES.values())
    assert names_in("| `details.page_type` |", 1) == {*PAGE_TYPES, "document"}


def test_model_is_small_and_holds_only_numbers():
    assert MODEL_PATH.stat().st_size < 2_000_000
    with np.load(MODEL_PATH, allow_pickle=False) as arrays:
        assert all(np.isfinite(array).all() for array in arrays.values())


def test_quality_check_reports_a_drop_a_missing_figure_and_a_crash():
    floors = {"news": {"body": 0.9}}
    assert shortfalls({"news": {"body": 0.91, "crashes": 0}}, floors) == []
    for figures in ({"body": 0.89, "crashes": 0}, {"crashes": 0}, {"body": 1, "crashes": 1}):
        assert len(shortfalls({"news": figures}, floors)) == 1
