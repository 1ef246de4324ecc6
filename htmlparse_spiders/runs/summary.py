"""How a run went, as data."""

from dataclasses import dataclass
from typing import Any


@dataclass(kw_only=True)
class Summary:
    """The fields are the keys of the JSON summary."""

    version: int = 1
    status: str
    """finished, interrupted or failed."""
    error: str | None
    stop_reason: str | None
    """For an interrupted run, Scrapy's name for the cause, such as "closespider_timeout"."""
    started_at: str
    seconds: float
    records: int
    outcomes: dict[str, int]
    skipped: dict[str, int]
    """Inputs that needed no record, by reason."""
    skipped_examples: dict[str, str]
    """A URL or a path for each of those reasons."""
    changes: dict[str, int]
    limits: dict[str, dict[str, Any]]
    """For each that kept links from being followed, their number and an example."""
    notes: list[str]
    earlier_failures: int
    """Those that a resumed run found in its output, and did not try again."""
    outputs: list[str]
    output_bytes: int | None
    """The size in which it left the first local one. A report knows by this whose summary it is."""
