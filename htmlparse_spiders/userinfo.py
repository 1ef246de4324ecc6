"""Taking `user:password@` out of URLs, and out of whatever quotes them."""

import re
from typing import Any

HIDDEN = "[hidden]"
"""Stands for the credentials of a URL that cannot be read, which so stays invalid."""

_SCHEME = r"(?:[a-z][a-z0-9+.-]{0,20}:[/\\]{2,}|https?:[/\\]*)"
_AT_START = re.compile(rf"(\s*(?:{_SCHEME}|//))[^/\\?#]*@", re.IGNORECASE)
_IN_TEXT = re.compile(r"(://)[^/\\?#\s\"<>]*@")
# A password with a bare / ? or #, so that no port follows the colon; or a URL with no scheme.
_MISWRITTEN = re.compile(
    r"(\w+://|(?!mailto:|sips?:|xmpp:|https?:|\w+://))[^/?#\s:\[]+:"
    r"(?!\d+[/?#]|\s).{1,200}@(?=[\w\[])",
    re.IGNORECASE,
)


def url_without_user(url: str) -> str:
    """
    >>> url_without_user("https://ada:open sesame@example.com/@ada")
    'https://example.com/@ada'
    >>> url_without_user("https://ada:open/sesame@example.com/")
    'https://[hidden]example.com/'
    """
    if "@" not in url:
        return url
    if found := _AT_START.match(url):
        url = found[1] + url[found.end() :]
    if found := _MISWRITTEN.match(url):
        url = found[1] + HIDDEN + url[found.end() :]
    # In a URL's path or query, another URL is part of what is asked for.
    is_more_than_a_url = re.search(r"^\W*[^\w/]|\s\W*https?://", url)
    return str(without_users(url)) if is_more_than_a_url else url


def without_users(value: Any) -> Any:
    """For a text with URLs anywhere in it, and for lists and dicts of such.

    >>> without_users({"seen": ["at https://ada:sesame@example.com/, by ada@example.com"]})
    {'seen': ['at https://example.com/, by ada@example.com']}
    """
    if isinstance(value, str):
        return _IN_TEXT.sub(r"\1", value) if "@" in value else value
    if isinstance(value, dict):
        return {without_users(key): without_users(each) for key, each in value.items()}
    return list(map(without_users, value)) if isinstance(value, list) else value


def userinfo_of(url: str) -> str:
    """As it is written, with its `@`; or ""."""
    found = _AT_START.match(url) if "@" in url else None
    return found[0][len(found[1]) :] if found else ""
