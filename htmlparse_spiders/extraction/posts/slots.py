"""Slots: places that recur in each post's frame. One holds the author, and one the date."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from math import log1p
from operator import attrgetter
from statistics import median

from htmlparse_spiders.extraction.fields.dates.datelines import STAMP_ATTRIBUTES
from htmlparse_spiders.extraction.fields.dates.parsing import ParsedDate, read_date
from htmlparse_spiders.extraction.page.tree import BLOCK_TAGS
from htmlparse_spiders.extraction.posts.columns import Column, Span
from htmlparse_spiders.extraction.posts.sheet import PROFILE, Sheet, fragment
from htmlparse_spiders.extraction.posts.stamps import CLOCK
from htmlparse_spiders.extraction.ranking import Features

_NAMES = {
    "author": r"author|autor|auteur|poster|creator|byline|(?<![a-z])(?:by|fn)(?![a-z])",
    "user": r"user|member|profil|nick|pseudo|vcard",
    "name": r"name|nick|pseudo|(?<![a-z])(?:fn|nom)(?![a-z])",
    "rank": r"title|rank|role|badge|group|level|flair|status|label|locat|count|stat|extra",
    "avatar": r"avatar|photo",
    "date": r"date|time|datum|publish|creat",
    "edit": r"edit|modif|updat",
    "joined": r"join|regist|since",
    "quote": r"quot|cite|zitat|reply-?to|parent|mention",
    "action": r"like|thank|react|vote|button|btn|action|share|menu|tool|foot|signat",
}
_NAMED = {name: re.compile(pattern, re.I) for name, pattern in _NAMES.items()}
_EDGES = " \xa0:：,|·•»«–—"
_LETTERS = re.compile(r"[\W_]+")
_FIGURE = re.compile(r"(?:\s\S+){0,2}\s\d")
_LONGEST_NAME = 60
_NEAR_BEFORE, _NEAR_AFTER, _NEAR_EDGE = 30, 20, 8
_SAMPLE = 12


@dataclass
class Slot:
    zone: str
    pieces: dict[int, int]
    """Its piece in each post that has it, by the post's number."""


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

    def __init__(self, sheet: Sheet, column: Column) -> None:
        self.sheet, self.column = sheet, column
        self.zones = zones_of(sheet, column)
        self._labels = sheet.labels("comment reply action share login more author published")
        self._dates: dict[int, ParsedDate | None] = {}
        found: defaultdict[object, Slot] = defaultdict(lambda: Slot("", {}))
        for number, zones in enumerate(self.zones):
            seen: Counter[object] = Counter()
            for zone, pieces in zones.items():
                for at in self._near_the_text(zone, pieces):
                    places: list[object] = [(at in sheet.stamps, *self._kinds(at)[:3])]
                    # Badges may stand around a name, in some posts only.
                    if at not in sheet.stamps and sheet.outline.tags[self._node(at)] != "button":
                        places.append((None, *self._kinds(at, of_its_box=True)[:3]))
                    for place in places[: 1 + (not seen[zone, places[-1]])]:
                        seen[zone, place] += 1
                        slot = found[zone, place, seen[zone, place]]
                        slot.zone, slot.pieces[number] = zone, at
        self._all = list({(s.zone, *s.pieces.values()): s for s in found.values()}.values())
        common = [slot for slot in self._all if 3 * len(slot.pieces) >= len(self.zones)]
        self.authors = [slot for slot in common if any(map(self.name_at, _sample(slot)))]
        self.dates = [slot for slot in common if _sample(slot)[0] in sheet.stamps]

    def filled(self, slot: Slot, read: Callable[[int], object]) -> dict[int, int]:
        """With what stands in for it in the other posts: a guest's name has no link, say."""
        pieces, sample = dict(slot.pieces), _sample(slot)[-1]
        if len(pieces) == len(self.zones):
            return pieces
        usual = set(self._kinds(sample))

        def likeness(other: Slot) -> float:
            """The share of its wrappers that the usual one has too."""
            kinds = self._kinds(_sample(other)[0])[:4]
            return (
                sum(kind in usual for kind in kinds) / 4
                if kinds[0] in usual or kinds[1] in usual
                else 0
            )

        for other in sorted(self._all, key=likeness, reverse=True):
            is_apart = other.pieces.keys().isdisjoint(slot.pieces)
            if is_apart and other.zone == slot.zone and likeness(other) > 0.7:
                for number, at in other.pieces.items():
                    if read(at):
                        pieces.setdefault(number, at)
        return pieces

    def name_at(self, at: int) -> str | None:
        """The piece as a name: without "by", "says:" or a date."""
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
        elif at in sheet.stamps:
            return None
        text = text.strip(_EDGES + "()" * text.startswith("("))
        return text if len(text) <= _LONGEST_NAME and _LETTERS.sub("", text) else None

    def date_at(self, at: int) -> ParsedDate | None:
        if at not in self._dates:
            dates = (read_date(self.sheet.page, raw) for raw in self._raw_dates(at))
            self._dates[at] = next(filter(None, dates), None)
        return self._dates[at]

    def contest(self, slots: list[Slot], *, of_dates: bool) -> list[Features]:
        """The features of each slot, and last those of "none"."""
        order = sorted(slots, key=lambda slot: self._offset(slot))
        found = [
            self._describe(slot)
            | (self._as_date(slot) if of_dates else self._as_name(slot))
            | {f"order {min(order.index(slot), 3)}": 1.0, "only": len(slots) == 1}
            for slot in slots
        ]
        return [*found, {"none": 1.0}]

    def _near_the_text(self, zone: str, pieces: range) -> Iterator[int]:
        sheet = self.sheet
        most = _NEAR_EDGE if zone in ("opening", "ending") else _NEAR_BEFORE
        is_from_the_end = zone in ("above", "ending")
        for at in reversed(pieces) if is_from_the_end else pieces:
            if size := len(sheet.texts[at]) or at in sheet.stamps:
                most -= 1
                if at in sheet.stamps or (most >= 0 and size <= 2 * _LONGEST_NAME):
                    yield at
                elif zone in ("opening", "ending"):
                    break

    def _node(self, at: int) -> int:
        return self.sheet.stamps.get(at) or self.sheet.outline.owners[at]

    def _path(self, at: int) -> list[int]:
        parents, path = self.sheet.outline.parents, [self._node(at)]
        while len(path) < 5:
            path.append(parents[path[-1]])
        return path

    def _kinds(self, at: int, *, of_its_box: bool = False) -> list[str]:
        """From its outermost wrapper in the line, so that a link or a colour changes nothing."""
        sheet, node = self.sheet, self._node(at)
        outline, shown = sheet.outline, sheet.shown_before
        while outline.tags[node] not in BLOCK_TAGS and (outer := outline.parents[node]):
            if not of_its_box and shown[outline.stops[outer]] - shown[outline.starts[outer]] > 1:
                break
            node = outer
        kinds = []
        for _ in range(5):
            kinds.append(sheet.kinds[node])
            node = outline.parents[node]
        return kinds

    def _offset(self, slot: Slot) -> float:
        return median(at - self.column.frames[number].start for number, at in slot.pieces.items())

    def _raw_dates(self, at: int) -> Iterator[str]:
        outline = self.sheet.outline
        path = self._path(at)
        for node in path[:3]:
            if outline.stops[node] - outline.starts[node] <= 5:
                yield from filter(
                    None, map(outline.elements[node].attr, (*STAMP_ATTRIBUTES, "content"))
                )
        # The day and the time may be in elements of their own.
        block = outline.blocks[max(bisect_left(outline.blocks, at + 1, key=_start) - 1, 0)]
        yield " ".join(outline.pieces[at : min(at + 3, max(block.stop, at + 1))])
        yield " ".join(outline.pieces[max(at - 3, block.start) : at + 1])

    def _describe(self, slot: Slot) -> Features:
        sheet, count = self.sheet, len(self.zones)
        outline, sample = sheet.outline, _sample(slot)
        texts = [sheet.texts[at] for at in sample]
        at = sample[len(sample) // 2]
        path = self._path(at)
        link = next((sheet.links[node] for node in path if node in sheet.links), None)
        facts = {
            "any": 1.0,
            slot.zone: 1.0,
            "one post": count == 1,
            "in all": len(slot.pieces) == count,
            "share": len(slot.pieces) / count,
            "in the first": 0 in slot.pieces,
            "distinct": (len(set(texts)) - 1) / max(len(texts) - 1, 1),
            "all the same": len(texts) > 2 and len(set(texts)) == 1,
            "length": log1p(median(map(len, texts))) / 3,
            "linked": link is not None,
            "profile": bool(link and PROFILE.search(link)),
            "fragment": bool(link and fragment(link)),
        }
        for level, node in enumerate(path):
            size = outline.stops[node] - outline.starts[node]
            where = "own" if size <= 3 and level < 3 else "outer"
            element = outline.elements[node]
            names = (
                f"{outline.classes[node][:200]} {element.attr('itemprop')} {element.attr('rel')}"
            )
            facts |= {f"{where} {name}": 1.0 for name in _NAMED if _NAMED[name].search(names)}
            facts[f"{where} <{outline.tags[node].strip('123456')}>"] = 1.0
        before = " ".join(filter(None, sheet.texts[max(at - 3, 0) : at]))[-24:]
        phrases = sheet.page.phrases
        for key in ("by", "published", "updated", "other_date"):
            facts[f"after {key}"] = bool(phrases.search(key, before))
            facts[f"says {key}"] = bool(phrases.search(key, sheet.texts[at]))
        facts["after a colon"] = before.endswith((":", "："))
        return facts

    def _as_name(self, slot: Slot) -> Features:
        sheet = self.sheet
        facts: Counter[str] = Counter()
        sample = list(slot.pieces.items())[:_SAMPLE]
        for number, at in sample:
            name, frame = self.name_at(at) or "", self.column.frames[number]
            letters = _LETTERS.sub("", name).lower()
            link = next((sheet.links[n] for n in self._path(at) if n in sheet.links), "")
            pictures = _between(sheet.outline.images, frame)[:3]
            alts = (sheet.outline.elements[sheet.outline.owners[n]].attr("alt") for n in pictures)
            following = "".join(sheet.texts[at + 1 : at + 3])[:40]
            facts.update(
                name
                for name, holds in {
                    "no name": not name,
                    "one word": " " not in name,
                    "many words": name.count(" ") > 3,
                    "figures": name[:1] == "#" or name.partition(" ")[0].isdigit(),
                    "a word of the site's": sheet.texts[at] in self._labels,
                    "ends in figures": name.rpartition(" ")[2].replace(",", "").isdigit(),
                    "one letter": len(name) == 1,
                    "a label": sheet.texts[at].endswith((":", "：")),
                    "a sentence": name.endswith((".", "!", "?")),
                    "in its link": letters and letters in _LETTERS.sub("", link).lower(),
                    "on a picture": name and any(name in (alt or "") for alt in alts),
                    "in the title": len(name) > 12 and name[4:] in sheet.page.document.title,
                    "twice": sheet.texts[frame.start : frame.stop][:80].count(name) > 1,
                    "before a stamp": any(at + step in sheet.stamps for step in (1, 2, 3, 4)),
                    "before wrote": sheet.page.phrases.starts("wrote", following),
                    "in a stamp": at in sheet.stamps,
                }.items()
                if holds
            )
        return {name: total / len(sample) for name, total in facts.items()}

    def _as_date(self, slot: Slot) -> Features:
        sample = _sample(slot)
        moments = [date.moment for date in map(self.date_at, sample) if date]
        steps = [later >= earlier for earlier, later in pairwise(moments)]
        return {
            "parsed": len(moments) / len(sample),
            "clock": any(CLOCK.search(raw) for raw in self._raw_dates(sample[0])),
            "in order": abs(2 * sum(steps) / len(steps) - 1) if len(steps) > 1 else 0.5,
            "years apart": bool(moments) and (max(moments) - min(moments)).days > 700,
        }


def _sample(slot: Slot) -> list[int]:
    return list(islice(slot.pieces.values(), _SAMPLE))


def _between(pieces: list[int], span: Span) -> list[int]:
    return pieces[bisect_left(pieces, span.start) : bisect_left(pieces, span.stop)]


_start = attrgetter("start")
