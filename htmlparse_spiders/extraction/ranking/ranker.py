"""The learned scores: for each field, a network with one hidden layer over named features."""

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
        rows = np.zeros((len(options), len(self._columns)), np.float32)
        for row, features in zip(rows, options, strict=True):
            for name, value in features.items():
                if (column := self._columns.get(name)) is not None:
                    row[column] = value
        # Too small a product to share among threads, which matmul would.
        scores = np.maximum(np.einsum("of,fh->oh", rows, self._hidden), 0).dot(self._output)
        odds = np.exp(scores - scores.max())
        return list((odds / odds.sum()).tolist())


@cache
def shipped_ranker(field: str) -> Ranker:
    with RANKERS_FILE.open("rb") as file, np.load(file) as arrays:
        return Ranker(arrays, field)
