"""What each of the body's rules is worth: what is lost when that rule alone is left out.

Each page meets a model that never saw its host. The cases meet the shipped model.
"""

import argparse
import runpy
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar
from unittest import mock

from benchmarks.corpora import DEFAULT_FOLDER, MANUALS, Page, load_corpora, scorer
from htmlparse_spiders.extraction.body import finder
from htmlparse_spiders.extraction.body.rules import RULES, Rule
from htmlparse_spiders.extraction.body.selection import select
from training import manuals

if TYPE_CHECKING:
    from benchmarks.held_out import HeldOut

DEFAULT_MODELS = MANUALS.with_name("models")
# Each row of the table, with the rules that still run.
ROWS: dict[str, Sequence[Rule]] = {
    **{rule.apply.__name__: [other for other in RULES if other is not rule] for rule in RULES},
    "all": [],
}

T = TypeVar("T")


class Score(NamedTuple):
    body: float
    is_whole: bool


def outcomes(measure: Callable[[], T]) -> tuple[T, dict[str, T]]:
    """What `measure` gives with every rule, and for each row that changes the choice of blocks.

    `measure` extracts one page. The rows share its features and chances, so only a row that
    chooses other blocks costs another extraction.
    """
    with mock.patch.object(finder, "select", wraps=select) as spy:
        usual = measure()
    if not spy.called:  # the page has no text
        return usual, {}
    choose = partial(select, *spy.call_args.args)
    usual_blocks, changed = choose()[0], {}
    for name, rules in ROWS.items():
        if (choose(rules)[0] != usual_blocks).any():
            with mock.patch.object(finder, "select", partial(select, rules=rules)):
                changed[name] = measure()
    return usual, changed


def page_score(folder: Path, page: Page) -> Score:
    found = scorer(folder).run_htmlparse(page["html"], page["url"])
    figures, _ = scorer(folder).score(page["corpus"], [page], lambda *_: found)
    return Score(figures["body"], bool(figures.get("whole")))


def page_effects(
    folder: Path, pages: Iterable[Page], held_out: "HeldOut"
) -> dict[str, list[tuple[Score, Score]]]:
    """For each row, the scores with and without it of each page that it changes."""
    effects = defaultdict(list)
    for page in pages:
        with held_out.unseen(page["html"]):
            usual, changed = outcomes(partial(page_score, folder, page))
        for name, without in changed.items():
            effects[name].append((usual, without))
    return effects


def case_effects(cases: Iterable[Page], faults: Callable[[Page], Any]) -> dict[str, list[str]]:
    """For each row, the cases that hold only with it; and, after "not", only without it."""
    effects = defaultdict(list)
    for case in cases:
        holds, changed = outcomes(lambda case=case: not any(faults(case)))
        for name, holds_without in changed.items():
            if holds != holds_without:
                effects[name].append(case["id"] if holds else f"not {case['id']}")
    return effects


def main() -> None:
    from benchmarks.held_out import HeldOut  # it needs the `train` extra, and the tests do not

    parser = argparse.ArgumentParser(prog="python -m benchmarks.ablation", description=__doc__)
    parser.add_argument("--corpora", type=Path, default=DEFAULT_FOLDER)
    parser.add_argument("--fold", type=int, choices=range(5), help="score one fifth of the hosts")
    parser.add_argument(
        "--models", type=Path, default=DEFAULT_MODELS, help="keep each model here, and reuse it"
    )
    arguments = parser.parse_args()
    if not MANUALS.exists():
        manuals.build()
    folder, corpora = arguments.corpora, load_corpora(arguments.corpora, with_manuals=True)
    pages = [
        page
        for its in corpora.values()
        for page in its
        if ("body" in page or "with" in page)
        and arguments.fold in (None, scorer(folder).fold(page))
    ]
    on_pages = page_effects(folder, pages, HeldOut(folder, corpora, arguments.models))
    script = folder.resolve().parent / "cases.py"
    cases = runpy.run_path(str(script))
    on_cases = case_effects(cases["load"](script.with_suffix(".jsonl")), cases["faults"])

    print(f"What each rule adds, on {len(pages):,} pages of unseen hosts:\n")
    print("| Rule | Pages changed | Better | Worse | Mean F1 | Whole pages | Cases that need it |")
    print("|---|---|---|---|---|---|---|")
    for name in ROWS:
        gains = [usual.body - without.body for usual, without in on_pages[name]]
        better, worse = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
        whole = sum(usual.is_whole - without.is_whole for usual, without in on_pages[name])
        print(
            f"| `{name}` | {len(gains)} | {better} | {worse} | {sum(gains) / len(pages):+.5f} "
            f"| {whole:+} | {', '.join(on_cases[name])} |"
        )


if __name__ == "__main__":
    main()
