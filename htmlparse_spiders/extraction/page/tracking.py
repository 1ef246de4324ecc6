"""The parts of a URL that say who is asking or when, and not what for."""

import re

_TRACKING = re.compile(
    r"(?:utm|mtm|pk|hsa|itm|ga|ns|at|wt|mc|oly|vero)[_.]\w+|_(?:ga|gl|hsenc|hsmi)|__hs\w+"
    r"|(?:fb|g|d|tw|tt|y)clid|msclkid|[gw]braid|gad_source|srsltid|igshid|mkt_tok"
    r"|(?:cmp|int|ic|nc|oc|sm|x)id|intcmp|xtor|trk|tracking(?:_?id)?|ref_(?:src|url)|spm"
    r"|(?:php|j|asp)?sess(?:ion)?[_-]?id\w*|cfid|cftoken|oscsid|zenid",
    re.IGNORECASE,
)
# A forum's `sid` is a session if it is long, and a section if it is short.
_SESSION = re.compile(r"(?:sid|s|session)=[\w-]{24,}", re.IGNORECASE)
_FROM_A_FEED = re.compile(
    r"(?:ref|src|source|from|via|origin|cmp)=(?:rss|feed|atom)(?:[_-]\w{0,30})?", re.IGNORECASE
)
# A conference numbers its sessions.
_NUMBERED = re.compile(r"session[_-]id=\d{1,5}", re.IGNORECASE)
_SESSION_IN_PATH = re.compile(r";(?:j|php)?sess(?:ion)?id=[^/?#]*", re.IGNORECASE)
_PASSING = re.compile(
    r"(?:[\w-]*(?:token|nonce|signature)|x-(?:amz|goog)-[\w-]+|sig|hmac|expires?|exp|policy"
    r"|auth_key|csrf|ref|referr?er|session|cb|cachebust\w*|ts|timestamp|rand|rnd|_)=.*"
    r"|(?:t|s|h|sid|hash|time)=.{8,}",
    re.IGNORECASE,
)


def without_tracking(url: str) -> str:
    """The same page, without campaign and session parameters.

    >>> without_tracking("https://example.com/a?id=7&utm_source=mail#top")
    'https://example.com/a?id=7#top'
    """
    address, mark, fragment = url.partition("#")
    path, _, query = address.partition("?")
    kept = [part for part in query.split("&") if part and not _is_tracking(part)]
    if "=" in fragment and _is_tracking(fragment):
        mark = fragment = ""
    return f"{_SESSION_IN_PATH.sub('', path)}{'?' * bool(kept)}{'&'.join(kept)}{mark}{fragment}"


def _is_tracking(parameter: str) -> bool:
    if _TRACKING.fullmatch(parameter.partition("=")[0]):
        return not _NUMBERED.fullmatch(parameter)
    return bool(_SESSION.fullmatch(parameter) or _FROM_A_FEED.fullmatch(parameter))


def lasting_part(url: str) -> tuple[str, ...]:
    """What is left without signatures and cache-busters too: for comparing, never for fetching."""
    address, _, fragment = without_tracking(url).partition("#")
    path, _, query = address.partition("?")
    kept = sorted(part for part in query.split("&") if part and not _PASSING.fullmatch(part))
    return path, *kept, "" if "=" in fragment else fragment
