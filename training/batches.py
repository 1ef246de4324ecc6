"""Pages laid end to end as one input, each varied so that the model cannot lean on one sign."""

from typing import NamedTuple

import numpy as np
import torch

from htmlparse_spiders.extraction.body.network import Inputs
from htmlparse_spiders.extraction.body.page_type import PAGE_TYPES
from htmlparse_spiders.extraction.body.tags import FIRST_TAG_BIT, LANDMARKS, TAGS
from htmlparse_spiders.extraction.body.text_features import DECLARED_BODY_ROWS, DESCRIPTION_ROWS

# The chance that a page loses all its class names, and otherwise that it loses any one concept.
NAME_LOSS = (0.12, 0.15)
WORD_LOSS = 0.3
NAME_SCORE_LOSS = 0.2
DECLARATION_LOSS = 0.2
LANDMARK_LOSS = 0.2


class Noise(NamedTuple):
    dropout: float
    value_loss: float
    """The chance that a page loses any one measure."""
    value_shift: float
    """The spread of what is added to a measure, the same all over a page."""


class Scale:
    """Brings each measure near 0, with a spread near 1. The shipped weights do that themselves."""

    def __init__(self, pages: list[np.ndarray]) -> None:
        values = np.concatenate([page[:: len(page) // 20 + 1] for page in pages])
        # A measure that is mostly 0 keeps its 0, so that blanking it still means "none".
        self.mean = values.mean(0) * (values.mean(0) > values.std(0))
        self.factor = 0.6 / (values.std(0) + 0.25)

    def of(self, values: np.ndarray) -> np.ndarray:
        return (values - self.mean) * self.factor

    def fold_into(self, weights: np.ndarray) -> None:
        """The measures are a first layer's first inputs, and the page's type its last."""
        weights[: len(self.mean)] *= self.factor[:, None]
        weights[-len(PAGE_TYPES) :] -= self.mean @ weights[: len(self.mean)]


def varied(page: Inputs, noise: Noise, random: np.random.Generator) -> Inputs:
    """The page as another site might serve it: other classes, language, tags or metadata."""

    def columns_kept(values: np.ndarray, loss: float) -> np.ndarray:
        return random.random(values.shape[1]) >= loss

    def blurred(values: np.ndarray) -> np.ndarray:
        shift = noise.value_shift * random.standard_normal(values.shape[1], np.float32)
        return values * columns_kept(values, noise.value_loss) + shift

    values = blurred(page.block_values)
    for columns in (DECLARED_BODY_ROWS, DESCRIPTION_ROWS):
        if random.random() < DECLARATION_LOSS:
            values[:, columns] = 0
    names = columns_kept(page.names_around, 1 if random.random() < NAME_LOSS[0] else NAME_LOSS[1])
    names[FIRST_TAG_BIT:] &= random.random() >= NAME_SCORE_LOSS
    concepts, word_scores = np.split(names, [FIRST_TAG_BIT])
    flags_kept = np.concatenate([concepts, np.ones(len(TAGS), bool)])
    page = page._replace(
        block_values=values,
        group_values=blurred(page.group_values),
        outer_flags=page.outer_flags * flags_kept,
        names_around=page.names_around * names,
        group_flags=page.group_flags * flags_kept,
        name_scores=page.name_scores * word_scores,
        group_name_scores=page.group_name_scores * word_scores,
        opening_scores=page.opening_scores * (random.random() >= WORD_LOSS),
    )
    if random.random() < LANDMARK_LOSS:
        for flags in (page.outer_flags, page.group_flags):
            landmarks = flags[:, -len(LANDMARKS) :]
            flags[landmarks.any(1), FIRST_TAG_BIT + TAGS.index("div")] = 1
            landmarks[:] = 0
    return page


def batch_of(pages: list[Inputs]) -> Inputs:
    def starts(sizes: list[int]) -> np.ndarray:
        return np.cumsum([0, *sizes])

    blocks = starts([len(page.weight) for page in pages])
    groups = starts([len(page.above) for page in pages])
    shifts = {
        **dict.fromkeys(("neighbours", "borders", "span"), blocks),
        **dict.fromkeys(("above", "of_block"), groups),
        "peers": 2 * blocks,
        "block_step": 2 * groups,
    }
    columns = {field: [getattr(page, field) for page in pages] for field in Inputs._fields}
    for field, shift in shifts.items():
        columns[field] = [part + by for part, by in zip(columns[field], shift, strict=False)]
    columns["tour"] = [
        page.tour + first + (page.tour >= len(page.above)) * (groups[-1] - len(page.above))
        for page, first in zip(pages, groups, strict=False)
    ]
    return Inputs(
        *(
            torch.from_numpy(np.concatenate(parts, int(field == "span")))
            for field, parts in columns.items()
        )
    )
