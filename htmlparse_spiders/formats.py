"""The output formats: their names, their parts, and the reading speed that they share."""

import math
from collections.abc import Iterable

FORMATS = ("parse", "html_parser", "markdown", "details", "structured", "html")
DEFAULT_FORMATS = ("parse", "html_parser")
CONTENT_FORMATS = frozenset({"parse", "markdown", "details"})

# The parts of html_parser that can be asked for alone, and their keys.
SECTION_KEYS = {
    "metadata": (
        "title",
        "lang",
        "description",
        "canonical",
        "favicon",
        "meta",
        "opengraph",
        "twitter",
    ),
    "headings": ("headings",),
    "links": ("links", "images"),
    "text": ("text", "word_count", "reading_time_min"),
}
SECTIONS = tuple(SECTION_KEYS)


def read_formats(formats: str | Iterable[str]) -> tuple[str, ...]:
    """The formats that a user named, as a list or with commas, in the record's order."""
    names = formats.split(",") if isinstance(formats, str) else formats
    wanted = {name.strip().lower().replace("-", "_") for name in names} - {""}
    choices = f"choose from {', '.join(FORMATS)}"
    if unknown := sorted(wanted.difference(FORMATS)):
        raise ValueError(f"unknown format {unknown[0]!r}; {choices}")
    if not wanted:
        raise ValueError(f"no format was named; {choices}")
    return tuple(name for name in FORMATS if name in wanted)


def reading_time(words: int) -> int:
    """In whole minutes, at 200 words a minute."""
    return max(1, math.ceil(words / 200))
