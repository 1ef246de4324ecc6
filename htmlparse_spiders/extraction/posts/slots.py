"""Slots: places that recur in each post's frame. One holds the author, and one the date."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from operator import attrgetter
from statistics import median

from htmlparse_spiders.extraction.body.clutter import shares_the_page
from htmlparse_spiders.extraction.fields.dates.datelines import STAMP_ATTRIBUTES
from htmlparse_spiders.extraction.fields.dates.parsing import ParsedDate, read_date
from htmlparse_spiders.extraction.page.tree import BLOCK_TAGS
from htmlparse_spiders.extraction.posts.column_features import Column
from htmlparse_spiders.extraction.posts.sheet import Sheet, is_profile

_EDGES = " \xa0:：,|·•»«–—"
NOT_LETTERS = re.compile(r"[\W_]+")
_FIGURE = re.compile(r"(?:\s\S+){0,2}\s\d")
_LONGEST_NAME = 60
_NEAR, _NEAR_EDGE = 30, 8
_SAMPLE = 6


@dataclass
class Slot:
    zone: str
    pieces: dict[int, int]
    """Its piece in each post that has it, by the post's number."""

    @cached_property
    def sample(self) -> list[int]:
        return list(islice(self.pieces.values(), _SAMPLE))


def zones_of(sheet: Sheet, column: Column) -> list[dict[str, range]]:
    """Each post's pieces, by where they stand to its text.

    Where a post is several rows of a table, some are between the frames, and may be either post's.
    """
    frames, parents = column.frames, sheet.outline.parents
    gaps = [range(one.stop, other.start) for one, other in pairwise(frames)]
    usual = 2 * int(median(map(len, gaps))) if gaps else 0
    first, last = frames[0], frames[-1]
    start = max(first.start - usual, sheet.outline.starts[parents[first.node]])
    stop = min(last.stop + usual, sheet.outline.stops[parents[last.node]])
    gaps = [range(start, first.start), *gaps, range(last.stop, stop)]
    return [
        {
            "above": above if usual else range(0),
            "before": range(frame.start, text.start),
            "opening": range(text.start, text.stop),
            "ending": range(text.start, text.stop),
            "after": range(text.stop, frame.stop),
            "below": below if usual else range(0),
        }
        for text, frame, (above, below) in zip(column.texts, frames, pairwise(gaps), strict=True)
    ]


