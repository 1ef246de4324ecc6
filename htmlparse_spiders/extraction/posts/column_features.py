"""A column of posts, and what the ranker is told of it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from itertools import chain
from operator import or_
from typing import NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.words import Array, concept_lists
from htmlparse_spiders.extraction.posts.sheet import (
    KEPT,
    LINKED,
    MARKS,
    PROSE,
    REPEATED,
    SIZES,
    STAMP,
    TEXT,
    Sheet,
)
from htmlparse_spiders.extraction.ranking import Features

_PARTS = ("before", "own", "after", "between")
"""Of a frame, the stretches before, of and after its text; then the gap up to the next frame."""
_LEVELS = [f"{where} {name}" for name in SIZES + MARKS for where in _PARTS]
_HOLDERS = frozenset({"aside", "blockquote", "form", "article"})


class Span(NamedTuple):
    """The pieces of a node, or those of them that come before its replies."""

    node: int
    start: int
    stop: int


@dataclass
class Column:
    texts: list[Span]
    frames: list[Span]
    """Around each text, what is that post's alone: its author, date and buttons too."""
    prose: float = 0
    features: Features = field(default_factory=dict)


def describe(sheet: Sheet, columns: list[Column]) -> None:
    """Fill in their features. All are measured at once, since numpy is slow to call."""
    if not columns:
        return
    measures = _measures(sheet, columns)
    rows = np.array(list(measures.values())).T.tolist()
    for column, row in zip(columns, rows, strict=True):
        column.features = dict(zip(measures, row, strict=True)) | _names(sheet, column)
        column.prose = column.features.pop("prose")


def _measures(sheet: Sheet, columns: list[Column]) -> dict[str, Array]:
    """Each has a value for each column."""
    nodes, starts, stops = _joined(column.texts for column in columns)
    tops, opens, closes = _joined(column.frames for column in columns)
    counts = np.array([len(column.texts) for column in columns])
    firsts = counts.cumsum() - counts

    def total(values: Array) -> Array:
        sums: Array = np.add.reduceat(values, firsts, -1, np.float32)
        return sums

    def commonest(values: list[object]) -> Array:
        own = (values[first : first + n] for first, n in zip(firsts, counts, strict=True))
        return np.array([max(Counter(each).values()) for each in own])

    gap_ends = np.maximum(np.roll(opens, -1), closes)
    gap_ends[firsts - 1] = closes[firsts - 1]  # no gap follows a column's last frame
    parts = np.diff(sheet.running.take([opens, starts, stops, closes, gap_ends], 1), axis=1)
    levels = total(np.concatenate([np.log1p(parts[: len(SIZES)]) / 5, parts[len(SIZES) :] != 0]))
    levels /= np.array([counts, counts, counts, np.maximum(counts - 1, 1)])
    sums, own = total(parts), parts[:, 1]
    prose, shares = sums[PROSE, 1], sums[:, 1] / (sums[TEXT, 1] + 1)
    measures = dict(zip(_LEVELS, levels.reshape(len(_LEVELS), -1), strict=True))
    for where, other in zip(_PARTS, sums[PROSE], strict=True):
        del measures[f"{where} kept"]
        measures[f"{where} share of prose"] = other / (other + prose + 1)
    stamps, lengths, whole = parts[STAMP, :3].sum(0), np.log1p(own[TEXT]), sheet.running[:, -1] + 1
    deviations = lengths - (total(lengths) / counts).repeat(counts)
    is_story = sheet.page.page_type != "forum"
    return measures | {
        "prose": prose,
        **{f"share {SIZES[size]}": shares[size] for size in (LINKED, REPEATED, PROSE)},
        "count": np.log1p(counts) / 3,
        "of the page's prose": prose / whole[PROSE],
        "of the page's stamps": total(stamps) / whole[STAMP],
        "dated": total(stamps != 0) / counts,
        "evenly dated": commonest(stamps.tolist()) / counts,
        "stamps": total(np.log1p(stamps)) / counts,
        "varied": np.minimum(np.sqrt(total(deviations**2) / counts), 2),
        "empty": total(own[PROSE] == 0) / counts,
        "opens with a link": total(sheet.is_linked.take(starts, mode="clip")) / counts,
        "opens alike": total(sheet.is_repeated.take(starts, mode="clip")) / counts,
        "ends alike": total(sheet.is_repeated.take(stops - 1, mode="clip")) / counts,
        "like frames": commonest([sheet.kinds[top] for top in tops.tolist()]) / counts,
        "is its frame": total(nodes == tops) / counts,
        "nested": total(sheet.stops[nodes] > stops) / counts,
        "in another page's body": is_story * shares[KEPT],
        "after the body": is_story * sheet.running[KEPT, starts[firsts]] / whole[KEPT],
    }


def _joined(spans: Iterable[list[Span]]) -> Array:
    """The nodes, the starts and the stops."""
    return np.fromiter(chain.from_iterable(chain.from_iterable(spans)), int).reshape(-1, 3).T


def _names(sheet: Sheet, column: Column) -> Features:
    """What the markup calls the middle post, its frame, and what holds that."""
    outline, count = sheet.outline, len(column.texts)
    node, top = column.texts[count // 2].node, column.frames[count // 2].node
    found = ["any", f"count {min(count.bit_length(), 4)}"]
    found.append(f"tag {outline.tags[column.texts[0].node]}")
    inner = [n for n in outline.inside(node)[:4] if outline.stops[n] >= outline.stops[node] - 1]
    for where, around in (
        ("named", inner),
        ("frame named", sheet.path(node, top)[1:]),
        ("under", sheet.path(top)[1:-2][:8]),
    ):
        found += _concept_names(where, reduce(or_, map(sheet.concepts.item, around), 0))
        if where != "named":
            tags = _HOLDERS.intersection(map(outline.tags.__getitem__, around))
            found += [f"{where} <{tag}>" for tag in tags]
    return dict.fromkeys(found, 1.0)


@lru_cache(maxsize=1024)
def _concept_names(where: str, bits: int) -> list[str]:
    names = enumerate(concept_lists()["names"])
    return [f"{where} {name}" for bit, name in names if bits >> bit & 1]


def contest(sheet: Sheet, columns: list[Column], *, is_first: bool) -> list[Features]:
    """The features of each column, and last those of "none"."""
    page = sheet.page
    shared = {"any": 1.0, f"page: {page.page_type}": 1.0, "later": float(not is_first)}
    most = max((column.prose for column in columns), default=0) + 1
    nodes = {id(column): {span.node for span in column.texts} for column in columns}
    wholes = [nodes[id(column)] for column in columns if column.features["dated"] > 0.9]
    found = []
    for column in columns:
        count, facts = len(column.texts), column.features
        peers = [each for each in columns if each is not column and len(each.texts) == count]
        inner = [
            each.prose / (column.prose + 1)
            for each in peers
            if column.texts[0].start
            <= each.texts[0].start
            < each.texts[0].stop
            <= column.texts[0].stop
        ]
        found.append(
            shared
            | facts
            | {
                "a part of another": any(
                    len(other) > count and other >= nodes[id(column)] for other in wholes
                ),
                "of the most prose": column.prose / most,
                "of the most dated": min(count / max(map(len, wholes), default=count), 2),
                "of the like count": min(len(peers), 4) / 4 * (count > 1),
                "held by an inner one": min(max(inner, default=0), 1) ** 4,
            }
        )
    return [*found, {f"none, {name}": value for name, value in shared.items()}]
