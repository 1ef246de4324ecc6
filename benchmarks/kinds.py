"""Verdicts on hosts that the model of kinds has not seen: `python -m benchmarks.kinds`.

It fits one model for each fold, and runs `extract()` with it on that fold's pages. An application
is one host. The body's network is the shipped one, which has seen the corpora.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from benchmarks.corpora import APPLICATIONS, DEFAULT_FOLDER, Page
from htmlparse_spiders import extract
from htmlparse_spiders.extraction.layout import page_kind
from htmlparse_spiders.extraction.layout.page_kind import INDEXES, PIECES, SHELL, KindModel
from training.kinds.fit import Example, examples_of, fit_kinds
from training.kinds.pages import HELD_OUT, labelled_pages

_SAMPLE_OF_VARIANTS = 8


def outcomes(page: Page) -> Iterator[tuple[str, bool]]:
    record = extract(page["html"], url=page["url"], formats=["parse", "details"])
    details, corpus, kind = record["details"], page["corpus"], page["kinds"][0]
    is_consumable = record["parse"]["data"]["consumability"]["isConsumable"]
    group = "pieces" if kind in PIECES else "indexes" if kind in INDEXES else "stand-ins"
    if kind == SHELL:
        made = "real pages" if page.get("is_hollowed") else "made-up sites"
        yield f"{corpus}: shells from {made} that need scripts", details["needs_scripts"]
    else:
        verdict = "consumable" if group == "pieces" else "not consumable"
        yield f"{corpus}: {group} {verdict}", is_consumable == (group == "pieces")
    if kind == "product":
        yield f"{corpus}: products consumable", is_consumable
        yield f"{corpus}: products typed so", details["page_type"] == kind
    if corpus == "wcxb":
        yield "wcxb: page type right", details["page_type"] == kind
    is_made = corpus == "variants" or (APPLICATIONS / f"{corpus}.jsonl.xz").exists()
    if not is_made and page.get("body"):
        yield "all: pages with a labelled body that need no scripts", not details["needs_scripts"]


def report(examples: list[Example], *, lists_wrong: bool) -> None:
    results = defaultdict(list)
    known = [example for example in examples if example.page["corpus"] != HELD_OUT]
    for fold in range(5):
        model = KindModel(fit_kinds([e for e in known if e.page["fold"] != fold], seed=0))
        with patch.object(page_kind, "shipped_kinds", return_value=model):
            for number, (page, *_) in enumerate(examples):
                is_sampled = page["corpus"] != "variants" or number % _SAMPLE_OF_VARIANTS == 0
                if page["fold"] == fold and is_sampled and not page.get("status"):
                    for name, is_right in outcomes(page):
                        results[name].append(is_right)
                        if lists_wrong and not is_right:
                            print("not so:", name, page["id"], page["url"], flush=True)
    print("| Pages | Count | Wrong | Share right |\n|---|---|---|---|")
    for name, rights in sorted(results.items()):
        print(f"| {name} | {len(rights)} | {rights.count(False)} | {fmean(rights):.3f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.kinds", description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="?", default=DEFAULT_FOLDER)
    parser.add_argument("--wrong", action="store_true", help="list each page that is misjudged")
    arguments = parser.parse_args()
    report(list(examples_of(labelled_pages(arguments.corpora), 0)), lists_wrong=arguments.wrong)