class Slots:
    """One column's."""

    def __init__(self, sheet: Sheet, column: Column, taken: Container[int] = ()) -> None:
        """`taken` are the pieces of other posts."""
        self._taken, self._tops = taken, {frame.node for frame in column.frames}
        self.sheet, self.column = sheet, column
        self.zones = zones_of(sheet, column)
        self.labels = sheet.labels("comment reply action share login more author published")
        self._dates: dict[int, ParsedDate | None] = {}
        self._names: dict[int, str | None] = {}
        found: defaultdict[tuple[str, object, int], dict[int, int]] = defaultdict(dict)
        for number, zones in enumerate(self.zones):
            seen: dict[object, int] = {}
            for zone, pieces in zones.items():
                for at in self._near_the_text(zone, pieces):
                    places: list[object] = [(at in sheet.stamps, *self._kinds(at, 3))]
                    # Badges may stand around a name, in some posts only.
                    if at not in sheet.stamps and sheet.outline.tags[self._node(at)] != "button":
                        places.append((None, *self._kinds(at, 3, of_its_box=True)))
                    for place in places[: 1 + ((zone, places[-1]) not in seen)]:
                        order = seen[zone, place] = seen.get((zone, place), 0) + 1
                        found[zone, place, order][number] = at
        distinct = {(zone, *own.values()): (zone, own) for (zone, _, _), own in found.items()}
        self._all = [Slot(zone, own) for zone, own in distinct.values()]
        common = [slot for slot in self._all if 3 * len(slot.pieces) >= len(self.zones)]
        self.authors = [slot for slot in common if any(map(self.name_at, slot.sample))]
        if any(map(self._is_a_profile, self.authors)):
            self.authors = [slot for slot in self.authors if slot.zone in ("above", "before")]
        self.dates = [slot for slot in common if slot.sample[0] in sheet.stamps]

    def filled(self, slot: Slot, read: Callable[[int], object]) -> dict[int, int]:
        """With what stands in for it in the other posts: a guest's name has no link, say."""
        pieces, sample = dict(slot.pieces), slot.sample[-1]
        if len(pieces) == len(self.zones):
            return pieces
        usual = set(self._kinds(sample, 5))

        def likeness(other: Slot) -> float:
            """The share of its wrappers that the usual one has too."""
            kinds = self._kinds(other.sample[0], 4)
            return (
                sum(kind in usual for kind in kinds) / 4
                if kinds[0] in usual or kinds[1] in usual
                else 0
            )

        others = (
            s for s in self._all if s.zone == slot.zone and pieces.keys().isdisjoint(s.pieces)
        )
        for other in sorted(others, key=likeness, reverse=True):
            if likeness(other) > 0.7:
                for number, at in other.pieces.items():
                    if read(at):
                        pieces.setdefault(number, at)
        return pieces

    def name_at(self, at: int) -> str | None:
        if at not in self._names:
            self._names[at] = self._as_name(at)
        return self._names[at]

    def _as_name(self, at: int) -> str | None:
        """Without "by", "says:" or a date."""
        sheet, phrases = self.sheet, self.sheet.page.phrases
        text = " ".join(sheet.texts[at].split())
        if not sheet.is_linked[at]:
            if (by := phrases.search("by", text)) and text[: by.start()][-1:] != "-":
                text = text[by.end() :]
            elif at in sheet.stamps:
                text = re.split(r" [-–—|·•»] |, | on ", text)[0]
                text = "" if _FIGURE.search(f" {text}") else text
            text = phrases.split("wrote", text)[0]
            if at in sheet.stamps:
                text = re.split(r" [-–—|·•»] |, | on ", text)[0]
        elif at in sheet.stamps or shares_the_page(self.target(at) or ""):
            return None
        text = text.strip(_EDGES + "()" * text.startswith("("))
        return text if len(text) <= _LONGEST_NAME and NOT_LETTERS.sub("", text) else None

    def date_at(self, at: int) -> ParsedDate | None:
        if at not in self._dates:
            dates = (read_date(self.sheet.page, raw) for raw in self.raw_dates(at))
            self._dates[at] = next(filter(None, dates), None)
        return self._dates[at]

    def _is_a_profile(self, slot: Slot) -> bool:
        """Whether each post opens with a link to one, so that no name need be sought further on."""
        targets = (self.target(at) or "" for at in slot.sample)
        is_in_all = slot.zone == "before" and len(slot.pieces) == len(self.zones) > 2
        return is_in_all and all(map(is_profile, targets))

    def target(self, at: int) -> str | None:
        links = self.sheet.links
        return next((links[node] for node in self.path(at) if node in links), None)

    def _near_the_text(self, zone: str, pieces: range) -> Iterator[int]:
        sheet = self.sheet
        most = _NEAR_EDGE if zone in ("opening", "ending") else _NEAR
        is_from_the_end = zone in ("above", "ending")
        for at in reversed(pieces) if is_from_the_end else pieces:
            size = len(sheet.texts[at])
            if (size or at in sheet.stamps) and at not in self._taken:
                most -= 1
                if at in sheet.stamps or (most >= 0 and size <= 2 * _LONGEST_NAME):
                    yield at
                elif zone in ("opening", "ending"):
                    break

    def _node(self, at: int) -> int:
        return self.sheet.stamps.get(at) or self.sheet.outline.owners[at]

    def path(self, at: int) -> list[int]:
        parents, path = self.sheet.outline.parents, [self._node(at)]
        while len(path) < 5:
            path.append(parents[path[-1]])
        return path

    def _kinds(self, at: int, count: int, *, of_its_box: bool = False) -> list[str]:
        """From its outermost wrapper in the line, so that a link or a colour changes nothing."""
        sheet, node = self.sheet, self._node(at)
        outline, shown = sheet.outline, sheet.shown_before
        while outline.tags[node] not in BLOCK_TAGS and (outer := outline.parents[node]):
            if not of_its_box and shown[outline.stops[outer]] - shown[outline.starts[outer]] > 1:
                break
            node = outer
        # Frames may differ by turns, or by how deep they stand.
        kinds: list[str] = []
        while len(kinds) < count and node not in self._tops:
            kinds.append(sheet.kinds[node])
            node = outline.parents[node]
        return kinds + [""] * (count - len(kinds))

    def raw_dates(self, at: int) -> Iterator[str]:
        outline = self.sheet.outline
        path = self.path(at)
        for node in path[:3]:
            if outline.stops[node] - outline.starts[node] <= 5:
                yield from filter(
                    None, map(outline.elements[node].attr, (*STAMP_ATTRIBUTES, "content"))
                )
        # The day and the time may be in elements of their own.
        block = outline.blocks[
            max(bisect_left(outline.blocks, at + 1, key=attrgetter("start")) - 1, 0)
        ]
        yield " ".join(outline.pieces[at : min(at + 3, max(block.stop, at + 1))])
        yield " ".join(outline.pieces[max(at - 3, block.start) : at + 1])
