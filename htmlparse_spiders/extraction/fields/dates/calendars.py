"""Days in other calendars, in the languages that we have no phrases for, and counted from now."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import Any

from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.phrases import fold, languages, read_table

_MONTHS = "january february march april may june july august september october november december"
_PERSIAN_MONTHS = (
    "فروردین|حمل اردیبهشت|ثور خرداد|جوزا تیر|سرطان مرداد|امرداد|اسد شهریور|سنبله مهر|میزان"
    " آبان|عقرب آذر|قوس دی|جدی بهمن|دلو اسفند|حوت"
)
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}
"""The year before each one's first."""
_ERA_DATE = re.compile(rf"({'|'.join(_ERAS)}) ?(\d{{1,3}}|元) ?年 ?(\d\d?) ?月 ?(?P<day>\d\d?) ?日")
_BUDDHIST_OFFSET = 543
_DATEPARSER_CODES = {"no": "nb", "iw": "he"}


def gregorian(page: ParsedPage, year: int, month: int, day: int) -> date:
    """The day, in whichever calendar its year belongs to. A ValueError if there is no such day."""
    if not (1300 < year < 1480 and {"fa", "ps"}.intersection(page.once(_other_languages))):
        return date(year - _BUDDHIST_OFFSET * (2443 < year < 2643), month, day)
    if not (1 <= month <= 12 and 1 <= day <= (31 if month <= 6 else 30)):
        raise ValueError("no such day")
    # Eight leap years in 33, which matches the official Persian calendar throughout these years.
    before_year = 365 * (year - 1) + (8 * year + 21) // 33
    before_month = 30 * (month - 1) + min(month - 1, 6)
    return date(622, 3, 21) + timedelta(days=before_year + before_month + day - 1)


def with_numeric_dates(page: ParsedPage, text: str) -> str:
    """`text` with "2025-3- 4" for each day that names an era, or a month in another language.

    Spaces pad the figures to the length of the words, so that offsets hold for `text` too.
    """
    days = [
        (match, _ERAS[match[1]] + int(match[2].replace("元", "1")), int(match[3]))
        for match in (_ERA_DATE.finditer(text) if "年" in text else ())
    ]
    for months, shapes in map(_months_and_shapes, page.once(_other_languages)):
        for match in next(
            filter(None, (list(each.finditer(_folded(text))) for each in shapes)), ()
        ):
            year = int(match["year"])
            days.append(
                (match, year + 2500 * (year < 100), months[match["month"].replace(".", "")])
            )
    for match, year, month in days:
        figures = f"{year}-{month}-".ljust(len(match[0]) - len(match["day"])) + match["day"]
        text = text[: match.start()] + figures + text[match.end() :]
    return text


def time_ago(
    page: ParsedPage, text: str, now: datetime
) -> Iterator[tuple[datetime, tuple[int, int]]]:
    """The moment that "3 hours ago" or the like means, and where `text` says so."""
    others = {code: _ago(code).search(fold(text)) for code in page.once(_other_languages)}
    if match := page.phrases.search("ago", text) or next(filter(None, others.values()), None):
        import dateparser  # slow to import, and few pages need it

        spoken = (*filter(others.get, others), *page.phrases.languages)
        codes = [_DATEPARSER_CODES.get(code, code) for code in spoken]
        base = now.astimezone(UTC).replace(tzinfo=None)
        settings = {"PARSERS": ["relative-time"], "RELATIVE_BASE": base, "TIMEZONE": "UTC"}
        with suppress(ValueError, OverflowError):  # A year before the calendar's first.
            if moment := dateparser.parse(match[0], languages=codes, settings=settings):
                yield moment.replace(tzinfo=UTC), match.span()


def _other_languages(page: ParsedPage) -> list[str]:
    declared = page.language.declared.partition("-")[0]
    if declared and declared == page.language.guessed:
        return []
    codes = filter(str.isalpha, dict.fromkeys((declared[:4], page.language.detected)))
    return [code for code in codes if not (code in languages() and "ago" in read_table(code))]


@cache
def _months_and_shapes(code: str) -> tuple[dict[str, int], list[re.Pattern[str]]]:
    names = [_dateparser_words(code).get(month, []) for month in _MONTHS.split()]
    persian = [each.split("|") for each in _PERSIAN_MONTHS.split() if code in ("fa", "ps")]
    months = {
        _folded(name).replace(".", ""): number % 12 + 1
        for number, each in enumerate(names + persian)
        for name in each
        if not name.isdecimal()
    }
    # dateparser lists its words without their dots.
    choices = (r"\.?".join(map(re.escape, name)) for name in sorted(months, key=len, reverse=True))
    month, day = f"(?P<month>{'|'.join(choices)})", r"(?<!\d)(?P<day>\d\d?)(?!\d)"
    year = r"(?<!\d)(?P<year>\d{4}" + (r"|[4-9]\d(?![:.]\d)" if code == "th" else "") + r")(?!\d)"
    orders = ((day, month, year), (year, month, day), (month, day, year))
    return months, [re.compile(r"\D{0,8}?".join(order)) for order in orders if months]


@cache
def _ago(code: str) -> re.Pattern[str]:
    phrases = _dateparser_words(code).get("relative-type-regex", {})
    past = [each for meaning in phrases if meaning.endswith(" ago") for each in phrases[meaning]]
    return re.compile("|".join(sorted(past, key=len, reverse=True)) or "(?!)")


@cache
def _dateparser_words(code: str) -> dict[str, Any]:
    from dateparser.languages.loader import default_loader  # slow to import

    try:
        return dict(default_loader.get_locale(_DATEPARSER_CODES.get(code, code)).info)
    except ValueError:  # A language that it does not know.
        return {}


def _folded(text: str) -> str:
    """Arabic keyboards give other forms of two Persian letters."""
    return fold(text).replace("ي", "ی").replace("ك", "ک")
