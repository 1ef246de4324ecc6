"""Reading dates from text. No part of one ever comes from this machine's clock or zone."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import NamedTuple

from htmlparse_spiders.extraction.fields.dates.calendars import (
    gregorian,
    time_ago,
    with_numeric_dates,
)
from htmlparse_spiders.extraction.fields.dates.zones import zone_of
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.phrases import languages, phrases_for

_MONTH = r"[^\W\d_]{3,12}"
_DATE = re.compile(
    r"(?<!\d)(?<!\d[./-])(?:"
    r"(?P<y1>\d{4}) ?[-/.•年년] ?(?P<m1>\d\d?) ?[-/.•月월] {0,40}(?P<d1>\d\d?)[日일]?"
    r"|(?P<a>\d\d?) ?(?P<mark>[./|-]) ?(?P<b>\d\d?) ?(?P=mark) ?(?P<y2>\d{4}|\d\d(?![:.]\d))"
    rf"|(?P<d3>\d\d?)(?:st|nd|rd|th|er|º|°)?\.?[ /-]?(?:de |of )?(?P<m3>{_MONTH})\.?,?[ /-]?"
    r"(?:del? )?(?P<y3>\d{4}|['’]\d\d|(?<=-)\d\d|\d\d(?= \d\d:\d\d))"
    rf"|(?<![^\W\d_])(?P<m4>{_MONTH})\.?[ /-]?(?P<d4>\d\d?)(?:st|nd|rd|th)?(?: ?[,./-] ?| )"
    r"(?P<y4>\d{4}|['’]\d\d)"
    r")(?!\d(?!\d?:))",
    re.I,
)
_CLOCK = (
    r"(?P<half>午[前後]|[上下]午|오[전후])? ?(?<!\d)(?P<hour>\d\d?)"
    r"(?:(?:[:時时]| ?h ?|\.(?=\d\d ?(?:uhr|[ap]\.?m)))(?P<minute>\d\d)分?|(?= ?[ap]\.?m\b))"
    r"(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)?"
    r"(?: ?(?P<meridiem>[ap])\.?m\b\.?| ?uhr)?"
    r" ?\(?(?P<zone>[a-z]{1,4}(?![a-z]))? ?(?P<offset>[+-]\d\d?(?::?\d\d)?(?![\d:./]))?"
)
_TIME_AFTER = re.compile(rf"\D{{0,10}}?{_CLOCK}", re.I)
_TIME_BEFORE = re.compile(rf"{_CLOCK}\D{{0,14}}$", re.I)
_CTIME = re.compile(r"(\w{3} \d\d?) (\d\d:\d\d:\d\d(?: [A-Z]{3,4})?) (\d{4})")
_ISO = re.compile(r"(?!2[45])\d{4}(?:-\d\d-\d\d|\d{4}(?:T|$))")
_HAS_YEAR = re.compile(r"\d\d(?:\d\d|(?<=[./|'’-]\d\d)| \d\d:)|年|[\u0e00-\u0e7f]\.? \d\d")
_DAY_IN_ZONE = re.compile(r"(\d{4}-\d\d-\d\d) ?(Z|[+-]\d\d:?\d\d)")
_IN_FIGURES = re.compile(r"\b(\d\d?)[/-](\d\d?)[/-]\d{4}\b")
_DAY_FIRST_DOMAINS = (".uk", ".au", ".nz", ".ie", ".in", ".za", ".eu", ".sg", ".ng", ".ke", ".pk")
_LONGEST = 200

DAY, TIME, INSTANT = range(3)


class ParsedDate(NamedTuple):
    moment: datetime
    """In UTC."""
    precision: int
    """`DAY`, `TIME` (with no zone) or `INSTANT`."""
    start: int = 0
    end: int = 0
    offset: timedelta | None = None
    """From UTC, if the page gave a zone."""

    @property
    def as_given(self) -> str:
        """In ISO 8601, with a time and an offset only if the page gave them."""
        local = self.moment.astimezone(timezone(self.offset or timedelta()))
        return local.isoformat()[
            : 10 if self.precision == DAY else 19 if self.offset is None else None
        ]

    @property
    def text(self) -> str:
        return self.moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def clean_date(page: ParsedPage, raw: str) -> str | None:
    stamp = read_date(page, raw)
    return stamp and stamp.text


def read_date(page: ParsedPage, raw: str) -> ParsedDate | None:
    """The date in a value that is meant to be one."""
    raw = " ".join(raw[: _LONGEST * 4].split())[:_LONGEST]
    stamp = _machine_date(raw) or next(dates_in(page, _CTIME.sub(r"\1 \3 \2", raw)), None)
    # Publishing systems write the start of their calendar where they have no date.
    if not stamp or not 1900 < stamp.moment.year < 2100 or abs(stamp.moment.timestamp()) < 86400:
        return None
    fetched_at = page.document.fetched_at
    return None if fetched_at and stamp.moment > fetched_at + timedelta(days=31) else stamp


def dates_in(page: ParsedPage, text: str) -> Iterator[ParsedDate]:
    """The whole dates in a line of text, each with its time where one stands beside it."""
    if _HAS_YEAR.search(text):
        figures, position = with_numeric_dates(page, text), 0
        while match := _DATE.search(figures, position):
            position = match.start() + 1
            with suppress(ValueError, OverflowError):  # There is no such day.
                stamp = _with_time(page, _day(page, match), match)
                position = match.end()
                yield stamp
    if (now := page.document.fetched_at) and len(text) < 80:
        yield from (
            ParsedDate(at, TIME, *span, timedelta()) for at, span in time_ago(page, text, now)
        )


def is_a_period(text: str, dates: list[ParsedDate]) -> bool:
    """Whether the line's dates span a life or an event, as "3 May 1921 – 4 June 2001" do."""
    return len(dates) == 2 and text[dates[0].end : dates[1].start].strip() in ("-", "–", "—")


