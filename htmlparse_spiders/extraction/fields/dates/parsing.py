"""Reading dates from text. No part of one ever comes from this machine's clock or zone."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple

from htmlparse_spiders.extraction.fields.dates.calendars import Day, gregorian, other_days, time_ago
from htmlparse_spiders.extraction.fields.dates.zones import zone_named
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.phrases import languages, phrases_for

_MONTH = r"[^\W\d_]{3,12}"
_DATE = re.compile(
    r"(?<!\d)(?<!\d[./-])(?:"
    r"(?P<y1>\d{4}) ?[-/.•年년] ?(?P<m1>\d\d?) ?[-/.•月월] ?(?P<d1>\d\d?)[日일]?"
    r"|(?P<a>\d\d?) ?(?P<mark>[./|-]) ?(?P<b>\d\d?) ?(?P=mark) ?(?P<y2>\d{4}|\d\d(?![:.]\d))"
    rf"|(?P<d3>\d\d?)(?:st|nd|rd|th|er|º|°)?\.?[ /-]?(?:de |of )?(?P<m3>{_MONTH})\.?,?[ /-]?"
    r"(?:del? )?(?P<y3>\d{4}|['’]\d\d|(?<=-)\d\d)"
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
_HAS_YEAR = re.compile(r"\d\d(?:\d\d|(?<=[./|'’-]\d\d))|年|[\u0e00-\u0e7f]\.? \d\d")
_DAY_IN_ZONE = re.compile(r"(\d{4}-\d\d-\d\d) ?(Z|[+-]\d\d:?\d\d)")
_IN_FIGURES = re.compile(r"\b(\d\d?)[/-](\d\d?)[/-]\d{4}\b")
_DAY_FIRST_DOMAINS = (".uk", ".au", ".nz", ".ie", ".in", ".za", ".eu", ".sg", ".ng", ".ke", ".pk")
_LONGEST = 200

DAY, TIME, INSTANT = range(3)


class Stamp(NamedTuple):
    moment: datetime
    """In UTC."""
    precision: int
    """`DAY`, `TIME` (with no zone) or `INSTANT`."""
    start: int = 0
    end: int = 0


def clean_date(page: ParsedPage, raw: str) -> str | None:
    stamp = read_date(page, raw)
    return stamp and stamp.moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def read_date(page: ParsedPage, raw: str) -> Stamp | None:
    """The date in a value that is meant to be one."""
    raw = " ".join(raw[: _LONGEST * 4].split())[:_LONGEST]
    stamp = _machine_date(raw) or next(dates_in(page, _CTIME.sub(r"\1 \3 \2", raw)), None)
    # Publishing systems write the start of their calendar where they have no date.
    if not stamp or not 1900 < stamp.moment.year < 2100 or abs(stamp.moment.timestamp()) < 86400:
        return None
    fetched_at = page.document.fetched_at
    return None if fetched_at and stamp.moment > fetched_at + timedelta(days=31) else stamp


def may_hold_date(page: ParsedPage, text: str) -> bool:
    return bool(_HAS_YEAR.search(text) or (page.document.fetched_at and len(text) < 80))


def dates_in(page: ParsedPage, text: str) -> Iterator[Stamp]:
    """The whole dates in a line of text, each with its time where one stands beside it."""
    if _HAS_YEAR.search(text):
        position, is_found = 0, False
        while match := _DATE.search(text, position):
            day = _day(page, match)
            stamp = day and _stamp(page, day, text)
            position = match.end() if stamp else match.start() + 1
            if stamp:
                is_found = True
                yield stamp
        if not is_found:
            yield from filter(None, (_stamp(page, day, text) for day in other_days(page, text)))
    if now := page.document.fetched_at:
        yield from _relative_date(page, text, now)


def _machine_date(raw: str) -> Stamp | None:
    try:
        if raw.isdecimal() and len(raw) in (10, 13) and raw[0] == "1":
            return Stamp(datetime.fromtimestamp(int(raw[:10]), UTC), INSTANT)
        if raw.isdecimal() and len(raw) in (12, 14):
            raw = f"{raw[:8]}T{raw[8:]}"
        if not _ISO.match(raw):
            return None
        if zoned := _DAY_IN_ZONE.fullmatch(raw):
            return Stamp(datetime.fromisoformat(f"{zoned[1]}T00:00{zoned[2]}").astimezone(UTC), DAY)
        moment = datetime.fromisoformat(raw)
        precision = INSTANT if moment.tzinfo else TIME if len(raw) > 10 else DAY
        return Stamp(moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC), precision)
    except (ValueError, OverflowError):
        return None


def _day(page: ParsedPage, match: re.Match[str]) -> Day | None:
    month: int | None
    if match["y1"]:
        month, day = int(match["m1"]), int(match["d1"])
    elif match["y2"]:
        day, month = int(match["a"]), int(match["b"])
        # "1.2.24" is as likely a version number.
        if match["mark"] == "." and len(match["y2"]) == 2 and len(match["b"]) == 1:
            return None
        if month > 12 or (day <= 12 and _is_month_first(page, match["mark"])):
            day, month = month, day
    else:
        name, day = match["m3"] or match["m4"], int(match["d3"] or match["d4"])
        month = page.phrases.month(name)
        # "Listopad" is November in Polish and October in Croatian.
        if not month and not any(other_days(page, match[0])):
            month = phrases_for(*languages()).month(name)
    year = int((match["y1"] or match["y2"] or match["y3"] or match["y4"]).lstrip("'’"))
    year += 0 if year > 99 else 2000 if year < 70 else 1900
    return Day(year, month, day, *match.span()) if month else None


def _stamp(page: ParsedPage, day: Day, text: str) -> Stamp | None:
    try:
        return _with_time(page, day, text)
    except (ValueError, OverflowError):
        return None


def _is_month_first(page: ParsedPage, mark: str) -> bool:
    language, _, region = page.language.declared.partition("-")
    if (page.language.guessed if language in ("", "en") else language) not in ("en", ""):
        return False
    if mark != "." and (order := page.once(_shown_order)):
        return order == "month first"
    if region:
        return region in ("us", "ph") and not page.site.host.endswith(_DAY_FIRST_DOMAINS)
    return mark != "." and not page.site.host.endswith(_DAY_FIRST_DOMAINS)


def _shown_order(page: ParsedPage) -> str:
    """The order of the page's own dates in figures, where a number over 12 gives it away."""
    text = " ".join(block.text for block in page.body.blocks[:500] if len(block.text) < 100)
    orders = {
        "day first" if int(first) > 12 else "month first"
        for first, second in _IN_FIGURES.findall(text)
        if (int(first) > 12) != (int(second) > 12)
    }
    return orders.pop() if len(orders) == 1 else ""


