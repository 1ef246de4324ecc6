"""From a URL as a person wrote it to the URL to fetch."""

import re

from ada_url import URL, HostType

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.userinfo import HIDDEN

MAX_URL_LENGTH = 16 * 1024
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
# A dotted name with a plausible ending, an IP address, or a name with a port.
_BARE_HOST = re.compile(
    r"(?://)?(?:(?:[\w-]+\.)+(?:[^\W\d_]{2,}|xn--[\w-]+)\.?|(?:\d{1,3}\.){3}\d{1,3}"
    r"|\[[\da-f:.]+\]|localhost|[a-z][\w-]*(?=:\d))(?::\d+)?(?:[/?#]|$)",
    re.IGNORECASE,
)
_HOST = re.compile(r"(?:[a-z]+:/+)?(?:[^/?#@]*@)?(\[[^]]*]|[^/?#:]*)", re.IGNORECASE)


def written_host(listed: str) -> str:
    """The host as it is written, found quickly: for grouping URLs, never for judging them."""
    found = _HOST.match(listed)
    return found[1].lower() if found else ""


def has_scheme(listed: str) -> bool:
    return _SCHEME.match(listed) is not None


def looks_like_url(text: str) -> bool:
    return text[:8].lower().startswith(("http://", "https://")) or bool(_BARE_HOST.match(text))


def fetchable(listed: str) -> URL:
    """The URL as a browser's address bar would read it."""
    if len(listed) > MAX_URL_LENGTH:
        raise PageError(Code.INVALID_URL, f"The URL is over {MAX_URL_LENGTH:,} characters long.")
    if re.search(r"\shttps?://", listed):
        raise PageError(Code.INVALID_URL, f"{listed[:200]!r} is more than a URL.")
    if HIDDEN in listed[:20]:
        advice = "needs http:// or https://, and %2F, %3F or %23 for a password's /, ? or #"
        raise PageError(Code.INVALID_URL, f"A URL with a password {advice}.")
    bare = not has_scheme(listed)
    try:
        # The parser would drop these characters, and so join two URLs into one.
        if (bare and not _BARE_HOST.match(listed)) or re.search(r"[\0\t\r\n]", listed):
            raise ValueError
        url = URL(f"https://{listed.lstrip('/')}" if bare else listed)
    except ValueError:
        raise PageError(Code.INVALID_URL, f"{listed[:200]!r} is not a valid URL.") from None
    if url.protocol not in ("http:", "https:"):
        raise PageError(Code.INVALID_URL, f"Only http and https are fetched, not {url.protocol}")
    if bare and (url.port or url.host_type != HostType.DEFAULT):
        url.protocol = "http:"
    return url
