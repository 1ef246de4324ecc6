"""Records as Arrow rows, under one schema whatever the pages hold. Users rely on these columns."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

import pyarrow as pa

from htmlparse_spiders.formats import reading_time
from htmlparse_spiders.items.derived import Derived
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.files import json_bytes

Path = tuple[str, ...]


class Kind(NamedTuple):
    type: Any
    convert: Callable[[Any], Any] | None = None


class Column(NamedTuple):
    name: str
    kind: Kind
    path: Path
    """The keys that lead to its value in a record."""


def _time(text: Any) -> datetime | None:
    with suppress(TypeError, ValueError):
        return datetime.fromisoformat(text)
    return None


def _json(value: Any) -> str:
    return json_bytes(value).decode()


def _texts(values: Mapping[str, Any]) -> dict[str, str | None]:
    return {str(k): v if isinstance(v, str | None) else _json(v) for k, v in values.items()}


def _struct(**fields: Any) -> Any:
    return pa.struct(fields.items())


_STRING = pa.string()
TEXT, FLAG, COUNT, SHARE = Kind(_STRING), Kind(pa.bool_()), Kind(pa.int32()), Kind(pa.float64())
TIME = Kind(pa.timestamp("us", "UTC"), _time)  # Spark takes no other unit
_LIST, _JSON = Kind(pa.list_(_STRING)), Kind(_STRING, _json)
# Names that a page or a user chose are a map's keys, and never columns.
_MAP, _ANY_MAP = Kind(pa.map_(_STRING, _STRING)), Kind(pa.map_(_STRING, _STRING), _texts)
_MAP_OF_LISTS = Kind(pa.map_(_STRING, _LIST.type))
_ORIGIN = Kind(
    _struct(
        **{"via": _STRING, "from": _STRING, "depth": COUNT.type},
        title=_STRING,
        author=_STRING,
        published_at=TIME.type,
        tags=_LIST.type,
    ),
    lambda origin: origin | {"published_at": _time(origin.get("published_at"))},
)


def _under(keys: str, **columns: Kind | tuple[Kind, str]) -> list[Column]:
    """A column has its key's name, unless another key is given."""
    above = tuple(keys.split())
    pairs = {n: (given, n) if isinstance(given, Kind) else given for n, given in columns.items()}
    return [Column(name, kind, (*above, *key.split())) for name, (kind, key) in pairs.items()]


