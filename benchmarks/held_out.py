"""Running the extractor on each page with models that never saw its host, or its kind of page."""

import re
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING, Any
from unittest import mock

import numpy as np

from benchmarks.corpora import Page, scorer
from benchmarks.held_out_rankers import HeldOutRankers
from htmlparse_spiders import extract
from htmlparse_spiders.extraction.body import finder
from htmlparse_spiders.extraction.body.model import Model
from training.fields.contests import contests_of

if TYPE_CHECKING:
    from training.examples import Example

SEED = 0
CONFIDENCE_BANDS = (0.0, 0.7, 0.8, 0.9, 0.95, 1.0)
SURE = 0.85
_RECIPE = re.compile(r'recipeIngredient|schema\.org/Recipe|"@type":\s*"Recipe"')
# For each corpus of one kind, the pages of that kind in any corpus.
KINDS: dict[str, Callable[[Page], bool]] = {
    "recipes": lambda page: page["corpus"] == "recipes" or bool(_RECIPE.search(page["html"])),
    "forums": lambda page: page.get("type") == "forum",
    "manuals": lambda page: page.get("type") == "documentation",
}


class HeldOut:
    def __init__(self, folder: Path, corpora: dict[str, list[Page]], store: Path | None) -> None:
        self._score = scorer(folder)
        self._corpora = corpora
        self._pages = [page for pages in corpora.values() for page in pages]
        self._store = store
        self._fold_of = {page["html"]: self._score.fold(page) for page in self._pages}
        self._models: dict[int, Model] = {}

    def prepare(self, corpora: dict[str, list[Page]]) -> None:
        """Train the models that these pages need, so that no training is timed."""
        for fold in sorted({self._score.fold(page) for its in corpora.values() for page in its}):
            self._fold_model(fold)
        self._rankers = HeldOutRankers(contests_of(self._pages, SEED))

    def unseen(self, html: str) -> AbstractContextManager[Any]:
        """Within it, the body is found by a model that never saw this page's host."""
        return _using(self._fold_model(self._fold_of[html]))

    def run(self, html: str, url: str | None) -> Any:
        with self.unseen(html), self._rankers.without(self._fold_of[html]):
            return self._score.run_htmlparse(html, url)

    def print_details(self, pages: list[Page]) -> None:
        """How well confidence foretells word F1."""
        rows = []
        for page in pages:
            with self.unseen(page["html"]):
                text, details = self._extract(page["html"], page["url"])
            if text:
                f1 = self._score.word_f1(text, page["body"])
                rows.append((details["confidence"], f1))
        confidence, f1 = np.array(rows).T
        print(f"\n{len(rows)} wcxb pages got a body.")
        print(f"Confidence and F1 correlate at {np.corrcoef(confidence, f1)[0, 1]:.2f}.\n")
        print("| confidence | pages | mean confidence | mean F1 |\n|---|---|---|---|")
        for low, high in pairwise(CONFIDENCE_BANDS):
            band = (low < confidence) & (confidence <= high)
            if band.any():
                means = f"{confidence[band].mean():.2f} | {f1[band].mean():.2f}"
                print(f"| {low} to {high} | {band.sum()} | {means} |")

    def print_unseen_kinds(self) -> None:
        """Each kind's figures from a model that was trained with no page of that kind."""
        print("\n| kind left out | body | whole | sure, with under half of the content |")
        print("|---|---|---|---|")
        for kind, is_of_kind in KINDS.items():
            pages = self._corpora[kind]
            with _using(self._model_without(kind, is_of_kind)):
                print(f"| {kind} | {self._unseen_figures(kind, pages)} |")
                if kind == "recipes":
                    bare = [page | {"html": page["html"].replace("ld+json", "")} for page in pages]
                    print(f"| {kind}, without JSON-LD | {self._unseen_figures(kind, bare)} |")

    def _unseen_figures(self, kind: str, pages: list[Page]) -> str:
        found = {page["html"]: self._extract(page["html"], page["url"]) for page in pages}
        figures, _ = self._score.score(kind, pages, lambda html, _: {"text": found[html][0]})
        misled = sum(
            (details.get("confidence") or 0) > SURE and self._share_kept(page, text) < 0.5
            for page in pages
            for text, details in [found[page["html"]]]
        )
        return f"{figures['body']:.3f} | {figures['whole']:.2f} | {misled} of {len(pages)}"

    def _share_kept(self, page: Page, text: str) -> float:
        if "with" in page:
            flat = "".join(text.split())
            return mean("".join(phrase.split()) in flat for phrase in page["with"])
        found, truth = (Counter(self._score.tokens(each)) for each in (text, page["body"]))
        return self._score.overlap(found, truth)[1]

    def _extract(self, html: str, url: str | None) -> tuple[str, dict[str, Any]]:
        record = extract(html, url=url, formats=["parse", "details"])
        text = ((record["parse"].get("data") or {}).get("primaryContent") or {}).get("text") or {}
        return self._score.plain(text.get("simplifiedHtml")), record["details"] or {}

    def _fold_model(self, fold: int) -> Model:
        if fold not in self._models:
            self._models[fold] = self._model_without(
                f"fold-{fold}", lambda page: self._score.fold(page) == fold
            )
        return self._models[fold]

    def _model_without(self, name: str, is_left_out: Callable[[Page], bool]) -> Model:
        path = self._store and self._store / f"{name}.npz"
        if path and path.exists():
            return Model(np.load(path))
        from training.fit import fit

        print(f"Training without {name}", file=sys.stderr, flush=True)
        arrays = fit([e for e in self._examples if not is_left_out(e.source)], SEED)
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            np.savez_compressed(path, **arrays)
        return Model(arrays)

    @cached_property
    def _examples(self) -> list["Example"]:
        from training.examples import examples_of

        return examples_of(self._pages, SEED)


def _using(model: Model) -> AbstractContextManager[Any]:
    return mock.patch.object(finder, "shipped_model", lambda: model)
