"""Reading spider arguments, which `-a` gives as text and Python as they are."""

import re
from collections.abc import Iterable
from os import PathLike

from htmlparse_spiders.errors import RunError

Names = str | PathLike[str] | Iterable[str]


def flag(name: str, value: str | bool) -> bool:
    text = str(value).strip().lower()
    if text not in ("true", "yes", "1", "false", "no", "0"):
        raise RunError(f"{name} must be true or false, not {value!r}")
    return text in ("true", "yes", "1")


def names(value: Names) -> list[str]:
    given = [value] if isinstance(value, str | PathLike) else value
    return [name if isinstance(name, str) else str(name) for name in given]


def patterns(name: str, value: Names) -> tuple[str, ...]:
    for text in (given := names(value)):
        try:
            re.compile(text)
        except (re.error, OverflowError) as error:
            raise RunError(f"{name}: {text!r} is not a regular expression: {error}") from None
    return tuple(given)


def limit(name: str, value: str | int | None, least: int) -> int | None:
    if value is None:
        return None
    if not str(value).strip().isdecimal() or int(value) < least:
        raise RunError(f"{name} must be a whole number from {least}, not {value!r}")
    return int(value)