COLUMNS = (
    *_under("", url=TEXT, path=TEXT, id=TEXT, input=_ANY_MAP, origin=_ORIGIN, change=TEXT),
    *_under("fetch", final_url=TEXT, status=COUNT, fetched_at=TIME),
    *_under("fetch", rendered=FLAG, render_error=TEXT),
    *_under("error", error=(TEXT, "code"), error_message=(TEXT, "message")),
    *_under("parse data", job_id=(TEXT, "jobId"), has_content=(FLAG, "hasPrimaryContent")),
    *_under("parse data consumability", is_consumable=(FLAG, "isConsumable"), reason=TEXT),
    *_under(
        "parse data primaryContent",
        title=TEXT,
        description=TEXT,
        author=TEXT,
        publisher=TEXT,
        published_at=(TIME, "publishedAt"),
        updated_at=(TIME, "updatedAt"),
        is_sponsored=(FLAG, "isSponsored"),
        is_digest=(FLAG, "isDigest"),
        restrictions=(_LIST, "accessRestrictionType"),
        simplified_html=(TEXT, "text simplifiedHtml"),
        video_url=(TEXT, "video url"),
        video_duration=(TEXT, "video duration"),
        image_url=(TEXT, "primaryImage url"),
        image_caption=(TEXT, "primaryImage caption"),
        image_credit=(TEXT, "primaryImage credit"),
        syndicated=(FLAG, "originallyPublished syndicated"),
        original_domain=(TEXT, "originallyPublished domain"),
        original_url=(TEXT, "originallyPublished url"),
        original_publisher=(TEXT, "originallyPublished publisher"),
        original_published_at=(TIME, "originallyPublished publishedAt"),
    ),
    *_under(
        "details",
        text=TEXT,
        word_count=COUNT,
        reading_time_min=COUNT,
        page_type=TEXT,
        confidence=SHARE,
        language=TEXT,
        authors=_LIST,
        section=TEXT,
        tags=_LIST,
        content_hash=TEXT,
        next_page=TEXT,
        outline=Kind(pa.list_(_struct(level=COUNT.type, text=_STRING, anchor=_STRING))),
        sources=Kind(pa.map_(_STRING, _struct(rule=_STRING, raw=_STRING))),
    ),
    *_under(
        "html_parser",
        page_title=(TEXT, "title"),
        lang=TEXT,
        page_description=(TEXT, "description"),
        canonical=TEXT,
        favicon=TEXT,
        meta=_MAP,
        opengraph=_MAP,
        twitter=_MAP,
        headings=_MAP_OF_LISTS,
        links=Kind(pa.list_(_struct(url=_STRING, text=_STRING))),
        images=Kind(pa.list_(_struct(src=_STRING, alt=_STRING))),
        page_text=(TEXT, "text"),
        page_word_count=(COUNT, "word_count"),
        page_reading_time_min=(COUNT, "reading_time_min"),
    ),
    *_under("structured", json_ld=_JSON, microdata=_JSON, all_meta=(_MAP_OF_LISTS, "meta")),
    *_under("", markdown=TEXT, html=TEXT, fields=_ANY_MAP),
)
SCHEMA = pa.schema([(column.name, column.kind.type) for column in COLUMNS])
_KEYS = frozenset(column.path[0] for column in COLUMNS)
_BODY = "parse", "data", "primaryContent", "text", "simplifiedHtml"


def record_batch(records: Sequence[Mapping[str, Any]]) -> Any:
    rows = list(map(_completed, records))

    @cache
    def values_at(path: Path) -> list[Any]:
        above = values_at(path[:-1]) if path[1:] else rows
        return [each.get(path[-1]) if isinstance(each, dict) else None for each in above]

    arrays = [array(values_at(column.path), column.kind) for column in COLUMNS]
    values_at.cache_clear()  # it refers to itself, so the rows would wait for the collector
    return pa.RecordBatch.from_arrays(arrays, schema=SCHEMA)


def array(values: list[Any], kind: Kind) -> Any:
    try:
        if convert := kind.convert:
            return pa.array([None if each is None else convert(each) for each in values], kind.type)
        return pa.array(values, kind.type)
    except (pa.ArrowException, ValueError, TypeError, AttributeError, OverflowError):
        # A page can hold half a surrogate pair, and a user's pipeline can put anything anywhere.
        if len(values) > 1:
            return pa.concat_arrays([array([each], kind) for each in values])
        if (encodable := _encodable(values)) != values:
            return array(encodable, kind)
        return pa.array([_json(values[0]) if kind.type == _STRING else None], kind.type)


def _encodable(value: Any) -> Any:
    if isinstance(value, dict):
        return {_encodable(key): _encodable(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_encodable, value))
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _completed(record: Mapping[str, Any]) -> dict[str, Any]:
    """With the body as text even without `details`, and with a pipeline's own keys as fields."""
    row = dict(record)
    if others := {key: value for key, value in row.items() if key not in _KEYS}:
        row["fields"] = others | (row.get("fields") or {})
    body: Any = row
    for key in _BODY:
        body = body.get(key) if isinstance(body, dict) else None
    if isinstance(body, str) and not row.get("details"):
        text, words = (record.derived if isinstance(record, Record) else Derived()).plain_text(body)
        row["details"] = {
            "text": text,
            "word_count": words,
            "reading_time_min": reading_time(words),
        }
    return row
