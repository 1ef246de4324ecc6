"""Columns: sets of like elements. A ranker picks the one that holds the posts' texts."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from htmlparse_spiders.extraction.body.names import concept_bits
from htmlparse_spiders.extraction.body.words import Array
from htmlparse_spiders.extraction.posts.column_features import Column, Span, describe
from htmlparse_spiders.extraction.posts.sheet import (
    FIGURE,
    PROSE,
    STAMP,
    TEXT,
    Sheet,
    is_profile,
    words_in,
)

_MOST_COLUMNS, _MOST_SINGLES = 24, 12
_MOST_STAMPS_OF_ONE = 6
_LONGEST_ROW = 250
_NEVER_TEXT = frozenset("a button h1 h2 h3 h4 h5 h6 time body option label ul ol".split())  # noqa: SIM905


def find_columns(sheet: Sheet) -> list[Column]:
    """The likeliest, with their features."""
    sums = sheet.sums(sheet.starts, sheet.stops)
    prose, stamped = sums[PROSE].tolist(), sheet.running[STAMP].tolist()
    starts, stops = sheet.outline.starts, sheet.outline.stops
    is_thread, comment = sheet.page.page_type == "forum", concept_bits("comment")
    has_text = sheet.stops > sheet.starts
    ranked = []
    for nodes in _like_nodes(sheet, has_text.nonzero()[0][1:].tolist()):
        if worth := sum(map(prose.__getitem__, nodes)):
            between = stamped[stops[nodes[-1]]] - stamped[starts[nodes[0]]]
            dated = min(between / (len(nodes) - 1), 1)
            if dated > 0.5 or is_thread or sheet.concepts[nodes[0]] & comment:
                ranked.append((worth * (dated + 0.05) ** 2 * len(nodes) ** 0.5, nodes))
    ranked.sort(key=lambda pair: -pair[0])
    likely = [_column(sheet, nodes) for _, nodes in ranked[:_MOST_COLUMNS]]
    columns = _described(sheet, likely)
    singles = list(_singles(sheet, sums[PROSE], sums[STAMP].tolist()))
    # Where many posts plainly stand, no part of them is the only one.
    many = (each for each in columns if len(each.texts) > 4 and each.features["dated"] > 0.9)
    if most := max(many, key=lambda each: each.prose, default=None):
        singles = beside(singles, most)
    columns += _described(sheet, singles)
    indexes = [column for column in columns if _is_an_index(sheet, column)]
    return [each for each in columns if not any(holds(index, each) for index in indexes)]


def _is_an_index(sheet: Sheet, column: Column) -> bool:
    """Whether each frame is a short row with a linked title and two counts."""
    if len(column.frames) < 3 or column.features["dated"] < 0.9:
        return False
    _, starts, stops = map(list, zip(*column.frames, strict=True))
    sums = sheet.sums(starts, stops)
    if sums[FIGURE].min() < 2 or sums[PROSE].max() > _LONGEST_ROW:
        return False
    return all(any(map(partial(_is_a_title, sheet), range(*span[1:]))) for span in column.frames)


def _is_a_title(sheet: Sheet, at: int) -> bool:
    text, owner = sheet.texts[at], sheet.outline.owners[at]
    if not (sheet.is_linked[at] and text[:1].isalpha()) or at in sheet.stamps:
        return False
    target = next(sheet.links[node] for node in sheet.path(owner) if node in sheet.links)
    return sheet.copies[text] < 3 and "#" not in target and not is_profile(target)


def _described(sheet: Sheet, columns: list[Column]) -> list[Column]:
    """Of those with the same texts, the first."""
    distinct = {tuple(span[1:] for span in each.texts): each for each in reversed(columns)}
    describe(sheet, columns := list(distinct.values()))
    return columns


def beside(columns: list[Column], chosen: Column) -> list[Column]:
    """Those that may be other posts than the chosen ones, as the comments on answers are."""
    # Of a post and its own signature, each holds the other.
    return [each for each in columns if not (holds(each, chosen) and holds(chosen, each))]


def holds(outer: Column, inner: Column) -> bool:
    """Whether a text of the one is in a frame of the other."""
    frames = outer.frames
    stops = [frame.stop for frame in frames]
    after = ((text, bisect_right(stops, text.start)) for text in inner.texts)
    return any(at < len(frames) and frames[at].start < text.stop for text, at in after)


def _like_nodes(sheet: Sheet, nodes: list[int]) -> list[list[int]]:
    """Sets of two or more that share a class, or their place in the markup."""
    outline, kinds = sheet.outline, sheet.kinds
    parents, tags = outline.parents, outline.tags
    alike: defaultdict[object, list[int]] = defaultdict(list)
    seen: dict[tuple[int, str], int] = {}
    orders: dict[int, int] = {}
    classes = [dict.fromkeys(words_in(names)) for names in outline.distinct_classes]
    for node in nodes:
        if (tag := tags[node]) in _NEVER_TEXT:
            continue
        parent, kind, names = parents[node], kinds[node], classes[outline.class_numbers[node]]
        outer = parents[parent]
        alike[kind, kinds[parent], kinds[outer]].append(node)
        alike[kind, kinds[parent]].append(node)
        alike[kind, outer].append(node)
        for name in names:
            alike[name].append(node)
        if node in outline.namings:
            alike[kind,].append(node)
        # Rows and cells are told apart only by their order, and may change class by turns.
        order = orders[node] = seen[parent, tag] = seen.get((parent, tag), 0) + 1
        if not names or tag == "td":
            above = tag, order, tags[parent], tags[outer], kinds[parents[outer]]
            alike[above].append(node)
            # Each post may be several rows, or several boxes side by side.
            if tag == "td":
                alike[above, *tags[parent + 1 : min(node, parent + 4)]].append(node)
                for period in (2, 3, 4):
                    alike[period, above, orders.get(parent, 0) % period, outer].append(node)
            elif tag == "div":
                for period in (2, 3, 4):
                    alike[period, order % period, parent].append(node)
    return list({tuple(each): each for each in alike.values() if len(each) > 1}.values())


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

    def span(node: int, end: int) -> Span:
        stop = stops[node]
        return Span(node, starts[node], stop if stop <= end else max(starts[node], end))

    return Column(list(map(span, nodes, ends)), list(map(span, tops, ends)))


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
    seen: set[tuple[int, int]] = set()
    for node in (-prose).argsort(kind="stable")[: min(np.count_nonzero(prose), 200)].tolist():
        stretch, top = (outline.starts[node], outline.stops[node]), node
        if stretch in seen or outline.tags[node] in _NEVER_TEXT:
            continue
        while top and not stamps[top]:
            top = outline.parents[top]
        if top and stamps[top] <= _MOST_STAMPS_OF_ONE:
            frame = Span(top, outline.starts[top], outline.stops[top])
            yield Column([Span(node, *stretch)], [_with_its_author(sheet, frame, stamps)])
            seen.add(stretch)
            if len(seen) == _MOST_SINGLES:
                break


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
