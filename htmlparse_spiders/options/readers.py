"""From an option's value, as text or as Python's own, to its type.

A reader also takes what it gives. Every command imports them, so they import slow modules late.
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T", covariant=True)
Reader = Callable[[Any], T]

_HEADER = re.compile(r"@.+|[!#$%&'*+.^`|~\w-]+[ \t]*:[^\0\r\n]*", re.ASCII)


class Unfit(ValueError):
    """Its message goes on from the option's name, as in "must be true or false"."""


def switch(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "1", "false", "no", "0"):
        raise Unfit(f"must be true or false, not {value!r}")
    return word in ("true", "yes", "1")


def text(value: object) -> str | None:
    if isinstance(value, list | tuple | set | dict) or value is True:
        raise Unfit(f"takes one text, not a {type(value).__name__}")
    return str(value) if value != "" and value is not False else None


def texts(value: object) -> tuple[str, ...]:
    """One, or any number."""
    is_one = isinstance(value, str | IPv4Network | IPv6Network)
    given = value if isinstance(value, Iterable) and not is_one else [value]
    return tuple(each if isinstance(each, str) else str(each) for each in given)


def one_of(*words: str) -> Reader[str]:
    def read(value: object) -> str:
        if (word := str(value).strip().lower()) not in words:
            raise Unfit(f"must be {', '.join(words[:-1])} or {words[-1]}, not {value!r}")
        return word

    return read


def _number(value: object) -> float:
    """NaN, which is in no range, if it is none."""
    try:
        number = float(str(value))
    except ValueError:
        return math.nan
    return int(number) if number.is_integer() else number


def whole_from(least: int) -> Reader[int]:
    def read(value: object) -> int:
        if not isinstance(number := _number(value), int) or number < least:
            raise Unfit(f"must be a whole number from {least}, not {value!r}")
        return number

    return read


def positive(value: object) -> float:
    if not 0 < (number := _number(value)) < math.inf:
        raise Unfit(f"must be a positive number, not {value!r}")
    return number


def not_negative(value: object) -> float:
    return 0 if _number(value) == 0 else positive(value)


def seconds(value: object) -> float:
    if not 0 < (number := _number(str(value).removesuffix("s"))) < math.inf:
        raise Unfit(f"must be a positive number of seconds, not {value!r}")
    return number


def size(value: object) -> int:
    found = re.fullmatch(r"(\d*\.?\d+)\s*(?:([kmg])i?)?b?", str(value).strip().lower())
    count = float(found[1]) * 1024 ** " kmg".index(found[2] or " ") if found else 0
    if not 1 <= count < math.inf:
        raise Unfit(f"must be a size such as 500KB or 10MB, not {value!r}")
    return int(count)


def moment(value: object) -> datetime | None:
    """From `2026-01-31`, an ISO 8601 time, or an age such as `36h` or `7d`."""
    from htmlparse_spiders.support.periods import period_of

    if age := re.fullmatch(r"(\d{1,5})\s*([hd])", str(value).strip().lower()):
        return datetime.now(UTC) - timedelta(hours=int(age[1]) * (24 if age[2] == "d" else 1))
    if period := period_of(str(value).strip()):
        return period[0]
    if value:
        raise Unfit(f"takes a date such as 2026-01-31, or an age such as 7d, not {value!r}")
    return None


def patterns(value: object) -> tuple[str, ...]:
    for pattern in (given := texts(value)):
        try:
            re.compile(pattern)
        except (re.error, OverflowError) as error:
            raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
    return given


def selector(value: object) -> str | None:
    from cssselect import SelectorError, parse

    try:
        parse(text(value) or "*")
    except SelectorError as error:
        raise Unfit(f"takes a CSS selector: {error}") from None
    return text(value)


def folders(value: object) -> tuple[str, ...]:
    """With their links resolved."""
    for name in (given := texts(value)):
        if not (name and Path(name).expanduser().is_dir()):
            raise Unfit(f"takes a folder; {name!r} is not one")
    return tuple(str(Path(name).expanduser().resolve()) for name in given)


def networks(value: object) -> tuple[str, ...]:
    names = map(str.strip, ",".join(texts(value)).split(","))
    return tuple(_network(name) for name in names if name)


def _network(name: str) -> str:
    try:
        return str(ip_network(name, strict=False))
    except ValueError:
        wanted = "a CIDR such as 10.0.0.0/8, or an IP address such as 127.0.0.1"
        raise Unfit(f"takes {wanted}; {name!r} is not an address or a CIDR") from None


def proxy_url(value: object) -> str | None:
    from ada_url import URL

    url = text(value)
    if url and not (URL.can_parse(url) and url.startswith(("http://", "https://"))):
        raise Unfit("must look like http://user:password@host:port")  # never show a password
    return url


def headers(value: object) -> tuple[str, ...]:
    """Each as `Name: value` or `@FILE`, from those or from a dict, which may be JSON."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        value = json.loads(value)
    if isinstance(value, Mapping):
        value = [f"{name}: {each}" for name, each in value.items() if each is not None]
    lines = tuple(filter(None, map(str.strip, texts(value))))
    if not all(map(_HEADER.fullmatch, lines)):
        raise Unfit("takes 'Name: value', on one line")  # never show the value
    return lines


def origins(value: object) -> tuple[str, ...]:
    from ada_url import URL

    urls = ",".join(texts(value)).replace(",", " ").split()
    if not all(
        url.lower().startswith(("http://", "https://")) and URL.can_parse(url) for url in urls
    ):
        raise Unfit("must look like https://example.com")
    return tuple(URL(url).origin for url in urls)


def format_names(value: object) -> tuple[str, ...]:
    from htmlparse_spiders.formats import read_formats

    return read_formats(",".join(texts(value)))


def class_path(value: object) -> str | None:
    return f"{value.__module__}.{value.__qualname__}" if isinstance(value, type) else text(value)


def assignments(value: object) -> dict[str, Any]:
    if isinstance(value, Mapping):
        return dict(value)
    pairs = [each.partition("=") for each in texts(value)]
    if wrong := [pair for pair in pairs if not (pair[0] and pair[1])]:
        raise Unfit(f"takes NAME=VALUE, not {''.join(wrong[0])!r}")
    return {name: setting for name, _, setting in pairs}
