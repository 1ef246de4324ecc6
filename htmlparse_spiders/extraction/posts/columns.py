"""Columns: sets of like elements. A ranker picks the one that holds the posts' texts."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from math import log1p
from typing import NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.names import concept_bits
from htmlparse_spiders.extraction.body.words import Array, concept_lists
from htmlparse_spiders.extraction.posts.sheet import (
    KEPT,
    MARKS,
    PROSE,
    SIZES,
    STAMP,
    TEXT,
    Sheet,
    words_in,
)
from htmlparse_spiders.extraction.ranking import Features

_MOST_COLUMNS, _MOST_SINGLES = 24, 16
_MOST_STAMPS_OF_ONE = 6
_NEVER_TEXT = frozenset("a button h1 h2 h3 h4 h5 h6 time body option label ul ol".split())  # noqa: SIM905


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


def find_columns(sheet: Sheet) -> list[Column]:
    """The likeliest, with their features."""
    sums = sheet.sums(sheet.starts, sheet.stops)
    prose, stamped = sums[PROSE], sheet.running[STAMP]
    is_thread = sheet.page.page_type == "forum"
    has_text = sheet.stops > sheet.starts
    ranked = []
    for nodes in _like_nodes(sheet, has_text.nonzero()[0][1:].tolist()):
        if worth := prose[nodes].sum():
            between = stamped[sheet.stops[nodes[-1]]] - stamped[sheet.starts[nodes[0]]]
            dated = min(between / (len(nodes) - 1), 1)
            if dated > 0.5 or is_thread or sheet.concepts[nodes[0]] & concept_bits("comment"):
                ranked.append((worth * (dated + 0.05) ** 2 * len(nodes) ** 0.5, nodes))
    ranked.sort(key=lambda pair: -pair[0])
    columns = [_column(sheet, nodes) for _, nodes in ranked[:_MOST_COLUMNS]]
    columns += _singles(sheet, prose, sums[STAMP].tolist())
    distinct = {tuple(span[1:] for span in each.texts): each for each in reversed(columns)}
    columns = list(distinct.values())
    for column in columns:
        _describe(sheet, column)
    return columns


def beside(columns: list[Column], chosen: Column) -> list[Column]:
    """Those that may be other posts than the chosen ones, as the comments on answers are."""
    return [column for column in columns if not _overlaps(column, chosen)]


def _overlaps(one: Column, other: Column) -> bool:
    for texts, frames in ((one.texts, other.frames), (other.texts, one.frames)):
        if not _meeting(texts, frames):
            return False
    # Each has a text in the other's frames. That is so of a post and its own signature.
    return True


def _meeting(spans: list[Span], others: list[Span]) -> bool:
    stops = [other.stop for other in others]
    after = ((span, bisect_right(stops, span.start)) for span in spans)
    return any(at < len(others) and others[at].start < span.stop for span, at in after)


def _like_nodes(sheet: Sheet, nodes: list[int]) -> Iterator[list[int]]:
    """Sets of two or more that share a class, or their place in the markup."""
    outline, kinds = sheet.outline, sheet.kinds
    parents, tags = outline.parents, outline.tags
    alike: defaultdict[object, list[int]] = defaultdict(list)
    seen: Counter[object] = Counter()
    orders: dict[int, int] = {}
    for node in nodes:
        if tags[node] in _NEVER_TEXT:
            continue
        parent, names = parents[node], words_in(outline.classes[node])
        place = kinds[node], kinds[parent], kinds[parents[parent]]
        alike[place].append(node)
        alike[place[:2]].append(node)
        alike[place[0], parents[parent]].append(node)
        for name in names:
            alike[name].append(node)
        if node in outline.namings:
            alike[place[:1]].append(node)
        # Rows and cells are told apart only by their order, and may change class by turns.
        tag = tags[node]
        seen[parent, tag] += 1
        order = orders[node] = seen[parent, tag]
        if not names or tag == "td":
            above = tag, order, tags[parent], tags[parents[parent]], kinds[parents[parents[parent]]]
            alike[above].append(node)
            # Each post may be several rows, or several boxes side by side.
            if tag == "td":
                alike[above, *tags[parent + 1 : min(node, parent + 4)]].append(node)
            for period in (2, 3, 4) if tag in ("td", "div") else ():
                turn = (above, orders.get(parent, 0) % period) if tag == "td" else order % period
                alike[period, turn, parents[parent] if tag == "td" else parent].append(node)
    found = {tuple(dict.fromkeys(each)): None for each in alike.values() if len(each) > 1}
    return (list(each) for each in found if len(each) > 1)


def _column(sheet: Sheet, nodes: list[int]) -> Column:
    parents, starts, stops = sheet.outline.parents, sheet.outline.starts, sheet.outline.stops
    # Each node's ancestors that do not hold the node before it.
    paths = []
    for before, node in pairwise(nodes):
        paths.append(path := [node])
        while parents[path[-1]] > before:
            path.append(parents[path[-1]])
    # The first of a list of replies could climb further than the others, to that list.
    height = sorted(map(len, paths))[len(paths) // 4]
    tops = [path[:height][-1] for path in paths]
    first = nodes[0]
    for outer in sheet.path(first)[1:height]:
        if stops[outer] > starts[nodes[1]] and sheet.kinds[outer] != sheet.kinds[tops[0]]:
            continue
        first = outer
    tops.insert(0, first)
    ends = [*(starts[top] for top in tops[1:]), stops[0]]
    texts, frames = (
        [
            Span(n, starts[n], max(starts[n], min(stops[n], end)))
            for n, end in zip(each, ends, strict=True)
        ]
        for each in (nodes, tops)
    )
    return Column(texts, frames)


def _singles(sheet: Sheet, prose: Array, stamps: list[float]) -> Iterator[Column]:
    """What may be a thread's only post, or a story's only comment."""
    outline = sheet.outline
    if sheet.page.page_type != "forum":
        named = (sheet.concepts & concept_bits("comment")).nonzero()[0].tolist()
        inside = np.zeros(len(prose), bool)
        for node in named:
            if stamps[node] and not inside[node] and outline.tags[node] != "body":
                inside[node : outline.inside(node).stop] = True
        prose = prose * inside
    found: set[Span] = set()
    for node in (-prose).argsort(kind="stable")[: min(np.count_nonzero(prose), 200)].tolist():
        top = next((each for each in sheet.path(node) if stamps[each]), 0)
        text, frame = (Span(n, outline.starts[n], outline.stops[n]) for n in (node, top))
        is_new = text._replace(node=0) not in found and outline.tags[node] not in _NEVER_TEXT
        if is_new and top and stamps[top] <= _MOST_STAMPS_OF_ONE and len(found) < _MOST_SINGLES:
            found.add(text._replace(node=0))
            yield Column([text], [_with_its_author(sheet, frame, stamps)])


def _with_its_author(sheet: Sheet, frame: Span, stamps: list[float]) -> Span:
    """A lone post's frame, widened to the card that stands beside it."""
    outline = sheet.outline
    for outer in sheet.path(frame.node)[1:5]:
        if outline.tags[frame.node] in ("li", "article"):
            break
        start, stop = outline.starts[outer], outline.stops[outer]
        added = sheet.sums([start, frame.start], [stop, frame.stop])[TEXT]
        if added[0] - added[1] > 300 or stamps[outer] > stamps[frame.node] + 2 or not outer:
            break
        if outline.elements[outer].find("h1") is not None:
            break
        frame = Span(outer, start, stop)
    return frame


def _describe(sheet: Sheet, column: Column) -> None:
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
