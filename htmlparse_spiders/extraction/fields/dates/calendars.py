"""Days in other calendars, and in the languages that we have no phrases for."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from typing import Any, NamedTuple

from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.phrases import fold, languages, read_table

_MONTHS = "january february march april may june july august september october november december"
_PERSIAN_MONTHS = (
    "فروردین|حمل اردیبهشت|ثور خرداد|جوزا تیر|سرطان مرداد|امرداد|اسد شهریور|سنبله مهر|میزان"
    " آبان|عقرب آذر|قوس دی|جدی بهمن|دلو اسفند|حوت"
)
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}
"""The year before each one's first."""
_ERA_DATE = re.compile(rf"({'|'.join(_ERAS)}) ?(\d{{1,3}}|元) ?年 ?(\d\d?) ?月 ?(\d\d?) ?日")
_BUDDHIST_OFFSET = 543
# Arabic keyboards give other forms of two Persian letters.
_PERSIAN_LETTERS = str.maketrans("يك", "یک")
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}


class Day(NamedTuple):
    year: int
    month: int
    day: int
    start: int
    end: int


class _Language(NamedTuple):
    months: dict[str, int]
    shapes: list[re.Pattern[str]]
    spans: list[tuple[re.Pattern[str], int]]
    """The ways to say "so many hours ago" and the like, each with its unit in seconds."""


def gregorian(page: ParsedPage, year: int, month: int, day: int) -> date:
    """The day, in whichever calendar its year belongs to. A ValueError if there is no such day."""
    if 2443 < year < 2643:
        return date(year - _BUDDHIST_OFFSET, month, day)
    if 1300 < year < 1480 and {"fa", "ps"}.intersection(page.once(_other_languages)):
        return _from_persian(year, month, day)
    return date(year, month, day)


def _from_persian(year: int, month: int, day: int) -> date:
    """Eight leap years in 33, which matches the official calendar throughout these years."""
    if not (1 <= month <= 12 and 1 <= day <= (31 if month <= 6 else 30)):
        raise ValueError("no such day")
    before_year = 365 * (year - 1) + (8 * year + 21) // 33
    before_month = 30 * (month - 1) + min(month - 1, 6)
    return date(622, 3, 21) + timedelta(days=before_year + before_month + day - 1)


def other_days(page: ParsedPage, text: str) -> Iterator[Day]:
    """The days in `text` that name an era, or a month in a language of the page's."""
    for match in _ERA_DATE.finditer(text) if "年" in text else ():
        year = _ERAS[match[1]] + (1 if match[2] == "元" else int(match[2]))
        yield Day(year, int(match[3]), int(match[4]), *match.span())
    for code in page.once(_other_languages):
        language, folded = _language(code), _folded(text)
        for match in (match for shape in language.shapes for match in shape.finditer(folded)):
            if month := language.months.get(_bare(match["month"])):
                year = int(match["year"])
                yield Day(year + 2500 * (year < 100), month, int(match["day"]), *match.span())


def time_ago(page: ParsedPage, text: str) -> tuple[timedelta, int, int] | None:
    """How long ago `text` says it was, in such a language, and where it says so."""
    for code in page.once(_other_languages):
        for pattern, seconds in _language(code).spans:
            if (match := pattern.search(_folded(text))) and match[1].isdecimal():
                return timedelta(seconds=seconds * int(match[1][:4])), *match.span()
    return None


def _other_languages(page: ParsedPage) -> list[str]:
    declared = page.language.declared.partition("-")[0]
    if declared and declared == page.language.guessed:
        return []
    codes = dict.fromkeys((declared, page.language.detected))
    return [
        code
        for code in codes
        if code.isalpha()
        and len(code) <= 3
        and not (code in languages() and "ago" in read_table(code))
    ]


@cache
def _language(code: str) -> _Language:
    words = _dateparser_words(code)
    names = {
        _folded(name): number
        for number, month in enumerate(_MONTHS.split(), 1)
        for name in words.get(month, ())
    }
    if code in ("fa", "ps"):
        months = enumerate(_PERSIAN_MONTHS.split(), 1)
        names |= {name: number for number, each in months for name in each.split("|")}
    names = {name: number for name, number in names.items() if not name.isdecimal()}
    # dateparser lists its words without their dots.
    choices = (r"\.?".join(map(re.escape, name)) for name in sorted(names, key=len, reverse=True))
    month, day = f"(?P<month>{'|'.join(choices)})", r"(?<!\d)(?P<day>\d\d?)(?!\d)"
    year = r"(?<!\d)(?P<year>\d{4}" + (r"|[4-9]\d(?![:.]\d)" if code == "th" else "") + r")(?!\d)"
    gap = r"\D{0,8}?"
    shapes = (
        f"{day}{gap}{month}{gap}{year}",
        f"{year}{gap}{month}{gap}{day}",
        f"{month}{gap}{day}{gap}{year}",
    )
    spans = [
        (re.compile(_folded(pattern)), _SECONDS[unit])
        for meaning, patterns in words.get("relative-type-regex", {}).items()
        if meaning.endswith(" ago") and (unit := meaning.split()[1]) in _SECONDS
        for pattern in patterns
    ]
    months_by_name = {_bare(name): number for name, number in names.items()}
    return _Language(months_by_name, list(map(re.compile, shapes if names else ())), spans)


def _dateparser_words(code: str) -> dict[str, Any]:
    # Slow to import, and few pages need it.
    from dateparser.languages.loader import default_loader

    try:
        return dict(default_loader.get_locale({"no": "nb", "iw": "he"}.get(code, code)).info)
    except ValueError:  # A language that it does not know.
        return {}


def _folded(text: str) -> str:
    return fold(text).translate(_PERSIAN_LETTERS)


def _bare(name: str) -> str:
    return name.replace(".", "")
