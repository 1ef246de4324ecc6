"""Reading dates from text. No part of one ever comes from this machine's clock or zone."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, timezone
from typing import NamedTuple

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
_ISO = re.compile(r"\d{4}-\d\d-\d\d|\d{8}(?:T|$)")
_HAS_YEAR = re.compile(r"\d\d(?:\d\d|(?<=[./|'’-]\d\d))")
_ZONE_HOURS = {
    "Z": 0,
    "UT": 0,
    "UTC": 0,
    "GMT": 0,
    "WET": 0,
    "BST": 1,
    "WEST": 1,
    "CET": 1,
    "MEZ": 1,
    "CEST": 2,
    "MESZ": 2,
    "EET": 2,
    "SAST": 2,
    "EEST": 3,
    "MSK": 3,
    "IST": 5.5,
    "SGT": 8,
    "HKT": 8,
    "AWST": 8,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
    "BRT": -3,
    "EDT": -4,
    "EST": -5,
    "CDT": -5,
    "CST": -6,
    "MDT": -6,
    "MST": -7,
    "PDT": -7,
    "PST": -8,
    "ET": -5,
    "CT": -6,
    "MT": -7,
    "PT": -8,
}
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
    stamp = stamp or _foreign_date(page, raw)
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
        position = 0
        while match := _DATE.search(text, position):
            stamp = _stamp(page, match)
            position = match.end() if stamp else match.start() + 1
            if stamp:
                yield stamp
    if page.document.fetched_at and (ago := page.phrases.search("ago", text)):
        yield from _ask_dateparser(page, ago, page.phrases.languages, ["relative-time"])


def _machine_date(raw: str) -> Stamp | None:
    try:
        if raw.isdecimal() and len(raw) in (10, 13) and raw[0] == "1":
            return Stamp(datetime.fromtimestamp(int(raw[:10]), UTC), INSTANT)
        if raw.isdecimal() and len(raw) in (12, 14):
            raw = f"{raw[:8]}T{raw[8:]}"
        if not _ISO.match(raw):
            return None
        moment = datetime.fromisoformat(raw)
        precision = INSTANT if moment.tzinfo else TIME if len(raw) > 10 else DAY
        return Stamp(moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC), precision)
    except (ValueError, OverflowError):
        return None


def _stamp(page: ParsedPage, match: re.Match[str]) -> Stamp | None:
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
        month = page.phrases.month(name) or phrases_for(*languages()).month(name)
    year = int((match["y1"] or match["y2"] or match["y3"] or match["y4"]).lstrip("'’"))
    year += 0 if year > 99 else 2000 if year < 70 else 1900
    try:
        midnight = datetime(year, month or 0, day, tzinfo=UTC)
        return _with_time(midnight, match)
    except (ValueError, OverflowError):
        return None


def _is_month_first(page: ParsedPage, mark: str) -> bool:
    language, _, region = page.language.declared.partition("-")
    if (page.language.guessed if language in ("", "en") else language) not in ("en", ""):
        return False
    if region:
        return region in ("us", "ph") and not page.site.host.endswith(_DAY_FIRST_DOMAINS)
    return mark != "." and not page.site.host.endswith(_DAY_FIRST_DOMAINS)


def _with_time(midnight: datetime, date: re.Match[str]) -> Stamp:
    text, start, end = date.string, date.start(), date.end()
    if clock := _TIME_AFTER.match(text, end):
        end = clock.end()
    elif ":" in text[:start] and (clock := _TIME_BEFORE.search(text, max(start - 32, 0), start)):
        start = clock.start()
    if not clock or int(clock["hour"]) > 23 or int(clock["minute"] or 0) > 59:
        return Stamp(midnight, DAY, *date.span())
    hour = int(clock["hour"])
    if half := clock["meridiem"] or clock["half"]:
        hour = hour % 12 + 12 * (hour > 12 or half in ("p", "P", "午後", "下午", "오후"))
    moment = midnight + timedelta(
        hours=hour,
        minutes=int(clock["minute"] or 0),
        seconds=float(f"{clock['second'] or 0}.{clock['fraction'] or 0}"),
    )
    offset = _offset(clock, moment)
    if offset is None:
        return Stamp(moment, TIME, start, end)
    return Stamp(moment.replace(tzinfo=timezone(offset)).astimezone(UTC), INSTANT, start, end)


def _offset(clock: re.Match[str], local: datetime) -> timedelta | None:
    zone = clock["zone"]
    if (written := clock["offset"]) and (zone is None or zone in _ZONE_HOURS):
        digits = written[1:].replace(":", "")
        hours, minutes = (digits, "0") if len(digits) < 3 else (digits[:-2], digits[-2:])
        offset = timedelta(hours=int(hours), minutes=int(minutes))
        return None if int(hours) > 14 else -offset if written[0] == "-" else offset
    if zone not in _ZONE_HOURS:
        return None
    is_summer = zone in ("ET", "CT", "MT", "PT") and _is_us_summer(local)
    return timedelta(hours=_ZONE_HOURS[zone] + is_summer)


def _is_us_summer(local: datetime) -> bool:
    """From March's second Sunday to November's first."""
    last_sunday = local - timedelta(days=local.isoweekday() % 7)
    return (3, 8) <= (last_sunday.month, last_sunday.day) < (11, 1)


def _foreign_date(page: ParsedPage, raw: str) -> Stamp | None:
    """A date with a month's name, in a language that we have no phrases for."""
    language = page.language.declared.partition("-")[0]
    if not language or language in languages() or not re.search(r"\d{4}", raw):
        return None
    whole = re.match(r".+", raw)
    assert whole
    return next(_ask_dateparser(page, whole, (language,), ["absolute-time"]), None)


def _ask_dateparser(
    page: ParsedPage, text: re.Match[str], codes: tuple[str, ...], parsers: list[str]
) -> Iterator[Stamp]:
    # Slow to import, and few pages need it.
    import dateparser

    now = page.document.fetched_at or datetime(2000, 1, 1, tzinfo=UTC)
    settings = {
        "PARSERS": parsers,
        "STRICT_PARSING": True,
        "RELATIVE_BASE": now.astimezone(UTC).replace(tzinfo=None),
        "TIMEZONE": "UTC",
        "RETURN_AS_TIMEZONE_AWARE": True,
    }
    try:
        moment = dateparser.parse(
            text[0], languages=["nb" if code == "no" else code for code in codes], settings=settings
        )
    except (ValueError, OverflowError):  # A language or a year that it does not know.
        return
    if moment:
        yield Stamp(moment.astimezone(UTC), TIME, *text.span())
