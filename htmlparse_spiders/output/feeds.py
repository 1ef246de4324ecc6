"""Scrapy's feed export, made to store each record at once or stop the run."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.feedexport import FeedExporter, FeedSlot, FileFeedStorage
from scrapy.settings import BaseSettings
from scrapy.utils.conf import feed_complete_default_values_from_settings

from htmlparse_spiders.errors import RunError, cause_of
from htmlparse_spiders.output.feed_options import JSON_LINES
from htmlparse_spiders.output.files import open_alone
from htmlparse_spiders.output.resume import drop_replaced_failures, mend_last_line
from htmlparse_spiders.output.run import FAULT, stop_run


def is_resumable(settings: BaseSettings) -> bool:
    feeds = settings.getdict("FEEDS")
    if len(feeds) != 1:
        return False
    [(uri, given)] = feeds.items()
    options = feed_complete_default_values_from_settings(given, settings, str(uri))
    return (
        _is_plain_json_lines(options)
        and not re.search(r"^(?!file:)\w{2,}://|^stdout:|%\((batch_|time)", str(uri))
        and not options["fields"]
    )


def _is_plain_json_lines(options: dict[str, Any]) -> bool:
    return options["format"] in JSON_LINES and "postprocessing" not in options


class LockedFileStorage(FileFeedStorage):
    """A local file that one run writes at a time, and that no second run makes invalid."""

    def __init__(self, uri: str, *, feed_options: dict[str, Any]) -> None:
        super().__init__(uri, feed_options=feed_options)
        self._options = feed_options
        self.mended_inputs: set[bytes] | None = None
        """Set when the file may hold outdated failures; see `drop_replaced_failures`."""

    def open(self, spider: Spider) -> IO[bytes]:
        path = Path(self.path)
        file = open_alone(path)
        if not path.is_file() or not path.stat().st_size:
            return file
        if getattr(spider, "resume", False):
            mend_last_line(path)
        elif self._options.get("overwrite"):
            file.truncate(0)
        elif self._options.get("keep"):
            ways = "--resume to go on with it, or " if _is_plain_json_lines(self._options) else ""
            raise RunError(f"{path} already holds results; pass {ways}--overwrite to replace it")
        elif self._options["format"] not in JSON_LINES:
            raise RunError(
                f"adding to {path} would make it invalid; replace it with -O, or write .jsonl"
            )
        elif _is_plain_json_lines(self._options):
            mend_last_line(path)
        return file

    def store(self, file: IO[bytes]) -> None:
        with file:
            file.flush()
            if Path(self.path).is_file():
                os.fsync(file.fileno())
            if self.mended_inputs is not None:
                drop_replaced_failures(Path(self.path), self.mended_inputs)


class StrictFeedExporter(FeedExporter):
    """Scrapy's own buffers its writes, and only logs the ones that fail."""

    def __init__(self, crawler: Crawler) -> None:
        try:
            super().__init__(crawler)
        except NotConfigured:
            if not (feeds := crawler.settings.getdict("FEEDS")):
                raise
            names = ", ".join(map(str, feeds))
            raise RunError(f"cannot write {names}: unknown or unusable format or storage") from None

    def open_spider(self, spider: Spider) -> None:
        super().open_spider(spider)
        try:
            for slot in self.slots:
                slot.start_exporting()
        except (RunError, OSError) as error:
            self._stop(self.slots[0], error)
            self.slots = [slot for slot in self.slots if slot.file]

    def item_scraped(self, item: Any, spider: Spider) -> None:
        if self.crawler.stats.get_value(FAULT):
            return  # a record after a torn one would be torn too
        try:
            super().item_scraped(item, spider)
            for slot in self.slots:
                if slot.file:
                    slot.file.flush()
        except Exception as error:  # whatever it was, this record is not stored
            self._stop(self.slots[0], error)

    async def _close_slot(self, slot: FeedSlot, spider: Spider) -> None:
        stats = self.crawler.stats
        if stats.get_value(FAULT) and slot.format in JSON_LINES and slot.file:
            # Closing would try the failed write again, and log it again.
            with suppress(OSError):
                slot.file.close()
            return
        try:
            await super()._close_slot(slot, spider)
        except OSError as error:
            self._stop(slot, error)
        if stats.get_value(f"feedexport/failed_count/{type(slot.storage).__name__}"):
            stop_run(self.crawler, f"cannot store {slot.uri}; the log has the cause")

    def _stop(self, slot: FeedSlot, error: Exception) -> None:
        if isinstance(error, RunError):
            stop_run(self.crawler, str(error))
            return
        name = getattr(error, "filename", None) or slot.uri.replace("stdout:", "to standard output")
        stop_run(self.crawler, f"cannot write {name}: {cause_of(error)}")
