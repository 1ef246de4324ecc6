"""The trained model, in one file of plain arrays."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.features import Features
from htmlparse_spiders.extraction.body.network import Layers, flags_of, inputs_of, run
from htmlparse_spiders.extraction.body.page_type import (
    PAGE_TYPES,
    WordRows,
    overview_of,
    type_chances,
)
from htmlparse_spiders.extraction.body.word_scores import word_scores_of
from htmlparse_spiders.extraction.body.words import Array

MODEL_PATH = files(__package__) / "model.npz"
_TEMPERATURE = 1.4  # a network is too sure of itself on hosts that it never saw


class Judgement(NamedTuple):
    chances: Array
    """For each block, the chance that it is body."""
    page_type: str


class Model:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        """`arrays` are named "PART/name": keys, type, word_scores and network."""
        parts: dict[str, dict[str, Array]] = {}
        for key, array in arrays.items():
            part, _, name = key.partition("/")
            # `take` would copy a whole table that is stored by column, for each page.
            kind = np.uint64 if part == "keys" else np.float32
            parts.setdefault(part, {})[name] = np.ascontiguousarray(array, kind)
        self._vocabularies, self._type_weights = parts.pop("keys"), parts.pop("type")
        self._word_weights = parts.pop("word_scores")
        self._network = Layers(parts.pop("network"))

    def judge(self, features: Features) -> Judgement:
        rows, flags = WordRows.of(features, self._vocabularies), flags_of(features.bits)
        types = type_chances(overview_of(features, flags, rows), self._type_weights)
        inputs = inputs_of(
            features, flags, word_scores_of(features, rows, types, self._word_weights), types
        )
        logits = run(self._network, inputs)[-1][:, 0]
        return Judgement(self._network.chance(logits / _TEMPERATURE), PAGE_TYPES[types.argmax()])


@cache
def shipped_model() -> Model:
    with MODEL_PATH.open("rb") as file, np.load(file) as arrays:
        return Model(arrays)