def _machine_date(raw: str) -> ParsedDate | None:
    if raw.isdecimal() and len(raw) in (10, 13) and raw[0] == "1":
        return ParsedDate(datetime.fromtimestamp(int(raw[:10]), UTC), INSTANT, offset=timedelta())
    with suppress(ValueError, OverflowError):
        if _ISO.match(raw):
            zoned = _DAY_IN_ZONE.fullmatch(raw)
            moment = datetime.fromisoformat(f"{zoned[1]}T00:00{zoned[2]}" if zoned else raw)
            precision = DAY if zoned or len(raw) <= 10 else INSTANT if moment.tzinfo else TIME
            in_utc = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
            return ParsedDate(in_utc, precision, offset=moment.utcoffset())
    return None


def _day(page: ParsedPage, match: re.Match[str]) -> date:
    year = int((match["y1"] or match["y2"] or match["y3"] or match["y4"]).lstrip("'’"))
    year += 0 if year > 99 else 2000 if year < 70 else 1900
    if match["y1"]:
        return gregorian(page, year, int(match["m1"]), int(match["d1"]))
    if name := match["m3"] or match["m4"]:
        month = page.phrases.month(name) or phrases_for(*languages()).month(name) or 0
        return gregorian(page, year, month, int(match["d3"] or match["d4"]))
    day, month = int(match["a"]), int(match["b"])
    if match["mark"] == "." and len(match["y2"]) == 2 and len(match["b"]) == 1:
        raise ValueError('"1.2.24" is as likely a version number')
    if month > 12 or (day <= 12 and _is_month_first(page, match["mark"])):
        day, month = month, day
    return gregorian(page, year, month, day)


def _is_month_first(page: ParsedPage, mark: str) -> bool:
    language, _, region = page.language.declared.partition("-")
    if (page.language.guessed if language in ("", "en") else language) not in ("en", ""):
        return False
    if mark != "." and len(orders := page.once(_shown_orders)) == 1:
        return "month first" in orders
    is_usual = region in ("us", "ph") if region else mark != "."
    return is_usual and not page.site.host.endswith(_DAY_FIRST_DOMAINS)


def _shown_orders(page: ParsedPage) -> set[str]:
    """The order of the page's own dates in figures, where a number over 12 gives it away."""
    text = " ".join(block.text for block in page.body.blocks[:500] if len(block.text) < 100)
    return {
        "day first" if int(first) > 12 else "month first"
        for first, second in _IN_FIGURES.findall(text)
        if (int(first) > 12) != (int(second) > 12)
    }


def _with_time(page: ParsedPage, day: date, match: re.Match[str]) -> ParsedDate:
    midnight, text = datetime.combine(day, time(), UTC), match.string
    start, end = match.span()
    if clock := _TIME_AFTER.match(text, end):
        end = clock.end()
    elif ":" in text[:start] and (clock := _TIME_BEFORE.search(text, max(start - 32, 0), start)):
        start = clock.start()
    hour, minute = (int(clock["hour"]), int(clock["minute"] or 0)) if clock else (0, 0)
    # 24:00 is the end of the day.
    if not clock or (hour, minute) > (24, 0) or minute > 59:
        return ParsedDate(midnight, DAY, *match.span())
    if half := clock["meridiem"] or clock["half"]:
        hour = hour % 12 + 12 * (hour > 12 or half in ("p", "P", "午後", "下午", "오후"))
    seconds = float(f"{clock['second'] or 0}.{clock['fraction'] or 0}")
    moment = midnight + timedelta(hours=hour, minutes=minute, seconds=seconds)
    zone = zone_of(page, clock["zone"] or "", clock["offset"] or "")
    local = moment.replace(tzinfo=zone or UTC)
    offset = local.utcoffset() if zone else None
    return ParsedDate(local.astimezone(UTC), INSTANT if zone else TIME, start, end, offset)
