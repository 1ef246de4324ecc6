"""From labelled pages to contests: each field's options, and which of them are right."""

import random
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from itertools import compress, islice
from typing import Any, NamedTuple

from benchmarks.corpora import Page, scorer
from htmlparse_spiders.extraction.body import find_body
from htmlparse_spiders.extraction.fields.authors.author import AUTHOR
from htmlparse_spiders.extraction.fields.dates.published import PUBLISHED_AT
from htmlparse_spiders.extraction.fields.title import TITLE
from htmlparse_spiders.extraction.layout.headline import likeness
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.strings import words
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.ranking.ranked_field import Option, RankedField
from htmlparse_spiders.extraction.ranking.ranker import Features
from training.fields.variants import MISATTRIBUTED, variants

_VARIANT_WEIGHT, _WITHHELD_WEIGHT = 0.4, 0.1
# What "none" weighs on an article or a thread, which often has the value that its label lacks.
_DOUBT = {"author": 0.5, "published_at": 0.3}
_PIECES = ("article", "forum")
_DECLARED = {"json_ld", "citation_tag", "microdata"}


class Contest(NamedTuple):
    field: str
    fold: int
    features: list[Features]
    """Of each option, and last of "none"."""
    right: list[bool]
    """Which of those may win."""
    weight: float


Rounds = list[tuple[list[Option], list[Features]]]
Judge = Callable[[ParsedPage, Page, list[Option]], list[bool] | None]
"""Which options, and last whether "none", may win; None where the label teaches nothing."""


def contests_of(pages: Iterable[Page], seed: int) -> list[Contest]:
    return [contest for page in pages for contest in _contests(page, seed)]


def _contests(labels: Page, seed: int) -> Iterator[Contest]:
    if not any(labels.get(key) for key in ("title", "authors", "published")):
        return
    original = Document(parse_page(labels["html"]), url=labels["url"])
    body = find_body(original)
    fold = scorer().fold(labels)
    chance = random.Random(f"{seed} {labels['id']}")
    for variant, document in variants(original, labels.get("authors") or [], chance):
        page = ParsedPage(document, body)
        for field in [AUTHOR] if variant == MISATTRIBUTED else JUDGES:
            rounds = _rounds(field, page)
            right = JUDGES[field](page, labels, rounds[-1][0])
            if right is None or (variant == MISATTRIBUTED and right[-1]):
                continue
            weight = 1 if variant == "whole" else _VARIANT_WEIGHT
            weight *= _DOUBT[field.name] if right[-1] and page.page_type in _PIECES else 1
            yield from (Contest(field.name, fold, *each) for each in _marked(rounds, right, weight))
            if variant == "bare" and field is not TITLE and not right[-1]:
                rounds = _rounds(_blind_to(field, list(compress(rounds[-1][0], right))), page)
                marked = _marked(rounds, _nothing(rounds[-1][0]), _WITHHELD_WEIGHT)
                yield from (Contest(field.name, fold, *each) for each in marked)


def _rounds(field: RankedField, page: ParsedPage) -> Rounds:
    """The options and their features after each round but the first, which has no ranker."""
    rounds = islice(enumerate(field.options_by_round(page)), 1, None)
    return [(list(options), field.features(page, options, number)) for number, options in rounds]


def _marked(
    rounds: Rounds, right: list[bool], weight: float
) -> Iterator[tuple[list[Features], list[bool], float]]:
    for options, features in rounds:
        # Before the last round, "none" also stands for an option that is still to come.
        if so_far := right[: len(options)]:
            yield features, [*so_far, right[-1] or not any(so_far)], weight / len(rounds)


def _blind_to(field: RankedField, right: list[Option]) -> RankedField:
    """The field on a page that lacks the right value: what is left teaches when to give none."""

    def read(page: ParsedPage, raw: str) -> Any:
        value = field.read(page, raw)
        for option in right if value else ():
            if field.is_same(value, option.value) or (
                field is AUTHOR and value.words & option.value.words
            ):
                return None
        return value

    blind = copy(field)
    object.__setattr__(blind, "read", read)
    return blind


def _title(page: ParsedPage, labels: Page, options: list[Option]) -> list[bool] | None:
    wanted = words(labels.get("title") or "")
    scores = [
        (words(option.value.text) == wanted) + likeness(option.value.words, set(wanted))
        for option in options
    ]
    best = max(scores, default=0)
    right = [score == best for score in scores]
    return [*right, False] if best >= 0.7 else None


def _author(page: ParsedPage, labels: Page, options: list[Option]) -> list[bool] | None:
    if not labels.get("authors"):
        return _nothing(options) if _labels_every_value(labels) else None
    raw = "\n".join(labels["authors"])
    cleaned = AUTHOR.read(page, raw)
    wanted = [set(words(raw)), cleaned.words if cleaned else set()]
    scores = [max(likeness(option.value.words, bag) for bag in wanted) for option in options]
    best = max(scores, default=0)
    return [*(score == best for score in scores), False] if best >= 0.5 else _nothing(options)


def _published(page: ParsedPage, labels: Page, options: list[Option]) -> list[bool] | None:
    if not scorer().instant(labels.get("published")):
        has_none = _labels_every_value(labels) and not labels["published"]
        return _nothing(options, "meta_tag") if has_none else None
    dates = (option.value.text for option in options)
    right = [scorer().same_day(date, labels["published"]) for date in dates]
    if not any(right):
        return _nothing(options, "meta_tag")
    # Many labels are the day of the last update, which is no lesson about publication.
    rivals = [option for option, is_right in zip(options, right, strict=True) if not is_right]
    labelled = options[right.index(True)].value.moment
    if any(each.finders & _DECLARED and each.value.moment < labelled for each in rivals):
        return None
    return [*right, False]


def _nothing(options: list[Option], *also: str) -> list[bool]:
    """A label may omit what the page plainly declares, so that is no mistake either."""
    return [*(bool(option.finders & {*_DECLARED, *also}) for option in options), True]


def _labels_every_value(labels: Page) -> bool:
    """Only in the corpus that has page types does no label mean that the page has no value."""
    return "type" in labels and "published" in labels


JUDGES: dict[RankedField, Judge] = {TITLE: _title, AUTHOR: _author, PUBLISHED_AT: _published}
