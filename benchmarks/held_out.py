"""Running the extractor on each page with models that never saw the page's host."""

import sys
from contextlib import AbstractContextManager
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unittest import mock

import numpy as np

from benchmarks.corpora import Page, scorer
from benchmarks.held_out_rankers import HeldOutRankers
from htmlparse_spiders import extract
from htmlparse_spiders.extraction.body import finder
from htmlparse_spiders.extraction.body.model import Model

if TYPE_CHECKING:
    from training.examples import Example

SEED = 0
CONFIDENCE_BANDS = (0.0, 0.7, 0.8, 0.9, 0.95, 1.0)


class HeldOut:
    def __init__(self, folder: Path, corpora: dict[str, list[Page]], store: Path | None) -> None:
        self._score = scorer(folder)
        self._pages = [page for pages in corpora.values() for page in pages]
        self._store = store
        self._fold_of = {page["html"]: self._score.fold(page) for page in self._pages}
        self._models: dict[int, Model] = {}

    def prepare(self, corpora: dict[str, list[Page]]) -> None:
        """Train the models that these pages need, so that no training is timed."""
        folds = {self._score.fold(page) for pages in corpora.values() for page in pages}
        self._models = {fold: self._model(fold) for fold in sorted(folds)}
        self._rankers = HeldOutRankers(self._pages)

    def run(self, html: str, url: str | None) -> Any:
        with self._model_for(html), self._rankers.without(self._fold_of[html]):
            return self._score.run_htmlparse(html, url)

    def print_details(self, pages: list[Page]) -> None:
        """How often the page type is right, and how well confidence foretells word F1."""
        rows = []
        for page in pages:
            with self._model_for(page["html"]):
                record = extract(page["html"], url=page["url"], formats=["parse", "details"])
            text = (record["parse"]["data"]["primaryContent"] or {}).get("text")
            if text:
                f1 = self._score.word_f1(self._score.plain(text["simplifiedHtml"]), page["body"])
                details = record["details"]
                rows.append((details["confidence"], f1, details["page_type"] == page["type"]))
        confidence, f1, is_right = np.array(rows).T
        print(f"\n{len(rows)} wcxb pages got a body; the type is right on {is_right.mean():.3f}.")
        print(f"Confidence and F1 correlate at {np.corrcoef(confidence, f1)[0, 1]:.2f}.\n")
        print("| confidence | pages | mean confidence | mean F1 |\n|---|---|---|---|")
        for low, high in pairwise(CONFIDENCE_BANDS):
            band = (low < confidence) & (confidence <= high)
            if band.any():
                means = f"{confidence[band].mean():.2f} | {f1[band].mean():.2f}"
                print(f"| {low} to {high} | {band.sum()} | {means} |")

    def _model_for(self, html: str) -> AbstractContextManager[Any]:
        return mock.patch.object(finder, "shipped_model", lambda: self._models[self._fold_of[html]])

    def _model(self, fold: int) -> Model:
        path = self._store and self._store / f"fold-{fold}.npz"
        if path and path.exists():
            return Model(np.load(path))
        from training.fit import fit

        print(f"Training without fold {fold}", file=sys.stderr, flush=True)
        unseen = [e for e in self._examples if self._score.fold(e.source) != fold]
        arrays = fit(unseen, SEED)
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            np.savez_compressed(path, **arrays)
        return Model(arrays)

    @cached_property
    def _examples(self) -> list["Example"]:
        from training.examples import examples_of

        return examples_of(self._pages, SEED)
