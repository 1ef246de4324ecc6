"""Scrapy's feed export, made to store each record at once or stop the run."""

import codecs
import io
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self, cast

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.feedexport import FeedExporter, FeedSlot, FileFeedStorage
from scrapy.settings import BaseSettings
from scrapy.utils.conf import feed_complete_default_values_from_settings
from scrapy.utils.defer import ensure_awaitable

from htmlparse_spiders.errors import RunError, cause_of
from htmlparse_spiders.options import options_of
from htmlparse_spiders.output.feed_options import JSON_LINES
from htmlparse_spiders.output.files import open_alone
from htmlparse_spiders.output.run_note import note_path, write_note
from htmlparse_spiders.runs.resume import drop_replaced_failures, mend_last_line
from htmlparse_spiders.runs.run import Run, run_of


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
    is_utf_8 = (options["encoding"] or "utf8").lower().replace("-", "") in ("utf8", "ascii")
    return options["format"] in JSON_LINES and is_utf_8 and "postprocessing" not in options


class _StoppingFile(io.BufferedWriter):
    """It reports its first failed write and drops the rest.

    Raised, the error would come again from each exporter and compressor that closes it.
    """

    def __init__(self, file: Any, on_error: Callable[[OSError], None]) -> None:
        super().__init__(file.detach())
        self._on_error, self._has_failed = on_error, False

    def write(self, content: Any, /) -> int:
        self._attempt(super().write, content)
        return len(content)

    def flush(self) -> None:
        self._attempt(super().flush)

    def _attempt(self, step: Callable[..., object], *arguments: Any) -> None:
        try:
            if not self._has_failed:
                step(*arguments)
        except OSError as error:
            self._has_failed = True
            self._on_error(error)


