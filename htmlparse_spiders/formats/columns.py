"""A record as a table's row. Users rely on the columns' names, types and order."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, is_typeddict

from htmlparse_spiders.formats.format import Column
from htmlparse_spiders.formats.record import RecordDict
from htmlparse_spiders.formats.shapes import Shape, shape_of
from htmlparse_spiders.formats.text import body_text, reading_time
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.items.results import Conversions

# Version 1 of the Parquet output. Any other column comes after these.
_FIRST = """url path id input origin change final_url status fetched_at rendered render_error error
    error_message job_id has_content is_consumable reason title description author publisher
    published_at updated_at is_sponsored is_digest restrictions simplified_html video_url
    video_duration image_url image_caption image_credit syndicated original_domain original_url
    original_publisher original_published_at text word_count reading_time_min page_type confidence
    language authors section tags content_hash next_page outline sources page_title lang
    page_description canonical favicon meta opengraph twitter headings links images page_text
    page_word_count page_reading_time_min json_ld microdata all_meta markdown html fields"""


class Place(NamedTuple):
    """Where a column's value is in a record."""

    path: tuple[str, ...]
    shape: Shape


def _places(shape: Shape, path: tuple[str, ...]) -> Iterator[tuple[str, Place]]:
    marks = shape.marked(Column)
    if is_typeddict(shape.hint) and not marks:
        for key, inner in shape.members():
            yield from _places(inner, (*path, key))
    elif (name := marks[0].name if marks else None) != "":
        yield name or re.sub("(?=[A-Z])", "_", path[-1]).lower(), Place(path, shape)


def _columns() -> dict[str, Place]:
    found: dict[str, Place] = {}
    for name, place in _places(shape_of(RecordDict), ()):
        if found.setdefault(name, place) is not place:
            raise TypeError(f"the column {name} is taken: mark {place.path} with another Column")
    return {name: found[name] for name in _FIRST.split()} | found


COLUMNS = _columns()


def row_of(record: Mapping[str, Any]) -> dict[str, Any]:
    """With the body as text even without `details`."""
    row = {}
    for name, place in COLUMNS.items():
        value: Any = record
        for key in place.path:
            if not isinstance(value, dict):
                value = None
                break
            value = value.get(key)
        row[name] = value
    if isinstance(body := row["simplified_html"], str) and not record.get("details"):
        conversions = record.conversions if isinstance(record, Record) else Conversions()
        text, words = conversions.of(body_text, body)
        row |= {"text": text, "word_count": words, "reading_time_min": reading_time(words)}
    return row
