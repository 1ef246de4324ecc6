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
        columns, values = self._columns, np.zeros((len(options), len(self._columns)), np.float32)
        for number, features in enumerate(options):
            row = values[number].data  # far quicker to write to than the array
            for name, value in features.items():
                if value and name in columns:
                    row[columns[name]] = value
        scores = np.maximum(values.dot(self._hidden), 0).dot(self._output).tolist()
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        total = sum(odds)
        return [each / total for each in odds]


@cache
def shipped_ranker(field: str) -> Ranker:
    """From a file of its own, if it is trained apart from the others."""
    own = files(__package__) / f"{field}.npz"
    with (own if own.is_file() else RANKERS_FILE).open("rb") as file, np.load(file) as arrays:
        return Ranker(arrays, field)
