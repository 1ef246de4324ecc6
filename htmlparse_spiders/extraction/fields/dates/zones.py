"""What a time zone's abbreviation means on this page."""

from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo

from htmlparse_spiders.extraction.parsed_page import ParsedPage

# The places whose abbreviations, summer and winter, a page anywhere may use.
_PLACES = """UTC Europe/London Europe/Lisbon Europe/Paris Europe/Athens Europe/Moscow Asia/Jerusalem
    Asia/Kolkata Asia/Karachi Asia/Jakarta Asia/Makassar Asia/Jayapura Asia/Hong_Kong Asia/Seoul
    Asia/Tokyo Africa/Lagos Africa/Nairobi Africa/Johannesburg Australia/Perth Australia/Adelaide
    Australia/Sydney Pacific/Auckland Pacific/Honolulu America/Anchorage"""
# These leave it to the date whether it is summer time.
_AMERICAN = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}
# In hours. The time zone database has none of these.
_OTHERS = {"Z": 0, "UT": 0, "MEZ": 1, "MESZ": 2, "BRT": -3, "ART": -3, "TRT": 3, "ICT": 7}
_OTHERS |= dict.fromkeys(("SGT", "MYT", "PHT"), 8)
# Where an abbreviation means something else: by the page's language, region or top-level domain.
_LOCAL_HOURS = {
    "CST": dict.fromkeys(("zh", "cn", "tw", "hk", "mo"), 8),
    "IST": {"ga": 1, "ie": 1, "he": 2, "il": 2},
    "BST": {"bn": 6, "bd": 6},
    "PST": {"tl": 8, "fil": 8, "ph": 8, "ur": 5, "pk": 5},
}


def zone_of(page: ParsedPage, name: str, offset: str) -> tzinfo | None:
    """The zone that follows a time, as in "CET", "+01:00" or "GMT+1"; None if it is none."""
    if name in _AMERICAN:
        return ZoneInfo(f"America/{_AMERICAN[name]}")
    if offset and (not name or name in _offsets()):
        hours, minutes = divmod(int(offset[1:].replace(":", "")) * (1 if offset[3:] else 100), 100)
        shift = timedelta(hours=hours, minutes=minutes) * (-1 if offset[0] == "-" else 1)
        return timezone(shift) if hours <= 14 else None
    if not name or name not in _offsets():
        return None
    local, language = _LOCAL_HOURS.get(name, {}), page.language
    signs = (*language.declared.split("-"), language.guessed, page.site.host.rpartition(".")[2])
    return timezone(
        next((timedelta(hours=local[s]) for s in signs if s in local), _offsets()[name])
    )


@cache
def _offsets() -> dict[str | None, timedelta]:
    places = [*_PLACES.split(), *(f"America/{city}" for city in _AMERICAN.values())]
    days = (datetime(2024, month, 15, tzinfo=ZoneInfo(p)) for p in places for month in (1, 7))
    known = {day.tzname(): day.utcoffset() or timedelta() for day in days}
    return known | {name: timedelta(hours=hours) for name, hours in _OTHERS.items()}
