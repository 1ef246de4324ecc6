"""Telling when two URLs, each spelled as a browser would send it, are one page."""

import re
from functools import lru_cache
from string import ascii_letters, digits

from htmlparse_spiders.extraction.page.tracking import without_tracking
from htmlparse_spiders.userinfo import url_without_user

ROUTES = ("/", "!")
"""A fragment that starts so names a page of a script application, as `#/install` does."""

_ESCAPE = re.compile(r"%([0-9a-fA-F]{2})")
_UNRESERVED = frozenset(f"{ascii_letters}{digits}-._~")
_INDEX_PAGE = re.compile(r"^([^?]*/)index\.x?html?(?=\?|$)")


@lru_cache(maxsize=256)  # a page's own is asked for at each step
def bare(url: str) -> str:
    """Without credentials, tracking and session parameters, and any fragment but a route."""
    url, _, fragment = url_without_user(url).partition("#")
    route = f"#{fragment}" if fragment.startswith(ROUTES) and fragment.strip("/!") else ""
    return (without_tracking(url) if "?" in url or ";" in url else url) + route


def address(url: str) -> str:
    """The same for bare URLs that differ only in scheme, user, escapes or order of parameters.

    >>> address("https://example.com/%7Eann?b=2&a=1")
    'example.com/~ann?a=1&b=2'
    """
    host, _, rest = url.partition("://")[2].partition("/")
    if "%" in rest:
        rest = _ESCAPE.sub(_plainly, rest)
    if "&" in rest:
        path, mark, query = rest.partition("?")
        rest = path + mark + "&".join(sorted(query.split("&")))
    return f"{host.rpartition('@')[2]}/{rest}"


@lru_cache(maxsize=256)
def identity(url: str) -> str:
    """The same for `/` and `/index.html` too. Either may fail while the other works."""
    return _INDEX_PAGE.sub(r"\1", address(bare(url)))


def _plainly(escape: re.Match[str]) -> str:
    character = chr(int(escape[1], 16))
    return character if character in _UNRESERVED else escape[0].upper()
