"""Pages laid end to end as one input, each varied so that the model cannot lean on one sign."""

import numpy as np
import torch

from htmlparse_spiders.extraction.body.features import LANDMARKS, TAGS
from htmlparse_spiders.extraction.body.network import Inputs
from htmlparse_spiders.extraction.body.text_features import (
    DECLARED_BODY_COLUMNS,
    DESCRIPTION_COLUMNS,
)

# The chance that a page loses all its class names, and otherwise that it loses any one concept.
NAME_LOSS = (0.12, 0.15)
WORD_LOSS = 0.3
LEANING_LOSS = 0.2
VALUE_LOSS = 0.06
DECLARATION_LOSS = 0.2
LANDMARK_LOSS = 0.2


def varied(page: Inputs, random: np.random.Generator) -> Inputs:
    """The page as another site might serve it: other classes, language, tags or metadata."""

    def columns_kept(values: np.ndarray, loss: float) -> np.ndarray:
        return random.random(values.shape[1]) >= loss

    values = page.block_values * columns_kept(page.block_values, VALUE_LOSS)
    for columns in (DECLARED_BODY_COLUMNS, DESCRIPTION_COLUMNS):
        if random.random() < DECLARATION_LOSS:
            values[:, columns] = 0
    names = columns_kept(page.group_names, 1 if random.random() < NAME_LOSS[0] else NAME_LOSS[1])
    names[-2:] &= random.random() >= LEANING_LOSS
    page = page._replace(
        block_values=values,
        group_values=page.group_values * columns_kept(page.group_values, VALUE_LOSS),
        block_names=page.block_names * np.tile(names, 2),
        group_names=page.group_names * names,
        block_words=page.block_words * (random.random() >= WORD_LOSS),
    )
    if random.random() < LANDMARK_LOSS:
        page = page._replace(
            block_tags=_without_landmarks(page.block_tags),
            group_tags=_without_landmarks(page.group_tags),
        )
    return page


def _without_landmarks(tags: np.ndarray) -> np.ndarray:
    tags = tags.copy()
    tags[tags[:, -len(LANDMARKS) :].any(1), TAGS.index("div")] = 1
    tags[:, -len(LANDMARKS) :] = 0
    return tags


def batch_of(pages: list[Inputs]) -> Inputs:
    def starts(sizes: list[int]) -> np.ndarray:
        return np.cumsum([0, *sizes])

    blocks = starts([len(page.weight) for page in pages])
    groups = starts([len(page.first) for page in pages])
    shifts = {
        **dict.fromkeys(("path", "first", "stop", "previous", "following", "heading"), blocks),
        **dict.fromkeys(("parent", "of_block", "root"), groups),
        "block_step": 2 * groups,
    }
    columns = {field: [getattr(page, field) for page in pages] for field in Inputs._fields}
    for field, shift in shifts.items():
        columns[field] = [part + by for part, by in zip(columns[field], shift, strict=False)]
    columns["tour"] = [
        page.tour + first + (page.tour >= len(page.first)) * (groups[-1] - len(page.first))
        for page, first in zip(pages, groups, strict=False)
    ]
    return Inputs(*(torch.from_numpy(np.concatenate(parts)) for parts in columns.values()))
