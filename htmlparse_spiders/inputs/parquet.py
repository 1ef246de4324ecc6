"""The rows of a Parquet file or an Arrow batch, as plain Python values."""

from collections.abc import Iterator
from datetime import date, time
from math import isfinite
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from htmlparse_spiders.inputs.rows import plain_name

_ROWS_AT_ONCE = 16


def parquet_rows(file: IO[bytes]) -> Iterator[dict[str, Any]]:
    try:
        # With a buffer, a row group is read in pieces. It can be the whole file.
        table = pq.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
        for batch in table.iter_batches(_ROWS_AT_ONCE, use_threads=False):
            yield from batch_rows(batch)
    except pa.ArrowException as error:
        raise ValueError(error) from None


def count_parquet_rows(file: IO[bytes]) -> int:
    return int(pq.read_metadata(file).num_rows)


def batch_rows(batch: Any) -> list[dict[str, Any]]:
    """Each value is one that JSON can hold, but for a page's bytes."""
    columns = {
        name: _values(column, is_html=plain_name(name) == "html")
        for name, column in zip(batch.schema.names, batch.columns, strict=True)
        if not name.startswith("__index_level_")  # pandas' own
    }
    return [{name: cells[n] for name, cells in columns.items()} for n in range(batch.num_rows)]


def _values(column: Any, is_html: bool) -> list[Any]:
    if pa.types.is_timestamp(column.type):  # nanoseconds would need pandas
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    try:
        values = column.to_pylist()
    except (ValueError, OverflowError):
        values = list(map(_value, column))
    return values if is_html else list(map(_plain, values))


def _value(scalar: Any) -> Any:
    """Spark lets a string column hold any bytes, and a date can lie beyond Python's years."""
    try:
        return scalar.as_py()
    except UnicodeDecodeError:
        return scalar.as_buffer().to_pybytes() if hasattr(scalar, "as_buffer") else None
    except (ValueError, OverflowError):
        return getattr(scalar, "value", None)


def _plain(value: Any) -> Any:
    match value:
        case None | str() | int():
            return value
        case float():
            return value if isfinite(value) else None
        case bytes():
            return value.decode(errors="replace")
        case dict():
            return {key: _plain(inner) for key, inner in value.items()}
        case [(str(), _), *_] if isinstance(value[0], tuple):  # a map
            return {key: _plain(inner) for key, inner in value}
        case list() | tuple():
            return list(map(_plain, value))
        case date() | time():
            return value.isoformat()
    return str(value)
