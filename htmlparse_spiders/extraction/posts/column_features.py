"""A column of posts, and what the ranker is told of it."""

from collections import Counter
from dataclasses import dataclass, field
from math import log1p
from typing import NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.words import concept_lists
from htmlparse_spiders.extraction.posts.sheet import (
    KEPT,
    MARKS,
    PROSE,
    SIZES,
    STAMP,
    TEXT,
    Sheet,
)
from htmlparse_spiders.extraction.ranking import Features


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


def describe(sheet: Sheet, column: Column) -> None:
    outline, count = sheet.outline, len(column.texts)
    nodes, starts, stops = np.array(column.texts).T
    tops, opens, closes = np.array(column.frames).T
    own = sheet.sums(starts, stops)
    parts = {"own": own, "before": sheet.sums(opens, starts), "after": sheet.sums(stops, closes)}
    if count > 1:
        parts["between"] = sheet.sums(closes[:-1], np.maximum(opens[1:], closes[:-1]))
    column.prose = total = float(own[PROSE].sum())
    facts = column.features
    for where, sums in parts.items():
        sizes = (np.log1p(sums[: len(SIZES)]).sum(1) / (5 * sums.shape[1])).tolist()
        shares = (np.count_nonzero(sums[len(SIZES) :], 1) / sums.shape[1]).tolist()
        facts |= {f"{where} {n}": v for n, v in zip(SIZES + MARKS, sizes + shares, strict=True)}
        del facts[f"{where} kept"]
        facts[f"{where} share of prose"] = (other := sums[PROSE].sum()) / (other + total + 1)
    shares = (own[: len(SIZES)].sum(1) / (own[TEXT].sum() + 1)).tolist()
    facts |= {
        f"share {name}": shares[SIZES.index(name)] for name in ("linked", "repeated", "prose")
    }
    stamps = own[STAMP] + parts["before"][STAMP] + parts["after"][STAMP]
    is_thread = sheet.page.page_type == "forum"
    first, last = (
        [sheet.texts[at] for at in np.clip(each, 0, len(sheet.texts) - 1).tolist()]
        for each in (starts, stops - 1)
    )
    facts |= {
        "any": 1.0,
        f"count {min(count.bit_length(), 4)}": 1.0,
        "count": log1p(count) / 3,
        f"tag {outline.tags[nodes[0]]}": 1.0,
        "of the page's prose": total / (sheet.running[PROSE, -1] + 1),
        "of the page's stamps": stamps.sum() / (sheet.running[STAMP, -1] + 1),
        "dated": np.count_nonzero(stamps) / count,
        "evenly dated": Counter(stamps.tolist()).most_common(1)[0][1] / count,
        "stamps": np.log1p(stamps).mean(),
        "varied": min(np.log1p(own[TEXT]).std(), 2),
        "empty": np.count_nonzero(own[PROSE] == 0) / count,
        "opens with a link": sheet.is_linked.take(starts, mode="clip").mean(),
        "opens alike": sum(sheet.copies[text] > 1 for text in first if text) / count,
        "ends alike": sum(sheet.copies[text] > 1 for text in last if text) / count,
        "like frames": Counter(sheet.kinds[top] for top in tops).most_common(1)[0][1] / count,
        "is its frame": np.count_nonzero(nodes == tops) / count,
        "nested": np.count_nonzero(sheet.stops[nodes] > stops) / count,
        "in another page's body": 0 if is_thread else shares[KEPT],
        "after the body": not is_thread
        and sheet.running[KEPT, starts[0]] / (sheet.running[KEPT, -1] + 1),
    }
    node, top = int(nodes[count // 2]), int(tops[count // 2])
    inner = (n for n in outline.inside(node)[:4] if sheet.stops[n] >= sheet.stops[node] - 1)
    for where, around in (
        ("named", list(inner)),
        ("frame named", sheet.path(node, top)[1:]),
        ("under", sheet.path(top)[1:-2][:8]),
    ):
        bits = int(np.bitwise_or.reduce(sheet.concepts[around]))
        names = enumerate(concept_lists()["names"])
        facts |= {f"{where} {name}": 1.0 for bit, name in names if bits >> bit & 1}
        if where != "named":
            tags = {outline.tags[n] for n in around} & {"aside", "blockquote", "form", "article"}
            facts |= {f"{where} <{tag}>": 1.0 for tag in tags}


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
