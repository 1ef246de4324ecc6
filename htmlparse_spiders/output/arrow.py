"""Records as Arrow rows, under one schema whatever the pages hold."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal, NamedTuple, get_args, get_origin, is_typeddict

import pyarrow as pa

from htmlparse_spiders.formats.columns import COLUMNS, row_of
from htmlparse_spiders.formats.format import IS_MONEY, IS_TIME, Column
from htmlparse_spiders.formats.record import RecordDict
from htmlparse_spiders.formats.shapes import Shape, shape_of
from htmlparse_spiders.output.files import json_bytes


class Kind(NamedTuple):
    type: Any
    convert: Callable[[Any], Any] | None = None


def _time(text: Any) -> datetime | None:
    with suppress(TypeError, ValueError):
        return datetime.fromisoformat(text)
    return None


def _json(value: Any) -> str:
    return json_bytes(value).decode()


def _texts(values: Mapping[str, Any]) -> dict[str, str | None]:
    return {str(k): v if isinstance(v, str | None) else _json(v) for k, v in values.items()}


_STRING = pa.string()
TEXT, FLAG, COUNT = Kind(_STRING), Kind(pa.bool_()), Kind(pa.int32())
TIME = Kind(pa.timestamp("us", "UTC"), _time)  # Spark takes no other unit
MONEY = Kind(pa.decimal128(18, 4), Decimal)
_SIMPLE = {str: TEXT, bool: FLAG, int: COUNT, float: Kind(pa.float64())}


def _kind(shape: Shape) -> Kind:
    origin, arguments = get_origin(shape.hint), get_args(shape.hint)
    if any(column.as_json for column in shape.marked(Column)):
        return Kind(_STRING, _json)
    if is_typeddict(shape.hint):
        return _struct({key: _kind(inner) for key, inner in shape.members()})
    if origin is list:
        member, convert = _kind(shape_of(arguments[0]))
        return Kind(pa.list_(member), convert and (lambda values: list(map(convert, values))))
    if origin is dict:  # names that a page or a user chose are a map's keys, and never columns
        if arguments[1] is Any:
            return Kind(pa.map_(_STRING, _STRING), _texts)
        return Kind(pa.map_(_STRING, _kind(shape_of(arguments[1])).type))
    if IS_MONEY in shape.marks:
        return MONEY
    return TIME if IS_TIME in shape.marks else _SIMPLE[str if origin is Literal else shape.hint]


def _struct(kinds: dict[str, Kind]) -> Kind:
    converts = {key: kind.convert for key, kind in kinds.items() if kind.convert}

    def converted(value: dict[str, Any]) -> dict[str, Any]:
        return value | {key: convert(value.get(key)) for key, convert in converts.items()}

    fields = [(key, kind.type) for key, kind in kinds.items()]
    return Kind(pa.struct(fields), converted if converts else None)


class Columns:
    def __init__(self, shapes: Mapping[str, Shape]) -> None:
        self._kinds = {name: _kind(shape) for name, shape in shapes.items()}
        self.schema = pa.schema([(name, kind.type) for name, kind in self._kinds.items()])

    def batch(self, rows: Sequence[Mapping[str, Any]]) -> Any:
        arrays = [array([row[name] for row in rows], kind) for name, kind in self._kinds.items()]
        return pa.RecordBatch.from_arrays(arrays, schema=self.schema)


_OF_RECORDS = Columns({name: place.shape for name, place in COLUMNS.items()})
SCHEMA = _OF_RECORDS.schema


def record_batch(records: Sequence[Mapping[str, Any]]) -> Any:
    return _OF_RECORDS.batch(list(map(_row, records)))


def array(values: list[Any], kind: Kind) -> Any:
    try:
        if convert := kind.convert:
            return pa.array([None if each is None else convert(each) for each in values], kind.type)
        return pa.array(values, kind.type)
    except (pa.ArrowException, ValueError, TypeError, AttributeError, ArithmeticError):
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


def _row(record: Mapping[str, Any]) -> dict[str, Any]:
    """With a pipeline's own keys as fields."""
    row = row_of(record)
    if others := {k: value for k, value in record.items() if k not in RecordDict.__annotations__}:
        row["fields"] = others | (row["fields"] or {})
    return row
