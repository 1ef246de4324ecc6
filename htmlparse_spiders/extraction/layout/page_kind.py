"""The kind of page, as a small model judges it: a piece, an index, a wall and so on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from math import exp

import numpy as np

from htmlparse_spiders.extraction.body.blas_threads import one_blas_thread
from htmlparse_spiders.extraction.body.page_type import PAGE_TYPES
from htmlparse_spiders.extraction.body.words import Array, rows_of
from htmlparse_spiders.extraction.layout.kind_cues import Cues, page_cues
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
_SURE_OF_INDEX, _SURE_OF_THREAD, _SURE_OF_STAND_IN = 0.55, 0.6, 0.7
# A short announcement reads much like a notice; a player's message stands amid a piece.
_SURE_OF = {"soft_error": 0.8, SHELL: 0.8, "region_block": 0.4}
_SURE_OF_NAMELESS = 0.95


@dataclass
class Kind:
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

    @cached_property
    def stand_in(self) -> str | None:
        """What stands in place of the page, if anything does."""
        kind = self.likeliest(max((NOTICES, WALLS, (SHELL,)), key=self.chance))
        return kind if self.chance(STAND_INS) >= _SURE_OF.get(kind, _SURE_OF_STAND_IN) else None


class Network:
    """One hidden layer, with a row for each measure, each named cue and each word."""

    def __init__(self, arrays: Mapping[str, Array], part: str) -> None:
        names, self._words = arrays[f"{part}/cues"].tobytes().decode(), arrays[f"{part}/words"]
        self._rows = {name: row for row, name in enumerate(names.split("\n"), len(self._words) + 1)}
        self._hidden = arrays[f"{part}/hidden"] * arrays[f"{part}/scales"]
        self._of_measures, self._output = arrays[f"{part}/measures"], arrays[f"{part}/output"]

    def inputs(self, cues: Cues) -> tuple[Array, Array]:
        """The rows of the cues and words that it knows, and their values."""
        known = {self._rows[name]: v for name, v in cues.named.items() if v and name in self._rows}
        rows, values = np.fromiter(known, np.intp), np.fromiter(known.values(), np.float32)
        if not len(cues.keys):
            return rows, values
        is_used = np.zeros(len(self._words) + 1, bool)
        is_used[rows_of(cues.keys, self._words)], is_used[0] = True, False
        words = is_used.nonzero()[0]
        share = np.full(len(words), 2 * (len(words) + 40) ** -0.5, np.float32)
        return np.concatenate([rows, words]), np.concatenate([values, share])

    def chances(self, cues: Cues) -> list[float]:
        rows, values = self.inputs(cues)
        units = values.dot(self._hidden.take(rows, 0))
        if len(cues.measures):
            units += cues.measures.dot(self._of_measures)
        logits = np.maximum(units, 0).dot(self._output).tolist()
        most = max(logits)
        total = sum(odds := [exp(logit - most) for logit in logits])
        return [each / total for each in odds]


class KindModel:
    """A thin page is first asked whether it is a page at all, by cues that tell of no site."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._types, self._stand_ins = Network(arrays, "types"), Network(arrays, "stand_ins")

    def judge(self, cues: Cues, of_notice: Cues | None) -> Kind:
        chances = dict.fromkeys(STAND_INS, 0.0)
        if of_notice:
            chances.update(zip(STAND_INS, self._stand_ins.chances(of_notice)[1:], strict=True))
        chances.update(zip(PAGE_TYPES, self._types.chances(cues), strict=True))
        return Kind(chances)


@cache
def shipped_kinds() -> KindModel:
    with KINDS_FILE.open("rb") as file, np.load(file) as arrays:
        return KindModel(arrays)


def cues_of(layout: Layout) -> tuple[Cues, Cues | None]:
    """Those of the page's type, and those of a stand-in if it may be one."""
    cues = page_cues(layout)
    return cues, Cues(notice_cues(layout), cues.measures) if is_thin(layout) else None


def page_kind(layout: Layout) -> Kind:
    with one_blas_thread():
        kind = shipped_kinds().judge(*cues_of(layout))
    # With no title or headline, the model has only a line's words to go by.
    is_nameless = not (layout.headline or layout.document.title)
    if is_nameless and kind.chance(STAND_INS) < _SURE_OF_NAMELESS:
        kind.chances["soft_error"] = 0.0
    if kind.chances["login_form"] > kind.chance(STAND_INS) / 2 and _explains_logging_in(layout):
        kind.chances.update(dict.fromkeys(STAND_INS, 0.0))
    # A body that was chosen as a thread's has every reply, so that settles a close call.
    chances, rival = kind.chances, kind.likeliest(("article", "listing"))
    if layout.body.page_type == "forum" and 2 * chances["forum"] > chances[rival]:
        chances[rival], chances["forum"] = sorted((chances[rival], chances["forum"]))
    elif layout.body.page_type != "forum" and chances["forum"] < _SURE_OF_THREAD:
        chances["forum"] = 0.0
    if kind.chance(INDEXES) > _SURE_OF_INDEX and _is_a_recipe(layout):
        chances.update(dict.fromkeys(INDEXES, 0.0), article=1.0)
    return kind


def _explains_logging_in(layout: Layout) -> bool:
    """A manual's page has numbered steps or code, where a wall has a field for the password."""
    return layout.document.tree.select_one("input[type=password]") is None and any(
        block.element.closest("ol, pre") is not None or block.element.find("code") is not None
        for block in layout.body.kept[:20]
        if not block.link_chars
    )


def _is_a_recipe(layout: Layout) -> bool:
    """Its few short lines may stand amid many teasers, but no index has both of its headings."""
    below = range(layout.top, min(layout.top + 60, len(layout.body.blocks)))
    labels = [block.text for block in layout.short_blocks(below, 30) if not block.link_chars]
    return len(layout.document.linked_data.of_type("recipe")) == 1 or all(
        any(layout.phrases.is_all(key, text) for text in labels) for key in ("ingredients", "steps")
    )
