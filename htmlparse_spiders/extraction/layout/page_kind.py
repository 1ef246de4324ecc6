"""The kind of page, as a small model judges it: a piece, an index, a wall and so on."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from math import exp
from typing import NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.page_type import PAGE_TYPES
from htmlparse_spiders.extraction.body.words import Array, rows_of
from htmlparse_spiders.extraction.layout.kind_cues import BAGS, Cues, page_cues
from htmlparse_spiders.extraction.layout.landmarks import Layout
from htmlparse_spiders.extraction.layout.notice_cues import is_thin, notice_cues

KINDS_FILE = files(__package__) / "kinds.npz"
INDEXES = ("collection", "listing")
NOTICES = ("soft_error", "consent_page", "interstitial")
WALLS = ("login_form", "challenge", "region_block", "age_or_password_gate")
SHELL = "script_shell"
STAND_INS = (*NOTICES, *WALLS, SHELL)
PIECES = tuple(kind for kind in PAGE_TYPES if kind not in INDEXES)
# To refuse a real page is the worse mistake, so these take more than an even chance.
_SURE_OF_INDEX, _SURE_OF_STAND_IN = 0.55, 0.7
# A short announcement reads much like a notice; a player's message stands amid a piece.
_SURE_OF = {"soft_error": 0.8, "region_block": 0.4}


class Kind(NamedTuple):
    chances: dict[str, float]
    """Of each stand-in; and of each page type, given that it is no stand-in."""

    def chance(self, kinds: tuple[str, ...]) -> float:
        return sum(map(self.chances.__getitem__, kinds))

    def likeliest(self, kinds: tuple[str, ...]) -> str:
        return max(kinds, key=self.chances.__getitem__)

    @property
    def page_type(self) -> str:
        """What the page is, if it is no stand-in."""
        is_index = self.chance(INDEXES) > _SURE_OF_INDEX
        return self.likeliest(INDEXES if is_index else PIECES)

    @property
    def stand_in(self) -> str | None:
        """What stands in place of the page, if anything does."""
        kind = self.likeliest(max((NOTICES, WALLS, (SHELL,)), key=self.chance))
        return kind if self.chance(STAND_INS) >= _SURE_OF.get(kind, _SURE_OF_STAND_IN) else None


class Network:
    """One hidden layer, with a row for each named cue and then for each bag's keys."""

    def __init__(self, arrays: Mapping[str, Array], part: str) -> None:
        names = arrays[f"{part}/cues"].tobytes().decode().split("\n")
        self._rows = {name: row for row, name in enumerate(names)}
        self._vocabularies = {b: arrays[f"{part}/{b}"] for b in BAGS if f"{part}/{b}" in arrays}
        self._hidden = arrays[f"{part}/hidden"] * arrays[f"{part}/scales"]
        self._output = arrays[f"{part}/output"]

    def inputs(self, cues: Cues) -> tuple[Array, Array]:
        """The rows of the cues that it knows, and their values."""
        known = {self._rows[name]: v for name, v in cues.named.items() if v and name in self._rows}
        rows, values = [np.fromiter(known, np.intp)], [np.fromiter(known.values(), np.float32)]
        start = len(self._rows)
        for bag, vocabulary in self._vocabularies.items():
            is_used = np.zeros(len(vocabulary) + 1, bool)
            is_used[rows_of(cues.bags[bag], vocabulary)] = True
            rows.append(used := is_used[1:].nonzero()[0] + start)
            values.append(np.full(len(used), (len(used) + 10) ** -0.5, np.float32))
            start += len(vocabulary)
        return np.concatenate(rows), np.concatenate(values)

    def chances(self, cues: Cues) -> list[float]:
        rows, values = self.inputs(cues)
        logits = np.maximum(values.dot(self._hidden.take(rows, 0)), 0).dot(self._output).tolist()
        odds = [exp(logit - max(logits)) for logit in logits]
        return [each / sum(odds) for each in odds]


class KindModel:
    """A thin page is first asked whether it is a page at all, by cues that tell of no site."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._types, self._stand_ins = Network(arrays, "types"), Network(arrays, "stand_ins")

    def judge(self, cues: Cues) -> Kind:
        chances = dict.fromkeys(STAND_INS, 0.0)
        if "thin" in cues.named:
            chances.update(zip(STAND_INS, self._stand_ins.chances(cues)[1:], strict=True))
        chances.update(zip(PAGE_TYPES, self._types.chances(cues), strict=True))
        return Kind(chances)


@cache
def shipped_kinds() -> KindModel:
    with KINDS_FILE.open("rb") as file, np.load(file) as arrays:
        return KindModel(arrays)


def cues_of(layout: Layout) -> Cues:
    cues = page_cues(layout)
    if is_thin(layout):
        cues.named.update(notice_cues(layout))
    return cues


def page_kind(layout: Layout) -> Kind:
    kind = shipped_kinds().judge(cues_of(layout))
    # A body that was chosen as a thread's has every reply, so that settles a close call.
    chances = kind.chances
    rival = kind.likeliest(("article", "listing"))
    if layout.body.page_type == "forum" and 2 * chances["forum"] > chances[rival]:
        chances[rival], chances["forum"] = sorted((chances[rival], chances["forum"]))
    if kind.chance(INDEXES) > _SURE_OF_INDEX and _is_a_recipe(layout):
        chances.update(dict.fromkeys(INDEXES, 0.0), article=1.0)
    return kind


def _is_a_recipe(layout: Layout) -> bool:
    """Its few short lines may stand amid many teasers, but no index has both of its headings."""
    below = range(layout.top, min(layout.top + 60, len(layout.body.blocks)))
    labels = [block.text for block in layout.short_blocks(below, 30) if not block.link_chars]
    return all(
        any(layout.phrases.is_all(key, text) for text in labels) for key in ("ingredients", "steps")
    )