class LockedFileStorage(FileFeedStorage):
    """A local file that one run writes at a time, and that no second run makes invalid."""

    def __init__(self, uri: str, run: Run, *, feed_options: dict[str, Any]) -> None:
        super().__init__(uri, feed_options=feed_options)
        self._run, self._options = run, feed_options
        self._file: IO[bytes] | None = None
        self._is_new = self._is_replaced = False
        self.mended_inputs: set[bytes] | None = None
        """Set when the file may hold outdated failures; see `drop_replaced_failures`."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any]) -> Self:
        return cls(uri, run_of(crawler), feed_options=feed_options)

    def claim(self, spider: Spider) -> None:
        """Lock the file and check it, so that a mistake shows before the first fetch."""
        path = Path(self.path)
        self._is_new = not path.exists()
        self._file = _StoppingFile(open_alone(path), self._stop)
        if not path.is_file() or not path.stat().st_size:
            return
        if options_of(spider.crawler).resumes:
            mend_last_line(path)
        elif self._options.get("overwrite"):
            self._is_replaced = True
        elif self._options.get("keep") or self._options.get("mode") == "create":
            ways = "--resume to go on with it, or " if _is_plain_json_lines(self._options) else ""
            raise RunError(f"{path} already holds results; pass {ways}--overwrite to replace it")
        elif self._options["format"] not in JSON_LINES and not self._adds_bare_rows():
            raise RunError(
                f"adding to {path} would make it invalid; replace it with -O, or write .jsonl"
            )
        elif _is_plain_json_lines(self._options):
            mend_last_line(path)

    def open(self, spider: Spider) -> IO[bytes]:
        if self._file is None:
            self.claim(spider)
        assert self._file
        if self._is_replaced:
            self._file.truncate(0)
        path = Path(self.path)
        self._run.output = self._run.output or path
        if self._run.command and self._options["format"] in (*JSON_LINES, "json"):
            write_note(path, self._run.command | {"can_go_on": is_resumable(spider.settings)})
        else:
            with suppress(OSError):
                note_path(path).unlink()
        return self._file

    def store(self, file: IO[bytes]) -> None:
        try:
            with file:
                file.flush()
                if Path(self.path).is_file():
                    os.fsync(file.fileno())
                if self.mended_inputs is not None and not self._run.fault:
                    drop_replaced_failures(Path(self.path), self.mended_inputs)
        except OSError as error:
            self._stop(error)

    def leave_unwritten(self) -> None:
        """For a feed that got no item, and is not to be stored empty."""
        if self._file and self._is_new:
            Path(self.path).unlink(missing_ok=True)
            self._file.close()
        elif self._file:
            self.store(self._file)

    def _stop(self, error: OSError) -> None:
        self._run.fail(f"cannot write {self.path}: {cause_of(error)}")

    def _adds_bare_rows(self) -> bool:
        options = self._options
        has_header = options["item_export_kwargs"].get("include_headers_line", True)
        return options["format"] == "csv" and not has_header


class StrictFeedExporter(FeedExporter):
    """Scrapy's own buffers its writes, and only logs the ones that fail."""

    def __init__(self, crawler: Crawler) -> None:
        self._run = run_of(crawler)
        try:
            super().__init__(crawler)
        except NotConfigured:
            if not (feeds := crawler.settings.getdict("FEEDS")):
                raise
            names = ", ".join(map(str, feeds))
            raise RunError(f"cannot write {names}: unknown or unusable format or storage") from None
        for uri, options in self.feeds.items():
            try:
                codecs.lookup(options["encoding"] or "utf-8")
            except LookupError as error:
                raise RunError(f"cannot write {uri}: {error} (FEED_EXPORT_ENCODING)") from None
        crawler.signals.connect(self._check_stored, signals.feed_slot_closed)

    async def open_spider(self, spider: Spider) -> None:  # type: ignore[override]
        super().open_spider(spider)
        if len(self.slots) < len(self.feeds):
            self._run.fail("an output's name has a %(placeholder)s that the spider lacks")
            self.slots = []
        try:
            # All are checked before any is emptied.
            for slot in self.slots:
                if isinstance(slot.storage, LockedFileStorage):
                    slot.storage.claim(spider)
            for slot in self.slots:
                if slot.store_empty:
                    await _call(slot.start_exporting)
        except Exception as error:  # an exporter's options can be wrong in any way
            self._stop(slot, error)
            self.slots = [slot for slot in self.slots if slot.exporter]

    async def item_scraped(self, item: Any, spider: Spider) -> None:  # type: ignore[override, unused-ignore]
        if self._run.fault:
            return  # a record after a torn one would be torn too
        try:
            await _call(super().item_scraped, item, spider)
            for slot in self.slots:
                if slot.file:
                    slot.file.flush()
        except Exception as error:  # whatever it was, this record is not stored
            self._stop(self.slots[0], error)

    async def close_spider(self, spider: Spider) -> None:
        self.slots = [slot for slot in self.slots if await self._finish(slot)]
        await super().close_spider(spider)

    async def _finish(self, slot: FeedSlot) -> bool:
        """Write the feed's end, and say whether Scrapy is to store it."""
        try:
            if not (slot.itemcount or slot.store_empty):
                if isinstance(slot.storage, LockedFileStorage):
                    slot.storage.leave_unwritten()
                return False
            if slot.itemcount:
                await _call(slot.finish_exporting)
            if slot.file and (slot.itemcount or self._run.fault):
                slot.file.flush()
        except OSError as error:
            self._stop(slot, error)
            with suppress(OSError):  # or Python would try the write again as it exits
                cast(IO[bytes], slot.file).close()
            return False
        return True

    def _check_stored(self, slot: FeedSlot) -> None:
        if self.crawler.stats.get_value(f"feedexport/failed_count/{type(slot.storage).__name__}"):
            self._run.fail(f"cannot store {slot.uri}; the log has the cause")

    def _stop(self, slot: FeedSlot, error: Exception) -> None:
        if isinstance(error, RunError):
            self._run.fail(str(error))
            return
        name = getattr(error, "filename", None) or slot.uri.replace("stdout:", "to standard output")
        self._run.fail(f"cannot write {name}: {cause_of(error)}")


async def _call(method: Callable[..., Any], *arguments: Any) -> None:
    """For the methods that are coroutines from Scrapy 2.20 on."""
    await ensure_awaitable(method(*arguments))


def resumed_storage(crawler: Crawler) -> LockedFileStorage:
    """The one output of a run that `is_resumable`."""
    feeds = crawler.get_extension(StrictFeedExporter)
    storage = feeds.slots[0].storage if feeds else None
    if not isinstance(storage, LockedFileStorage):
        raise RunError("resume cannot be used with this project's FEED_STORAGES or feed exporter")
    return storage


def resumable_path(crawler: Crawler) -> Path | None:
    """The output's, if it is a file that a later run could go on with."""
    feeds = crawler.get_extension(StrictFeedExporter) if is_resumable(crawler.settings) else None
    storage = feeds.slots[0].storage if feeds and feeds.slots else None
    path = Path(storage.path) if isinstance(storage, LockedFileStorage) else None
    return path.resolve() if path and path.is_file() else None