def _with_time(page: ParsedPage, day: Day, text: str) -> Stamp:
    midnight = datetime.combine(gregorian(page, *day[:3]), time(), UTC)
    start, end = day.start, day.end
    if clock := _TIME_AFTER.match(text, end):
        end = clock.end()
    elif ":" in text[:start] and (clock := _TIME_BEFORE.search(text, max(start - 32, 0), start)):
        start = clock.start()
    hour, minute = (int(clock["hour"]), int(clock["minute"] or 0)) if clock else (0, 0)
    # 24:00 is the end of the day.
    if not clock or (hour, minute) > (24, 0) or minute > 59:
        return Stamp(midnight, DAY, day.start, day.end)
    if half := clock["meridiem"] or clock["half"]:
        hour = hour % 12 + 12 * (hour > 12 or half in ("p", "P", "午後", "下午", "오후"))
    seconds = float(f"{clock['second'] or 0}.{clock['fraction'] or 0}")
    moment = midnight + timedelta(hours=hour, minutes=minute, seconds=seconds)
    if (zone := _zone(page, clock)) is None:
        return Stamp(moment, TIME, start, end)
    return Stamp(moment.replace(tzinfo=zone).astimezone(UTC), INSTANT, start, end)


def _zone(page: ParsedPage, clock: re.Match[str]) -> tzinfo | None:
    named = zone_named(page, clock["zone"]) if clock["zone"] else None
    if (written := clock["offset"]) and (named or not clock["zone"]):
        digits = written[1:].replace(":", "")
        hours, minutes = (digits, "0") if len(digits) < 3 else (digits[:-2], digits[-2:])
        offset = timedelta(hours=int(hours), minutes=int(minutes))
        return None if int(hours) > 14 else timezone(-offset if written[0] == "-" else offset)
    return named


def _relative_date(page: ParsedPage, text: str, now: datetime) -> Iterator[Stamp]:
    if ago := page.phrases.search("ago", text):
        # Slow to import, and few pages need it.
        import dateparser

        settings = {
            "PARSERS": ["relative-time"],
            "RELATIVE_BASE": now.astimezone(UTC).replace(tzinfo=None),
            "TIMEZONE": "UTC",
            "RETURN_AS_TIMEZONE_AWARE": True,
        }
        codes = ["nb" if code == "no" else code for code in page.phrases.languages]
        with suppress(ValueError, OverflowError):  # A year before the calendar's first.
            if moment := dateparser.parse(ago[0], languages=codes, settings=settings):
                yield Stamp(moment.astimezone(UTC), TIME, *ago.span())
    elif other := time_ago(page, text):
        yield Stamp(now.astimezone(UTC) - other[0], TIME, *other[1:])
