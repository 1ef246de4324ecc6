"""Reading spider arguments, which `-a` gives as text and Python as they are."""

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
    return [str(value)] if isinstance(value, str | PathLike) else list(map(str, value))
