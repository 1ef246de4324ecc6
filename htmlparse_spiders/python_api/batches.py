"""Plain functions over Arrow batches, for Ray Data, Spark and the like."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from htmlparse_spiders.errors import Code
from htmlparse_spiders.options import Options
from htmlparse_spiders.support.extras import require_extra

require_extra("parquet", "pyarrow", ImportError)

import pyarrow as pa

from htmlparse_spiders.formats import DEFAULT_FORMATS, read_formats
from htmlparse_spiders.formats.loading import Loaders
from htmlparse_spiders.inputs.lists import ListFile
from htmlparse_spiders.inputs.parquet import batch_rows
from htmlparse_spiders.inputs.rows import page_from_row, plain_name
from htmlparse_spiders.inputs.tables import names_html
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.rules_file import Rules, given_rules
from htmlparse_spiders.output.arrow import (
    COUNT,
    FLAG,
    SCHEMA,
    TEXT,
    TIME,
    Kind,
    array,
    record_batch,
)
from htmlparse_spiders.python_api.extract import record_of
from htmlparse_spiders.workers.blocking import BlockingPool
from htmlparse_spiders.workers.frames import Request

_MOST_CALLING_THREADS = 256  # a worker starts only when the others are busy
_ROWS_AT_ONCE = 256
_PAGES_AS_TEXT = 8  # at a time: it takes several times the memory that Arrow does
_BYTES_IN_A_BATCH = 16 * 1024 * 1024
_ANSWER_COLUMNS = {
    **dict.fromkeys(("url", "id", "title_hint", "base_url", "origin", "final_url"), TEXT),
    "status": COUNT,
    "fetched_at": TIME,
    "rendered": FLAG,
    **dict.fromkeys(("headers", "error", "error_message"), TEXT),
    "html": Kind(pa.binary()),
}


def extract_batch(
    batch: Any,
    *,
    formats: str | Iterable[str] = DEFAULT_FORMATS,
    rules: Rules | None = None,
    url_column: str = "url",
    seconds: float = 30,
    chunk_size: int = 2000,
) -> Any:
    """The Parquet output's columns, row for row, for rows with `html` and perhaps `url`.

    >>> import pyarrow
    >>> pages = pyarrow.table({"html": ["<title>Tides</title>", None]})
    >>> extract_batch(pages).select(["page_title", "error"]).to_pydict()
    {'page_title': ['Tides', None], 'error': [None, 'not_html']}

    A record batch gives a record batch, and an iterator of them an iterator. An Arrow table, a
    pandas frame or a dict of columns gives a table. Nothing is fetched. The pages are read in a
    process of their own, so one that crashes it, or takes over `seconds`, is an error in its row.
    """
    wanted, sites, loaders = read_formats(formats), given_rules(rules), Loaders()
    chunk_size = Options.chunk_size.read(chunk_size, "chunk_size")
    if not seconds > 0:
        raise ValueError(f"seconds must be a positive number, not {seconds}")

    def record(row: dict[str, Any]) -> Mapping[str, Any]:
        page = _page(row, url_column)
        page.formats, page.chunk_size = wanted, chunk_size
        if page.html is not None:
            request = Request(loaders.with_rules_for(page, sites), page, seconds)
            _pool(os.getpid()).answer(request).fill(page)
        return record_of(page)

    def batch_of(rows: Any) -> Any:
        parts = _slices(rows, _PAGES_AS_TEXT)
        return record_batch([record(row) for part in parts for row in batch_rows(part)])

    def extracted(given: Any) -> Any:
        rows = _as_arrow(given)
        names = rows.schema.names
        if rows.num_rows and not names_html(names):
            raise ValueError(f"the batch has no html column; it has {', '.join(names)}")
        if rows.num_rows and url_column not in ("url", *names):
            raise ValueError(f"the batch has no column {url_column!r}; it has {', '.join(names)}")
        if isinstance(rows, pa.RecordBatch):
            return batch_of(rows)
        return pa.Table.from_batches(list(map(batch_of, _slices(rows, _ROWS_AT_ONCE))), SCHEMA)

    return extracted(batch) if _is_one_batch(batch) else (extracted(each) for each in batch)


def read_warc(files: Any) -> Iterator[Any]:
    """The HTML answers in WARC files, as record batches for `extract_batch`.

    `files` is a path, a batch whose first column holds paths, or an iterable of either. As with
    `extract_batch`, a table, a frame or a dict of columns gives tables.

    >>> from pathlib import Path
    >>> answer = b"HTTP/1.1 200 OK\\r\\nContent-Type: text/html\\r\\n\\r\\n<title>Tides</title>"
    >>> _ = Path("tides.warc").write_bytes(
    ...     b"WARC/1.1\\r\\nWARC-Type: response\\r\\nWARC-Target-URI: https://example.com/\\r\\n"
    ...     b"Content-Length: %d\\r\\n\\r\\n%s\\r\\n\\r\\n" % (len(answer), answer)
    ... )
    >>> [batch["page_title"].to_pylist() for batch in extract_batch(read_warc("tides.warc"))]
    [['Tides']]
    """
    require_extra("warc", "fastwarc", ImportError)
    wants_tables = _is_one_batch(files) and not isinstance(files, pa.RecordBatch)
    for batch in _answer_batches(_paths(files)):
        yield pa.Table.from_batches([batch]) if wants_tables else batch


def parquet_schema() -> Any:
    """The Arrow schema of the Parquet output, and of what `extract_batch` gives.

    >>> parquet_schema().field("published_at").type
    TimestampType(timestamp[us, tz=UTC])
    """
    return SCHEMA


@cache
def _pool(process: int) -> BlockingPool:
    """Workers are slow to start, so they are kept. After a fork, they are still the parent's."""
    return BlockingPool(Options({"workers": _MOST_CALLING_THREADS}))


