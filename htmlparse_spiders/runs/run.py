"""One run's status, counts and stop."""

import asyncio
import logging
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.runs.engine import is_closing
from htmlparse_spiders.runs.summary import Summary
from htmlparse_spiders.support.parts import Part

logger = logging.getLogger(__name__)

_OUTAGES_NAMED = 5
_RUN = Part["Run"]("run")


class Run:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._started = datetime.now(UTC)
        self._close_reason = "shutdown"
        self._closing: asyncio.Task[None] | None = None
        self._copying: asyncio.Handle | None = None
        self._first_errors: dict[str, str] = {}
        self.outcomes: Counter[str] = Counter()
        self.skipped: Counter[str] = Counter()
        self._skipped_examples: dict[str, str] = {}
        self.earlier: Counter[str] = Counter()
        """The outcomes of the records that this run found stored, and keeps."""
        self.changes: Counter[str] = Counter()
        self.limits: dict[str, dict[str, Any]] = {}
        """For each limit that kept links from being followed, their number and an example."""
        self.notes: list[str] = []
        """What the user should know, though the run has coped with it."""
        self.fault: str | None = None
        """What stopped the run. After one, nothing more is stored."""
        self.input_error: str | None = None
        """Why the inputs were not read to their end. Those that were read still get records."""
        self.outages: list[str] = []
        """For each site that is mostly lost, why. The run goes on to its end, and then fails."""
        self.is_cut_short = False
        """Whether pages were left unfinished, even if Scrapy then ran out of work."""
        self.how_to_go_on = ""
        """What to tell a user whose run was cut short."""
        self.closing_line: str | None = None
        """What to say at the end, in place of the counts."""
        self.must_have_a_success = True
        """Whether it is a failure that every input failed."""
        self.estimate_inputs: Callable[[], int | None] = lambda: None
        """For the progress bar."""
        self.command: dict[str, Any] = {}
        """The arguments of `htmlparse crawl`, for the note beside its output."""
        self.output: Path | None = None
        """The first local file that it has begun to write records to."""
        self.is_watched = False
        """Whether one of our commands will tell the user how it went."""
        crawler.signals.connect(self._note_reason, signals.spider_closed)

    @property
    def is_stopping(self) -> bool:
        """Whether the run has met a fault, or Scrapy is closing it for any other reason."""
        return bool(self.fault) or is_closing(self._crawler)

    @property
    def has_reached_its_end(self) -> bool:
        """With its outputs stored."""
        return self._close_reason == "finished" and not self.fault

    @property
    def error(self) -> str | None:
        """What the user must be told, whatever the records say."""
        more = len(self.outages) - _OUTAGES_NAMED
        outages = self.outages[:_OUTAGES_NAMED] + [f"So too for {more:,} more sites."] * (more > 0)
        return self.fault or self.input_error or " ".join(outages) or None

    def fail(self, cause: str) -> None:
        """End the run, unsuccessfully. The first cause is the one that the user is told."""
        if self.fault:
            return
        self.fault = cause
        logger.log(logging.DEBUG if self.is_watched else logging.ERROR, "Stopping: %s", cause)
        # Before the engine runs there is nothing to close: the spider sees the fault, and ends.
        if self._crawler.engine.running:
            self._closing = asyncio.ensure_future(self._close())

    def fail_with(self, error: BaseException) -> None:
        """End the run for an error that is no one page's."""
        if isinstance(error, sqlite3.Error):  # a database that has a name reports for itself
            self.fail(f"cannot write a temporary file: {error}; make room, or set TMPDIR")
        elif isinstance(error, RunError):
            self.fail(str(error))
        elif not self.fault:
            logger.info("The run met a fault", exc_info=error)
            self.fail(f"the run met a fault (--verbose shows where): {error!r}"[:300])

    @contextmanager
    def stopping_on_faults(self) -> Iterator[None]:
        """For work that all pages depend on. Scrapy would log its error, and wait for ever."""
        try:
            yield
        except Exception as error:
            self.fail_with(error)

    def count(self, record: Record) -> None:
        self._tally(self.outcomes, record)
        if change := record.get("change"):
            self.changes[change] += 1
        self._crawler.stats.inc_value(f"htmlparse/outcome/{record.outcome}")

    def count_earlier(self, record: Record) -> None:
        self._tally(self.earlier, record)

    def skip(self, reason: str, example: str | None = None) -> None:
        """Count what gets no record. `example` is its URL or path."""
        self.skipped[reason] += 1
        if example:
            self._skipped_examples.setdefault(reason, example)
        if not self._copying:  # once for all that a turn of the loop skips: Scrapy's stats are slow
            self._copying = asyncio.get_running_loop().call_soon(self._copy_skipped)

    def summary(self) -> Summary:
        error, is_whole = self.error, self._close_reason == "finished"
        if self._close_reason == "start_error":
            error = error or "the start requests ended in an error, which is in the log"
        failures = self.outcomes + self.earlier
        worked = failures["ok"] or failures["stand_in"] or self.skipped["unchanged"] or self.changes
        if not error and is_whole and failures and not worked and self.must_have_a_success:
            [(commonest, _)] = failures.most_common(1)
            error = f"every input failed; for example: {self._first_errors[commonest]}"
        return Summary(
            status="failed" if error else "finished" if is_whole else "interrupted",
            error=error,
            stop_reason=None if error or is_whole else self._close_reason,
            started_at=self._started.isoformat(timespec="seconds").replace("+00:00", "Z"),
            seconds=round((datetime.now(UTC) - self._started).total_seconds(), 2),
            records=self.outcomes.total(),
            outcomes=dict(self.outcomes.most_common()),
            skipped=dict(self.skipped.most_common()),
            skipped_examples=dict(self._skipped_examples),
            changes=dict(self.changes.most_common()),
            limits=self.limits,
            notes=self.notes,
            earlier_failures=self.earlier.total() - self.earlier["ok"],
            outputs=list(map(str, self._crawler.settings.getdict("FEEDS"))),
            output_bytes=self.output.stat().st_size
            if self.output and self.output.is_file()
            else None,
        )

    def _tally(self, counts: Counter[str], record: Record) -> None:
        counts[record.outcome] += 1
        if record.get("error"):
            self._first_errors.setdefault(record.outcome, record["error"]["message"])

    def _copy_skipped(self) -> None:
        self._copying = None
        for reason, count in self.skipped.items():
            self._crawler.stats.set_value(f"htmlparse/skipped/{reason}", count)

    def _note_reason(self, reason: str) -> None:
        self._close_reason = "shutdown" if self.is_cut_short else reason

    async def _close(self) -> None:
        if not is_closing(self._crawler):
            await self._crawler.engine.close_spider_async(reason="fault")


def run_of(crawler: Crawler) -> Run:
    """It is kept on the crawler, since a run can fail before Scrapy has made any component."""
    return _RUN.made_once(crawler, lambda: Run(crawler))
