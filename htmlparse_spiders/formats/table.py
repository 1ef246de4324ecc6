"""The formats by name, and the ones that a user asks for."""

from collections.abc import Iterable
from typing import Any

from htmlparse_spiders.formats.format import Format
from htmlparse_spiders.formats.record import RecordDict
from htmlparse_spiders.formats.shapes import shape_of
from htmlparse_spiders.items import Page

FORMATS = {
    key: each for key, shape in shape_of(RecordDict).members() for each in shape.marked(Format)
}
"""In the record's order."""


def value_of(name: str, page: Page) -> Any:
    build = FORMATS[name].build
    return build(page) if build else page.results.values.get(name)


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
