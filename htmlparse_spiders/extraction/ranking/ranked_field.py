"""A field whose finders propose candidates, of which a ranker picks one or none."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from htmlparse_spiders.extraction.field import Field
from htmlparse_spiders.extraction.parsed_page import Found, ParsedPage
from htmlparse_spiders.extraction.ranking import ranker
from htmlparse_spiders.extraction.ranking.positions import position_cues

SURE = 0.9
"""At this chance for one candidate, the later rounds of finders are skipped."""
_MOST_FROM_A_FINDER = 8
# The last round is not for these pages: its names and dates would be those of their products,
# reviews and testimonials.
_SALES_PAGES = ("collection", "product", "service")


class Candidate(NamedTuple):
    raw: str
    cues: Sequence[str] = ()
    """What the finder noticed about it. The ranker learns what each cue is worth."""
    position: int | None = None
    """The block that shows it."""


Finder = Callable[[ParsedPage], Iterable[Candidate | str]]
"""Gives candidates, the likeliest first. A string is one that the page declares."""


class Wording(NamedTuple):
    """A value that is text. Two with one key are the same value."""

    text: str
    key: object
    words: set[str]


@dataclass
class Option:
    """One value, with everything that speaks for or against it."""

    value: Any
    finder: str
    raw: str
    finders: set[str] = field(default_factory=set)
    cues: list[str] = field(default_factory=list)
    position: int | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class RankedField(Field):
    """The site's override and any `rules` come first; then the ranker chooses."""

    rounds: Sequence[Mapping[str, Finder]]
    """Finders by name, the cheap ones first. A round runs only if those before it leave a doubt.

    The first round is judged by `is_plain`, and the others by the ranker.
    """

    def read(self, page: ParsedPage, raw: str) -> Any:
        """A `Wording`, or another value with a `text`; None if `raw` has no value."""
        raise NotImplementedError

    def is_same(self, one: Any, other: Any) -> bool:
        return bool(one.key == other.key)

    def is_better_form(self, new: Option, old: Option) -> bool:
        """Which of two forms of one value to give. Otherwise the first finder's stands."""
        raise NotImplementedError

    def is_plain(self, page: ParsedPage, options: list[Option]) -> bool:
        """Whether the first round's first option is so clearly right that it needs no ranker."""
        raise NotImplementedError

    def is_last_resort(self, page: ParsedPage, option: Option) -> bool:
        """Whether every finder should run before this option is taken."""
        return False

    def describe(self, page: ParsedPage, option: Option, others: list[Option]) -> ranker.Features:
        """The value's shape, and how it stands to the other options."""
        raise NotImplementedError

    def find(self, page: ParsedPage) -> Found | None:
        # The ranker knows web pages alone.
        if (found := super().find(page)) or page.document.file_kind:
            return found
        chance, best = 0.0, None
        for number, options in enumerate(self.options_by_round(page)):
            if options and not number and self.is_plain(page, options):
                best = options[0]
                break
            if options and number:
                features = self.features(page, options, number)
                chances = ranker.shipped_ranker(self.name).chances(features)
                chance, best = max(zip(chances, [*options, None], strict=True), key=lambda p: p[0])
            if best and chance >= SURE and not self.is_last_resort(page, best):
                break
        return Found(best.value.text, best.finder, best.raw) if best else None

    def options_by_round(self, page: ParsedPage) -> Iterator[list[Option]]:
        """The options so far, after each round of finders."""
        options: list[Option] = []
        values: dict[str, Any] = {}
        for finders in self.rounds[: 2 if page.page_type in _SALES_PAGES else None]:
            for name, finder in finders.items():
                for rank, found in enumerate(islice(finder(page), _MOST_FROM_A_FINDER)):
                    candidate = Candidate(found) if isinstance(found, str) else found
                    raw = candidate.raw
                    if not raw or _is_set_aside(page, candidate):
                        continue
                    if raw not in values:
                        values[raw] = self.read(page, raw)
                    if values[raw] is not None:
                        self._add(options, Option(values[raw], name, raw), rank, candidate)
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
            | dict.fromkeys(option.cues + position_cues(page, option.position), 1.0)
            | {"finders": len(option.finders) / 3, "rivals": min(len(options) - 1, 8) / 4}
            | self.describe(page, option, [other for other in options if other is not option])
            for option in options
        ]
        return [*features, {f"none, {name}": value for name, value in shared.items()}]

    def _add(self, options: list[Option], new: Option, rank: int, candidate: Candidate) -> None:
        finder = new.finder
        option = next((each for each in options if self.is_same(each.value, new.value)), new)
        if option is new:
            options.append(new)
        elif new.raw != option.raw and self.is_better_form(new, option):
            option.value, option.finder, option.raw = new.value, finder, new.raw
        if finder in option.finders:
            option.cues.append("repeated")
            return
        option.finders.add(finder)
        option.cues += [finder, f"{finder}: {'later' if rank else 'first'}", *candidate.cues]
        if option.position is None:
            option.position = candidate.position


def _is_set_aside(page: ParsedPage, candidate: Candidate) -> bool:
    # A thread's posts are often marked up as comments.
    if candidate.position is None or page.page_type == "forum":
        return False
    return page.asides.surely_contain_block(candidate.position)


def cues(**facts: object) -> list[str]:
    """The names of the facts that hold."""
    return [name for name, holds in facts.items() if holds]
