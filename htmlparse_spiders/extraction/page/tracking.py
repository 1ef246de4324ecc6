"""The parts of a URL that say who is asking or when, and not what for."""

import re
from functools import lru_cache

# Names that belong to one product each, and that no site would choose for a page's number.
_TRACKING = re.compile(
    r"(?:utm|mtm|hsa)_\w+|pk_(?:campaign|kwd|keyword|source|medium|content)|mc_[ce]id"
    r"|_(?:ga|gl|hsenc|hsmi)|__hs\w+|(?:fb|g|d|tw|tt|y)clid|msclkid|[gw]braid|gad_source|srsltid"
    r"|igshid|mkt_tok|xtor|(?:php|j|asp)sess(?:ion)?id\w*|cfid|cftoken|oscsid|zenid",
    re.IGNORECASE,
)
_FROM_A_FEED = re.compile(
    r"(?:ref|src|source|from|via|origin|cmp)=(?:rss|feed|atom)(?:[_-]\w{0,30})?", re.IGNORECASE
)
_SESSION_IN_PATH = re.compile(r";(?:j|php)?sess(?:ion)?id=[^/?#]*", re.IGNORECASE)
# Any of these may also name a page. State files of version 2 hold URLs without them.
_LIKELY = re.compile(
    r"(?!session[_-]id=\d{1,5}$)(?:(?:pk|itm|ga|ns|at|wt|mc|oly|vero|utm|mtm|hsa)[_.]\w+"
    r"|(?:cmp|int|ic|nc|oc|sm|x)id|intcmp|trk|tracking(?:_?id)?|ref_(?:src|url)|spm"
    r"|(?:php|j|asp)?sess(?:ion)?[_-]?id\w*)(?:=.*)?|(?:sid|s|session)=[\w-]{24,}",
    re.IGNORECASE,
)
_PASSING = re.compile(
    r"(?:[\w-]*(?:token|nonce|signature)|x-(?:amz|goog)-[\w-]+|sig|hmac|expires?|exp|policy"
    r"|auth_key|csrf|ref|referr?er|session|cb|cachebust\w*|ts|timestamp|rand|rnd|_)=.*"
    r"|(?:t|s|h|sid|hash|time)=.{8,}",
    re.IGNORECASE,
)


def without_tracking(url: str, *, if_likely: bool = False) -> str:
    """The same page, without campaign and session parameters. `if_likely` may give another page.

    >>> without_tracking("https://example.com/a?xid=7&utm_source=mail#top")
    'https://example.com/a?xid=7#top'
    """
    address, mark, fragment = url.partition("#")
    path, _, query = address.partition("?")
    is_dropped = may_be_tracking if if_likely else _is_tracking
    kept = [part for part in query.split("&") if part and not is_dropped(part)]
    if "=" in fragment and is_dropped(fragment):
        mark = fragment = ""
    return f"{_SESSION_IN_PATH.sub('', path)}{'?' * bool(kept)}{'&'.join(kept)}{mark}{fragment}"


@lru_cache(maxsize=1024)
def may_be_tracking(parameter: str) -> bool:
    return _is_tracking(parameter) or bool(_LIKELY.fullmatch(parameter))


def _is_tracking(parameter: str) -> bool:
    name = parameter.partition("=")[0]
    return bool(_TRACKING.fullmatch(name) or _FROM_A_FEED.fullmatch(parameter))


def lasting_part(url: str) -> tuple[str, ...]:
    """What is left without signatures and cache-busters too: for comparing, never for fetching."""
    address, _, fragment = without_tracking(url, if_likely=True).partition("#")
    path, _, query = address.partition("?")
    kept = sorted(part for part in query.split("&") if part and not _PASSING.fullmatch(part))
    return path, *kept, "" if "=" in fragment else fragment
