"""A field whose finders propose candidates, of which a ranker picks one or none."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from htmlparse_spiders.extraction.field import Field
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage
from htmlparse_spiders.extraction.ranking import ranker
from htmlparse_spiders.extraction.ranking.places import place_cues

SURE = 0.9
"""At this chance for one candidate, the later rounds of finders are skipped."""
UNANIMOUS = 3
"""This many finders with one candidate, and no rival, need no ranker."""
_MOST_FROM_A_FINDER = 8


class Candidate(NamedTuple):
    raw: str
    cues: Sequence[str] = ()
    """What the finder noticed about it. The ranker learns what each cue is worth."""
    position: int | None = None
    """The block that shows it."""


Finder = Callable[[ParsedPage], Iterable[Candidate]]
"""Yields candidates, the likeliest first. Its function name is its name in `details`."""


@dataclass
class Option:
    """One value, with everything that speaks for or against it."""

    value: Any
    finder: str
    raw: str
    finders: set[str] = field(default_factory=set)
    cues: ranker.Features = field(default_factory=dict)
    position: int | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class RankedField(Field):
    """The site's override and any `rules` come first; then the ranker chooses."""

    rounds: Sequence[Sequence[Finder]]

    def read(self, page: ParsedPage, raw: str) -> Any:
        """The value in the form that the other methods take; None if `raw` has none."""
        return self.clean(page, raw)

    def is_same(self, one: Any, other: Any) -> bool:
        raise NotImplementedError

    def is_better_form(self, new: Option, old: Option) -> bool:
        """Which of two forms of one value to give. Otherwise the first finder's stands."""
        return False

    def is_last_resort(self, page: ParsedPage, option: Option) -> bool:
        """Whether every finder should run before this option is taken."""
        return False

    def describe(self, page: ParsedPage, option: Option, others: list[Option]) -> ranker.Features:
        """The value's shape, and how it stands to the other options."""
        raise NotImplementedError

    def find(self, page: ParsedPage) -> Found | None:
        if found := super().find(page):
            return found
        chance, best = 0.0, None
        for number, options in enumerate(self.options_by_round(page)):
            if len(options) == 1 and len(options[0].finders) >= UNANIMOUS:
                chance, best = 1.0, options[0]
            elif options:
                features = self.features(page, options, number)
                chances = ranker.shipped_ranker(self.name).chances(features)
                chance, best = max(zip(chances, [*options, None], strict=True), key=lambda p: p[0])
            if best and chance >= SURE and not self.is_last_resort(page, best):
                break
        return Found(self.clean(page, best.raw), best.finder, best.raw) if best else None

    def options_by_round(self, page: ParsedPage) -> Iterator[list[Option]]:
        """The options so far, after each round of finders."""
        options: list[Option] = []
        values: dict[str, Any] = {}
        # What a shop's category shows further down is its products'.
        for finders in self.rounds[: 1 if page.page_type == "collection" else None]:
            for finder in finders:
                for rank, candidate in enumerate(islice(finder(page), _MOST_FROM_A_FINDER)):
                    raw = candidate.raw
                    if not raw or _is_set_aside(page, candidate):
                        continue
                    if raw not in values:
                        values[raw] = self.read(page, raw)
                    if values[raw] is not None:
                        new = Option(values[raw], finder.__name__, raw)
                        self._add(page, options, new, rank, candidate)
            yield options

    def features(
        self, page: ParsedPage, options: list[Option], round_number: int
    ) -> list[ranker.Features]:
        """Those of each option, and last those of "none"."""
        shared = {"any": 1.0, f"round {round_number}": 1.0, f"page: {page.page_type}": 1.0}
        shared["page: declares an article"] = bool(page.document.linked_data.articles)
        shared["page: has a headline"] = bool(page.layout.headline)
        features = [
            shared
            | option.cues
            | {"finders": len(option.finders) / 3, "rivals": min(len(options) - 1, 8) / 4}
            | self.describe(page, option, [other for other in options if other is not option])
            for option in options
        ]
        return [*features, {f"none, {name}": value for name, value in shared.items()}]

    def _add(
        self, page: ParsedPage, options: list[Option], new: Option, rank: int, candidate: Candidate
    ) -> None:
        value, finder = new.value, new.finder
        option = next((each for each in options if self.is_same(each.value, value)), new)
        if option is new:
            options.append(new)
        elif self.is_better_form(new, option):
            option.value, option.finder, option.raw = value, finder, candidate.raw
        if finder in option.finders:
            option.cues["repeated"] = 1
            return
        option.finders.add(finder)
        cues = [finder, f"{finder}: {'later' if rank else 'first'}", *candidate.cues]
        if candidate.position is not None and option.position is None:
            option.position = candidate.position
            cues += place_cues(page, candidate.position)
        option.cues.update(dict.fromkeys(cues, 1.0))


def _is_set_aside(page: ParsedPage, candidate: Candidate) -> bool:
    # A thread's posts are often marked up as comments.
    if candidate.position is None or page.page_type == "forum":
        return False
    return page.asides.surely_hold_block(candidate.position)


def cues(**facts: object) -> list[str]:
    """The names of the facts that hold."""
    return [name for name, holds in facts.items() if holds]
