"""How a run went: its counts, and the fault that stopped it, if one did."""

import asyncio
import logging
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Self

from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)

FAULT = "htmlparse/fault"
OUTCOME = "htmlparse/outcome/"
FIRST_ERROR = "htmlparse/first_error"
SKIPPED = "htmlparse/skipped/"
EARLIER_OK = "htmlparse/earlier_ok"
EARLIER_FAILURES = "htmlparse/earlier_failures"
_stopping: set[asyncio.Future[None]] = set()


def is_stopping(crawler: Crawler) -> bool:
    """Whether the run has met a fault, or Scrapy is closing it for any other reason."""
    slot = crawler.engine._slot
    return slot is None or bool(slot.closing or crawler.stats.get_value(FAULT))


def stop_run(crawler: Crawler, cause: str) -> None:
    """End the run, unsuccessfully. The first cause is the one that the user is told."""
    if crawler.stats.get_value(FAULT):
        return
    crawler.stats.set_value(FAULT, cause)
    logger.debug("Stopping: %s", cause)
    if crawler.engine.running:
        task = asyncio.ensure_future(crawler.engine.close_spider_async(reason="fault"))
        _stopping.add(task)
        task.add_done_callback(_stopping.discard)


@dataclass
class Summary:
    """The JSON summary of a run; the fields are its keys."""

    version: int = 1
    status: str = "failed"
    """finished, interrupted or failed."""
    error: str | None = None
    started_at: str = ""
    seconds: float = 0
    records: int = 0
    outcomes: dict[str, int] = field(default_factory=dict)
    skipped: dict[str, int] = field(default_factory=dict)
    """Inputs that needed no record: repeated, resumed or unchanged."""
    earlier_failures: int = 0
    """Those that a resumed run found in its output, and did not try again."""
    outputs: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, stats: dict[str, Any], started: datetime, fault: str | None) -> Self:
        outcomes, skipped = counts(stats, OUTCOME), counts(stats, SKIPPED)
        error = fault or stats.get(FAULT)
        reason = stats.get("finish_reason", "shutdown")
        worked = outcomes.get("ok") or skipped.get("unchanged") or stats.get(EARLIER_OK)
        if not error and reason != "shutdown" and FIRST_ERROR in stats and not worked:
            error = f"every input failed; the first: {stats[FIRST_ERROR]}"
        return cls(
            status="failed" if error else "interrupted" if reason == "shutdown" else "finished",
            error=error,
            started_at=started.isoformat(timespec="seconds").replace("+00:00", "Z"),
            seconds=round((datetime.now(UTC) - started).total_seconds(), 2),
            records=sum(outcomes.values()),
            outcomes=outcomes,
            skipped=skipped,
            earlier_failures=stats.get(EARLIER_FAILURES, 0),
        )


def counts(stats: dict[str, Any], prefix: str) -> dict[str, int]:
    found = {key.removeprefix(prefix): n for key, n in stats.items() if key.startswith(prefix)}
    return dict(sorted(found.items(), key=lambda pair: -pair[1]))
