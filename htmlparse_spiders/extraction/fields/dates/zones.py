"""What a time zone's abbreviation means on this page."""

from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from htmlparse_spiders.extraction.parsed_page import ParsedPage

_NAMES_BY_HOURS = {
    -10: "HST",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "PDT MST",
    -6: "CST MDT",
    -5: "EST CDT",
    -4: "EDT",
    -3: "BRT ART",
    0: "Z UT UTC GMT WET",
    1: "BST WEST CET MEZ WAT",
    2: "CEST MESZ EET SAST",
    3: "EEST MSK EAT IDT TRT",
    5: "PKT",
    5.5: "IST",
    7: "WIB ICT",
    8: "SGT HKT AWST WITA MYT PHT",
    9: "JST KST WIT",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_HOURS = {name: hours for hours, names in _NAMES_BY_HOURS.items() for name in names.split()}
# These leave it to the date whether it is summer time.
_PLACES = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}
# Where an abbreviation means something else: by the page's language, region or top-level domain.
_LOCAL_HOURS = {
    "CST": dict.fromkeys(("zh", "cn", "tw", "hk", "mo"), 8),
    "IST": {"ga": 1, "ie": 1, "he": 2, "il": 2},
    "BST": {"bn": 6, "bd": 6},
    "PST": {"tl": 8, "fil": 8, "ph": 8, "ur": 5, "pk": 5},
}


def zone_named(page: ParsedPage, name: str) -> tzinfo | None:
    if name in _PLACES:
        return ZoneInfo(_PLACES[name])
    if name not in _HOURS:
        return None
    local, language = _LOCAL_HOURS.get(name, {}), page.language
    signs = (*language.declared.split("-"), language.guessed, page.site.host.rpartition(".")[2])
    hours = next((local[sign] for sign in signs if sign in local), _HOURS[name])
    return timezone(timedelta(hours=hours))
