"""Ending the runs of links that have no end.

Each rule looks only at a page and the pages that led to it. So the order in which pages answer
changes nothing, and workers that share a crawl need share no counts.
"""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from htmlparse_spiders.extraction.links.context import NO_EVIDENCE, Link, TrapEvidence
from htmlparse_spiders.extraction.links.fingerprint import pictures
from htmlparse_spiders.extraction.page.document import Document

MAX_URL_LENGTH = 2000
MAX_SEGMENTS = 32
MAX_STEPS = 5000
MAX_STALE = {"calendar": 12, "series": 500}
MAX_DOUBT = 500
MAX_REPEATS = {"filters": 1, "growing_path": 2}

_CONTENTS_KEPT = 16  # month names come round in 12
_OFFERS_KEPT = 100
_DAYS_AT_REST = 4
_YEARS_AHEAD = 2
_EARLIEST_YEAR = 1990
_OUT_OF_TIME = 4  # as doubt, so about ten years of months

_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\d{1,9}")
_CLOCK = re.compile(r"\d:\d\d:\d\d|[.,]\d+ ?(?:ms|s|secs?|seconds)\b")
_WORD = re.compile(r"[a-zA-Z0-9]+")
_DATE = re.compile(
    r"(?<![a-z0-9])([12]\d{3})[-/_.](?:0?[1-9]|1[0-2]|w\d\d?)(?:[-/_.]\d\d?)?(?:\.\w+|/)?(?:$|[?&])"
    r"|[?&][^=&?]{0,30}(?:year|date|month|day|week)=(\d{4})(?:\d\d){0,2}(?!\d)"
    r"|[?&](?:y|yr|yyyy)=(\d{4})(?!\d)",
    re.IGNORECASE,
)
_CALENDAR = re.compile(
    r"[ck]alend|\bcal\b|\bagenda\b|[?&](?:year|date|month|day|week)=", re.IGNORECASE
)
_PAGING = re.compile(r"p|pg|paged?|page_?(?:no|num|number)|start|offset|from|skip", re.IGNORECASE)
_VALUES = re.compile(r"[,|]|%2C|%7C")


class _Url(NamedTuple):
    path: str
    segments: tuple[str, ...]
    parameters: tuple[tuple[str, str], ...]
    """Each value of a list, as in `colour=red,blue`, is one."""
    shape: str | None
    """The URL with its numbers blanked, if it has any."""
    is_calendar: bool
    year: int | None


def with_trap_limits(
    document: Document, own: str, evidence: TrapEvidence, links: list[Link]
) -> list[Link]:
    """Each link, with its evidence and any limit that stops it. `own` is the page's address."""
    here, urls = _read(own), [_read(link.address) for link in links]
    added = [_added(here, url) for url in urls]
    offers = {part for parts in added if parts for part in parts[1]}
    kept_offers = tuple(sorted(offers)[:_OFFERS_KEPT])
    repeated = offers.intersection(evidence.offers)
    series = [_series(here, url) for url in urls]
    stepped = NO_EVIDENCE
    if any(series):
        others = (
            link.address for link, url in zip(links, urls, strict=True) if _is_news(here, url)
        )
        figures = _figures(document, own) if here.is_calendar else 0
        stepped = _step(evidence, _checksum(document, sorted(others)), figures)
    result = []
    for link, url, addition, kind in zip(links, urls, added, series, strict=True):
        new, limit = stepped if kind else NO_EVIDENCE, None
        if kind:
            if _leads_out_of_time(here, url, document):
                new = new._replace(doubt=evidence.doubt + _OUT_OF_TIME)
            is_endless = new.doubt > MAX_DOUBT or new.steps > MAX_STEPS
            limit = kind if is_endless or new.stale > MAX_STALE[kind] else None
        if addition:
            name, parts = addition
            # In a real tree, too, a folder may have a name or two in common with its parent.
            is_echo = name == "filters" or 2 * len(repeated) > len(kept_offers)
            is_repeat = is_echo and not repeated.isdisjoint(parts)
            new = new._replace(repeats=evidence.repeats + is_repeat, offers=kept_offers)
            limit = name if is_repeat and new.repeats > MAX_REPEATS[name] else limit
        elif (evidence.repeats or kept_offers) and _is_sibling(here, url):
            new = new._replace(repeats=evidence.repeats, offers=kept_offers)
        if len(url.segments) > MAX_SEGMENTS or len(link.url) > MAX_URL_LENGTH:
            limit = "growing_path"
        result.append(link if new is NO_EVIDENCE and not limit else Link(*link[:2], new, limit))
    return result


