"""Field rankers that never saw a page's host."""

from contextlib import AbstractContextManager
from typing import Any
from unittest import mock

from benchmarks.corpora import Page
from htmlparse_spiders.extraction.ranking import ranker
from training.fields.contests import JUDGES, contests_of
from training.fields.fit import fit_rankers

SEED = 0


class HeldOutRankers:
    def __init__(self, pages: list[Page]) -> None:
        contests = contests_of(pages, SEED)
        self._rankers = {}
        for fold in range(5):
            arrays = fit_rankers([each for each in contests if each.fold != fold], SEED)
            self._rankers[fold] = {f.name: ranker.Ranker(arrays, f.name) for f in JUDGES}

    def without(self, fold: int) -> AbstractContextManager[Any]:
        return mock.patch.object(ranker, "shipped_ranker", self._rankers[fold].get)
