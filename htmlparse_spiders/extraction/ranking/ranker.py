"""The learned scores: for each field, a network with one hidden layer over named features."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

Features = dict[str, float]
RANKERS_FILE = files(__package__) / "rankers.npz"  # also inside a Scrapyd egg


class Ranker:
    def __init__(self, arrays: Mapping[str, NDArray[np.generic]], field: str) -> None:
        names = arrays[f"{field}.names"].tolist()
        self._columns = {name: column for column, name in enumerate(names)}
        self._hidden = arrays[f"{field}.hidden"].astype(np.float32)
        self._output = arrays[f"{field}.output"].astype(np.float32)

    def chances(self, options: Sequence[Features]) -> list[float]:
        """How likely each option is to be the right one. They add up to 1."""
        columns, rows, values, starts = self._columns, list[int](), [], []
        for features in options:
            starts.append(len(rows))
            for name, value in features.items():
                if value and name in columns:
                    rows.append(columns[name])
                    values.append(value)
        # Every option has the feature "any", so no sum is empty.
        weighted = self._hidden.take(rows, 0) * np.array(values, np.float32)[:, None]
        scores = np.maximum(np.add.reduceat(weighted, starts), 0).dot(self._output).tolist()
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        total = sum(odds)
        return [each / total for each in odds]


@cache
def shipped_ranker(field: str) -> Ranker:
    with RANKERS_FILE.open("rb") as file, np.load(file) as arrays:
        return Ranker(arrays, field)
