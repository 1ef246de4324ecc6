"""Running one crawl to its end, for `scrapy crawl` and `htmlparse` alike."""

import logging
import resource
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, Crawler

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.output.files import json_bytes, write_atomically
from htmlparse_spiders.output.run import Summary

logger = logging.getLogger(__name__)

EXIT_STATUS = {"finished": 0, "failed": 1, "interrupted": 130}
_OPEN_FILES = 10_240


def run_crawl(process: AsyncCrawlerProcess, crawler: Crawler, arguments: dict[str, Any]) -> int:
    """Crawl, say on standard error how it went, and give the exit status."""
    started = datetime.now(UTC)
    allow_more_open_files()
    task = process.crawl(crawler, **arguments)
    process.start()
    raised = task.exception() if task.done() and not task.cancelled() else None
    if raised and not isinstance(raised, RunError):
        logger.info("The crawl could not start", exc_info=raised)  # shown by --verbose
    stats = crawler._stats.get_stats() if crawler._stats else {}
    summary = Summary.of(stats, started, (str(raised) or repr(raised)) if raised else None)
    summary.outputs = list(map(str, crawler.settings.getdict("FEEDS")))
    if path := crawler.settings["HTMLPARSE_SUMMARY"]:
        try:
            write_atomically(Path(path), json_bytes(vars(summary), indent=2) + b"\n")
        except OSError as error:
            summary.status, summary.error = "failed", f"cannot write {path}: {error.strerror}"
    for line in _closing_lines(summary, crawler):
        print(line, file=sys.stderr)
    return EXIT_STATUS[summary.status]


def _closing_lines(summary: Summary, crawler: Crawler) -> list[str]:
    lines = []
    if line := getattr(crawler.spider, "closing_line", ""):
        lines.append(line)
    elif summary.records or summary.skipped or summary.status == "finished":
        line = (
            f"{summary.records:,} record{'s' * (summary.records != 1)} in {summary.seconds:.1f} s"
        )
        if summary.outcomes:
            line += f": {_counted(summary.outcomes)}"
        lines.append(line + (f" (skipped {_counted(summary.skipped)})" if summary.skipped else ""))
    if kept := summary.earlier_failures:
        lines.append(f"Failures kept from before: {kept:,}. --retry-failed fetches them again.")
    if summary.error:
        lines.append(f"error: {' '.join(summary.error.split())}")
    elif summary.status == "interrupted":
        advice = getattr(crawler.spider, "how_to_go_on", "")
        lines.append(f"Stopped before the end. {advice}".strip())
    return lines


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def allow_more_open_files() -> None:
    """The usual soft limit, 256 or 1,024, is too few for the connections of a wide crawl."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    if 0 <= soft < wanted:
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
