"""Quality on the labelled corpora, beside other extractors.

python -m benchmarks.quality            train a model for each fold and kind, and score unseen pages
python -m benchmarks.quality --check    fail if the shipped code and model fall below the floors
"""

import argparse
import re
import sys
import tomllib
from collections.abc import Callable
from pathlib import Path

from benchmarks.corpora import DEFAULT_FOLDER, MANUALS, Page, load_corpora, scorer
from training import manuals

PEERS = ("trafilatura", "pagesift", "resiliparse", "readability", "newspaper")
FLOORS = Path(__file__).with_name("quality_floors.toml")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Figures = dict[str, dict[str, float]]
"""Each corpus's figures, by name."""


def figures_of(folder: Path, corpora: dict[str, list[Page]], run: object) -> Figures:
    return {name: scorer(folder).score(name, pages, run)[0] for name, pages in corpora.items()}


def scorable(folder: Path, peer: str) -> Callable[[str, str], Page]:
    """The peer with its markup as text, so that markup the scorer cannot read costs one page."""

    def run(html: str, url: str) -> Page:
        found: Page = scorer(folder).EXTRACTORS[peer](html, url or None)
        markup = _CONTROL.sub("", found.pop("markup", None) or "")
        return found | {"text": found.get("text") or scorer(folder).plain(markup)}

    return run


def shortfalls(figures: Figures, floors: Figures) -> list[str]:
    """A line for each figure that is missing or under its floor, and for each crash."""
    lines = [
        f"{corpus} {name}: {value:.3f} is under the floor of {floor}"
        for corpus, named in floors.items()
        for name, floor in named.items()
        if (value := figures.get(corpus, {}).get(name, 0.0)) < floor
    ]
    crashed = {corpus: named["crashes"] for corpus, named in figures.items() if named["crashes"]}
    return lines + [f"{corpus}: {count} pages raised an error" for corpus, count in crashed.items()]


def print_table(results: dict[str, Figures]) -> None:
    """A Markdown table: a column for each extractor, and a row for each figure."""
    print(f"| corpus | figure | {' | '.join(results)} |\n|---|---|{'---|' * len(results)}")
    for corpus, named in next(iter(results.values())).items():
        for name in sorted(named.keys() - {"ms"}, key=lambda name: (name != "body", name)):
            values = (figures[corpus].get(name) for figures in results.values())
            cells = ["" if value is None else f"{round(value, 3):g}" for value in values]
            print(f"| {corpus} | {name} | {' | '.join(cells)} |")


def check(folder: Path, corpora: dict[str, list[Page]]) -> None:
    figures = figures_of(folder, corpora, scorer(folder).run_htmlparse)
    print("The shipped model trained on these pages: its body figures here are no measure of it.\n")
    print_table({"shipped": figures})
    floors = tomllib.loads(FLOORS.read_text("utf-8"))
    if "manuals" not in corpora:
        print("\nThe manuals are not checked: `python -m training.manuals` builds them.")
        del floors["manuals"]
    if problems := shortfalls(figures, floors):
        sys.exit("\n".join(["Quality dropped:", *problems]))


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.quality",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--check", action="store_true", help="needs no peers and no training")
    parser.add_argument("--corpora", type=Path, default=DEFAULT_FOLDER)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--fold", type=int, choices=range(5), help="score one fifth of the hosts")
    parser.add_argument("--models", type=Path, help="keep each model here, and reuse it")
    arguments = parser.parse_args()
    if not (arguments.check or MANUALS.exists()):
        manuals.build()
    folder, corpora = arguments.corpora, load_corpora(arguments.corpora, with_manuals=True)
    if arguments.check:
        check(folder, corpora)
        return

    from benchmarks.held_out import HeldOut

    held_out = HeldOut(folder, corpora, arguments.models)
    if arguments.fold is not None:
        fold = scorer(folder).fold
        corpora = {
            name: [page for page in pages if fold(page) == arguments.fold]
            for name, pages in corpora.items()
        }
    held_out.prepare(corpora)
    results = {"htmlparse": figures_of(folder, corpora, held_out.run)}
    for peer in arguments.peers:
        results[peer] = figures_of(folder, corpora, scorable(folder, peer))
    print_table(results)
    held_out.print_details(corpora["wcxb"])
    if arguments.fold is None:
        held_out.print_unseen_kinds()


if __name__ == "__main__":
    main()