@lru_cache(maxsize=8192)
def _read(address: str) -> _Url:
    rest = address[address.index("/") :]
    path, _, query = rest.partition("?")
    segments = path.replace("//", "/ /").split("/")[1:]
    if not segments[-1] or segments[-1].startswith("index."):
        segments.pop()
    pairs = (pair.partition("=") for pair in query.split("&") if pair)
    parameters = tuple((name, each) for name, _, value in pairs for each in _VALUES.split(value))
    if not _DIGIT.search(rest):
        return _Url(path, tuple(segments), parameters, None, False, None)
    shape = _WORD.sub(lambda word: word[0] if word[0].isalpha() else "0", rest)
    date = _DATE.search(rest)
    year = int(date[date.lastindex or 1]) if date else None
    is_calendar = bool(date or _CALENDAR.search(rest))
    return _Url(path, tuple(segments), parameters, shape, is_calendar, year)


def _added(here: _Url, url: _Url) -> tuple[str, list[int]] | None:
    """Where a link is this page's URL and more: the limit that applies, and the new parts."""
    if url.path == here.path:
        if len(url.parameters) <= len(here.parameters):
            return None
        new = Counter(url.parameters) - Counter(here.parameters)
        kind, parts = "filters", [name for name, _ in new if not _PAGING.fullmatch(name)]
    else:
        if len(url.segments) <= len(here.segments):
            return None
        if url.segments[: len(here.segments)] == here.segments:
            parts = list(url.segments[len(here.segments) :])
        elif set(here.segments).issubset(url.segments):
            parts = list(Counter(url.segments) - Counter(here.segments))
        else:
            return None
        kind, parts = "growing_path", [part for part in parts if not part.isdigit()]
    return kind, [crc32(part.encode()) for part in parts]


def _is_sibling(here: _Url, url: _Url) -> bool:
    """Whether a link only swaps or drops a filter, which must not clear the count of them."""
    if url.path == here.path:
        return True
    is_as_long = len(url.segments) == len(here.segments)
    return is_as_long and len(set(url.segments).difference(here.segments)) == 1


def _series(here: _Url, url: _Url) -> str | None:
    if here.is_calendar and url.is_calendar:
        return "calendar"
    return "series" if url.shape and url.shape == here.shape else None


def _is_news(here: _Url, url: _Url) -> bool:
    """Whether a link tells what a page is about. One that carries its number along does not."""
    return not (url.is_calendar or url.shape == here.shape or url.path == here.path)


def _checksum(document: Document, targets: list[str]) -> int:
    text = document.shown_text.encode(errors="replace").translate(None, b"0123456789 \t\n|-")
    return crc32("\0".join((*pictures(document), *targets)).encode(errors="replace"), crc32(text))


def _figures(document: Document, own: str) -> int:
    """A checksum of the numbers that are not the page's date, a link's, or a month's grid."""
    numbers = Counter(map(int, _NUMBER.findall(_CLOCK.sub("", document.shown_text))))
    in_links = " ".join(link.text for link in document.tree.select("a"))
    left = numbers - Counter(map(int, _NUMBER.findall(in_links)))
    dates = set(map(int, _NUMBER.findall(own[own.index("/") :])))
    dates.update(n + step for n in numbers for step in range(3) if {n + 1, n + 2} <= numbers.keys())
    return crc32(str([number for number in left if number not in dates]).encode())


def _step(evidence: TrapEvidence, checksum: int, figures: int) -> TrapEvidence:
    stale, contents, doubt = evidence.stale + 1, evidence.contents, evidence.doubt
    if checksum not in contents:
        contents = (*contents[1 - _CONTENTS_KEPT :], checksum)
        stale, doubt = max(0, evidence.stale - 1), max(0, doubt - 1)
    elif figures != evidence.figures:  # a price may stand for a few days, and then move
        stale, doubt = max(0, evidence.stale - _DAYS_AT_REST), doubt + 1
    return TrapEvidence(evidence.steps + 1, stale, contents, doubt=doubt, figures=figures)


def _leads_out_of_time(here: _Url, url: _Url, document: Document) -> bool:
    """Whether a link goes on into years for which a calendar's pages are mostly made up."""
    if url.year is None or here.year is None or document.fetched_at is None:
        return False
    if url.year > document.fetched_at.year + _YEARS_AHEAD:
        return True
    return url.year < _EARLIEST_YEAR and _month(url) < _month(here)


def _month(url: _Url) -> list[int]:
    numbers = list(map(int, _NUMBER.findall(f"{url.path}{url.parameters}")))
    return numbers[numbers.index(url.year) :][:2] if url.year in numbers else [url.year or 0]
