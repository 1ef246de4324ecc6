"""The Parquet feed exporter."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.formats.shapes import Shape
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.rows import ROW_COLUMNS, Row
from htmlparse_spiders.support.extras import require_extra

_ROWS_IN_A_BATCH = 32
_BYTES_IN_A_ROW_GROUP = 8 * 1024 * 1024
# Statistics and dictionaries for the long texts would only cost time and memory.
_SHORT_COLUMNS = ("error", "status", "change", "language", "lang", "page_type", "publisher")
_SORTABLE_COLUMNS = ("url", "fetched_at", "published_at", *_SHORT_COLUMNS)


class ParquetExporter(BaseItemExporter):
    """Scrapy imports every exporter at start-up, so this one loads pyarrow only when it is made."""

    def __init__(self, file: Any, rows: Mapping[str, Shape] | None = None, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        require_extra("parquet", "pyarrow")
        ours = import_module("htmlparse_spiders.output.arrow")
        table = ours.Columns(rows) if rows else None
        self._schema = table.schema if table else ours.SCHEMA
        self._batch_of = table.batch if table else ours.record_batch
        self._arrow = import_module("pyarrow")
        known, chosen = self._schema.names, self.fields_to_export
        if unknown := [name for name in chosen or () if name not in known]:
            raise RunError(f"Parquet has no column {unknown[0]!r}; choose from {', '.join(known)}")
        self._names = chosen if isinstance(chosen, Mapping) else {n: n for n in chosen or known}
        self._records: list[Mapping[str, Any]] = []
        self._batches: list[Any] = []
        self._bytes = 0
        self._writer = import_module("pyarrow.parquet").ParquetWriter(
            file,
            self._table().schema,
            compression="zstd",
            compression_level=1,
            use_dictionary=_SHORT_COLUMNS,
            write_statistics=list(_SORTABLE_COLUMNS),
        )

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: Any, **options: Any) -> Self:
        return cls(file, ROW_COLUMNS.of(crawler), **options)

    def export_item(self, item: Any) -> None:
        """Another kind of item keeps its values, in `fields`."""
        is_record = isinstance(item, Record | Row)
        self._records.append(item if is_record else {"fields": ItemAdapter(item).asdict()})
        if len(self._records) >= _ROWS_IN_A_BATCH:
            self._convert()
        if self._bytes >= _BYTES_IN_A_ROW_GROUP:
            self._write()

    def finish_exporting(self) -> None:
        self._convert()
        self._write()
        self._writer.close()

    def _convert(self) -> None:
        if self._records:
            self._batches.append(batch := self._batch_of(self._records))
            self._bytes += batch.get_total_buffer_size()
            self._records.clear()

    def _write(self) -> None:
        if self._batches:
            table, self._batches, self._bytes = self._table(), [], 0
            self._writer.write_table(table)

    def _table(self) -> Any:
        table = self._arrow.Table.from_batches(self._batches, self._schema)
        return table.select(list(self._names)).rename_columns(list(self._names.values()))
