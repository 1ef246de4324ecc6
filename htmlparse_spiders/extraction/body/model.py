"""The trained model: an ensemble of networks in one file of plain arrays."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.features import Features, Rows
from htmlparse_spiders.extraction.body.network import Layers, inputs_of, run
from htmlparse_spiders.extraction.body.page_type import PAGE_TYPES, overview_of, type_chances
from htmlparse_spiders.extraction.body.word_scores import leanings_of
from htmlparse_spiders.extraction.body.words import Array

MODEL_PATH = files(__package__) / "model.npz"
# A network is too sure of itself on hosts that it never saw.
_TEMPERATURE = 1.75
# With this F1 in prospect, asking another network is not worth its time.
_SURE = 0.95


class Judgement(NamedTuple):
    chances: Array
    """For each block, the chance that it is body."""
    page_type: str


class Model:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        """`arrays` are named "PART/name": keys, type, leanings, and each network's number."""
        parts: dict[str, dict[str, Array]] = {}
        for key, array in arrays.items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = array if part == "keys" else array.astype(np.float32)
        self._vocabularies, self._type_weights = parts.pop("keys"), parts.pop("type")
        self._leanings = parts.pop("leanings")
        self._networks = [Layers(weights) for weights in parts.values()]

    def judge(self, features: Features) -> Judgement:
        """Ask one network after another, until the answer is clear or all have spoken."""
        rows = Rows.of(features, self._vocabularies)
        types = type_chances(overview_of(features, rows), self._type_weights)
        inputs = inputs_of(features, leanings_of(features, rows, self._leanings), types)
        logits = np.zeros(len(features.size))
        for asked, network in enumerate(self._networks, 1):
            logits += run(network, inputs)[-1][:, 0]
            chances = 0.5 + 0.5 * np.tanh(logits / (2 * asked * _TEMPERATURE))
            if best_cut(chances, features.size)[1] >= _SURE:
                break
        return Judgement(chances, PAGE_TYPES[types.argmax()])


def best_cut(chances: Array, size: Array) -> tuple[Array, float]:
    """The blocks to keep for the best expected F1, and that F1."""
    order = (-chances).argsort(kind="stable")
    hits = (chances * size)[order].cumsum()
    expected = 2 * hits / (size[order].cumsum() + hits[-1])
    best = expected.argmax()
    return chances >= chances[order[best]], float(expected[best])


@cache
def shipped_model() -> Model:
    with MODEL_PATH.open("rb") as file, np.load(file) as arrays:
        return Model(arrays)
