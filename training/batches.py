"""Pages laid end to end as one input, each varied so that the model cannot lean on one sign."""

import numpy as np
import torch

from htmlparse_spiders.extraction.body.features import LANDMARKS, TAGS
from htmlparse_spiders.extraction.body.network import Inputs
from htmlparse_spiders.extraction.body.text_features import (
    DECLARED_BODY_COLUMNS,
    DESCRIPTION_COLUMNS,
)

# The chance that a page loses all its class words, and otherwise that it loses any one.
NAME_LOSS = (0.25, 0.35)
WORD_LOSS = (0.4, 0.4)
VALUE_LOSS = 0.0


def varied(page: Inputs, random: np.random.Generator) -> Inputs:
    """The page as another site might serve it: other classes, language, tags or metadata."""

    def forget(rows: np.ndarray, everything: float, some: float) -> np.ndarray:
        return rows * (random.random(len(rows)) > (1 if random.random() < everything else some))

    values = page.block_values.copy()
    for columns in (DECLARED_BODY_COLUMNS, DESCRIPTION_COLUMNS):
        if random.random() < 0.2:
            values[:, columns] = 0
    values *= random.random(values.shape[1]) >= VALUE_LOSS
    page = page._replace(
        block_values=values,
        group_values=page.group_values * (random.random(page.group_values.shape[1]) >= VALUE_LOSS),
        name_rows=forget(page.name_rows, *NAME_LOSS),
        word_rows=forget(page.word_rows, *WORD_LOSS),
    )
    if random.random() < 0.2:
        page = page._replace(
            outer_tags=_without_landmarks(page.outer_tags),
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
    names = starts([len(page.name_edges) - 1 for page in pages])
    shifts = {
        **dict.fromkeys(("path", "first", "stop", "previous", "following"), blocks),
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
    for field in ("word_edges", "name_edges"):
        columns[field] = [_edges(columns[field])]
    # Units go by kind, not by page: every block from outside, then from inside, then the groups.
    units = [
        (page.unit_edges[kind * len(page.weight) :][: size + 1], page.unit_names + first)
        for kind in range(3)
        for page, first in zip(pages, names, strict=False)
        for size in [len(page.first if kind == 2 else page.weight)]
    ]
    columns["unit_names"] = [rows[edges[0] : edges[-1]] for edges, rows in units]
    columns["unit_edges"] = [_edges([edges for edges, _ in units])]
    return Inputs(*(torch.from_numpy(np.concatenate(parts)) for parts in columns.values()))


def _edges(parts: list[np.ndarray]) -> np.ndarray:
    return np.concatenate([[0], *map(np.diff, parts)]).cumsum()
