"""The spider behind `htmlparse export`."""

import sys
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any, Self

from scrapy.crawler import Crawler

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.exporters import STORED_FIELDS
from htmlparse_spiders.output.rows import ROW_COLUMNS, Row, Table
from htmlparse_spiders.runs.stored_records import (
    Failures,
    is_torn,
    read_record,
    record_lines,
)
from htmlparse_spiders.spiders.replaying import ReplayingSpider


class ExportSpider(ReplayingSpider):
    """It reads the file once to check it, so that a mistake shows before the output is touched."""

    name = "export"
    how_to_go_on = "To start again, run the same command with --overwrite."

    def __init__(self, *, records: Path, table: Table | None, **others: Any) -> None:
        super().__init__(**others)
        self._table = table
        self._path, self._failures, self._last_line = records, Failures(), 0
        self._field_names: dict[str, None] = {}
        if records.exists() and not records.is_file():
            raise RunError(f"{records} is not a file")
        for number, line in record_lines(records):
            if is_torn(line):
                print(f"warning: line {number} of {records} is unfinished", file=sys.stderr)
                break
            record = read_record(line, number, records)
            self._failures.note(number, record)
            self._field_names |= dict.fromkeys(record.get("fields") or ())
            self._last_line = number
            if table:
                table.note(record)
        if table:
            table.check()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        outputs = (Path(name).resolve() for name in crawler.settings.getdict("FEEDS"))
        if spider._path.resolve() in outputs:
            raise RunError(f"{spider._path} is both the input and the output")
        spider.run.must_have_a_success = False
        STORED_FIELDS.give(crawler, spider._field_names)
        if spider._table:
            ROW_COLUMNS.give(crawler, spider._table.columns)
        return spider

    async def stored_records(self) -> AsyncIterator[Record | Row]:
        for item in self._rows(self._table) if self._table else self._records():
            yield item

    def _rows(self, table: Table) -> Iterator[Row]:
        rows, records, failed = 0, 0, Counter[str]()
        for record in self._records():
            own = list(table.rows(record))
            yield from own
            rows, records = rows + len(own), records + 1
            if record.outcome != "ok":
                how = "cut short, with some pages missing" if own else "failed, and gave none"
                failed[how] += 1
        line = f"{rows:,} row{'s' * (rows != 1)} from {records:,} record{'s' * (records != 1)}"
        self.run.closing_line = line + "".join(f" ({n:,} {how})" for how, n in failed.items())

    def _records(self) -> Iterator[Record]:
        try:
            for number, line in record_lines(self._path):
                if number > self._last_line:  # a crawl may be adding more
                    return
                if number not in self._failures.replaced:
                    yield read_record(line, number, self._path)
        except RunError as error:
            self.run.fail(str(error))