def _slices(rows: Any, size: int) -> Iterator[Any]:
    return (rows.slice(start, size) for start in range(0, rows.num_rows, size))


def _is_one_batch(value: Any) -> bool:
    return isinstance(value, Mapping) or hasattr(value, "columns")


def _as_arrow(batch: Any) -> Any:
    if isinstance(batch, pa.RecordBatch | pa.Table):
        return batch
    if not _is_one_batch(batch):
        raise TypeError(f"expected an Arrow batch or table, not {type(batch).__name__}")
    if not hasattr(batch, "items"):
        return pa.table(batch)
    return pa.table({str(name): _column(cells) for name, cells in batch.items()})


def _column(cells: Any) -> Any:
    """Ray gives numpy arrays by default, and their cells may be of mixed types, or arrays."""
    if getattr(cells, "ndim", 1) > 1:
        cells = cells.tolist()
    try:
        return pa.array(cells, from_pandas=True)
    except (pa.ArrowException, UnicodeError, OverflowError):
        cells = (cell.tolist() if getattr(cell, "ndim", 0) else cell for cell in cells)
        return array([None if cell != cell else cell for cell in cells], TEXT)


def _page(row: dict[str, Any], url_column: str) -> Page:
    name = next((name for name in row if plain_name(name) == plain_name(url_column)), "")
    page = page_from_row(row.pop(name, None), row, "the row", in_batch=True)
    if page.error and page.error.code is not Code.HTTP_STATUS:
        page.html = None
    return page


def _paths(files: Any) -> Iterator[str]:
    if isinstance(files, str | os.PathLike):
        yield str(files)
    elif _is_one_batch(files):
        yield from _as_arrow(files).column(0).to_pylist()
    else:
        for each in files:
            yield from _paths(each)


def _answer_batches(paths: Iterable[str]) -> Iterator[Any]:
    rows, size = [], 0
    for path in paths:
        if not (archive := ListFile(path, None)).is_archive:
            raise ValueError(f"{path} is not a WARC file")
        for page in archive:
            if not page.passed_over:
                rows.append(_answer_row(page))
                size += len(page.html or "")
            if size >= _BYTES_IN_A_BATCH or len(rows) >= _ROWS_AT_ONCE:
                yield _answer_batch(rows)
                rows, size = [], 0
    if rows:
        yield _answer_batch(rows)


def _answer_row(page: Page) -> dict[str, Any]:
    """As `page_from_our_row` reads it."""
    row: dict[str, Any] = {"url": page.url, "id": page.job_id, "html": page.html}
    row |= {"title_hint": page.title_hint, "base_url": page.base_url}
    row["origin"] = json.dumps(page.origin)
    if fetch := page.fetch:
        row |= {"final_url": fetch.final_url, "status": fetch.status, "rendered": fetch.rendered}
        row |= {"fetched_at": fetch.timestamp, "headers": json.dumps(fetch.headers)}
    if page.error:
        row |= {"error": page.error.code.value, "error_message": page.error.message}
    return row


def _answer_batch(rows: list[dict[str, Any]]) -> Any:
    columns = _ANSWER_COLUMNS.items()
    return pa.record_batch({n: array([row.get(n) for row in rows], kind) for n, kind in columns})
