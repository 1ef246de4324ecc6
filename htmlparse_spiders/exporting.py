"""The spider behind `htmlparse export`: stored records go to a feed, as new ones do."""

import sys
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.http import Response

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.requests import request_for
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.runs.frontier import frontier_of
from htmlparse_spiders.runs.meta import pages_of
from htmlparse_spiders.runs.stored_records import (
    Failures,
    is_torn,
    read_head,
    read_record,
    record_lines,
)
from htmlparse_spiders.spiders.base import RecordSpider


class ExportSpider(RecordSpider):
    """It reads the file once to check it, so that a mistake shows before the output is touched."""

    name = "export"
    how_to_go_on = "To start again, run the same command with --overwrite."

    def __init__(self, *, records: Path, **others: Any) -> None:
        super().__init__(**others)
        self._path, self._failures, self._last_line = records, Failures(), 0
        self.field_names: dict[str, None] = {}
        """Of the user's own fields, which a CSV must know before its first row."""
        if records.exists() and not records.is_file():
            raise RunError(f"{records} is not a file")
        for number, line in record_lines(records):
            if is_torn(line):
                print(f"warning: line {number} of {records} is unfinished", file=sys.stderr)
                break
            record = read_head(line, number, records)
            self._failures.note(number, record)
            self.field_names |= dict.fromkeys(record.get("fields") or ())
            self._last_line = number

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        outputs = (Path(name).resolve() for name in crawler.settings.getdict("FEEDS"))
        if spider._path.resolve() in outputs:
            raise RunError(f"{spider._path} is both the input and the output")
        spider.run.must_have_a_success = False
        return spider

    async def start(self) -> AsyncIterator[Any]:
        # From a callback, unlike from here, Scrapy takes items only as fast as it stores them.
        yield request_for([Page(html=b"")], {}, callback=self._records)

    def _records(self, response: Response) -> Iterator[Record]:
        assert response.request
        frontier_of(self.crawler).ledger.note_safe(pages_of(response.request)[0])
        try:
            for number, line in record_lines(self._path):
                if number > self._last_line or self.run.is_stopping:  # a crawl may be adding more
                    return
                if number not in self._failures.replaced:
                    yield read_record(line, number, self._path)
        except RunError as error:
            self.run.fail(str(error))
