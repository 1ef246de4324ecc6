"""Rankers that never saw a page's host."""

from contextlib import AbstractContextManager
from typing import Any
from unittest import mock

from htmlparse_spiders.extraction.ranking import ranker
from training.fields.contests import Contest
from training.fields.fit import MEMBERS, fit_rankers

SEED = 0


class HeldOutRankers:
    def __init__(self, contests: list[Contest], members: int = MEMBERS) -> None:
        names = {contest.field for contest in contests}
        self._rankers = []
        for fold in range(5):
            arrays = fit_rankers([each for each in contests if each.fold != fold], SEED, members)
            self._rankers.append({name: ranker.Ranker(arrays, name) for name in names})

    def without(self, fold: int) -> AbstractContextManager[Any]:
        """A ranker that the contests do not train stays the shipped one."""
        own, shipped = self._rankers[fold], ranker.shipped_ranker
        return mock.patch.object(
            ranker, "shipped_ranker", lambda name: own.get(name) or shipped(name)
        )
