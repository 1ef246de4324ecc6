"""What only a run's summary knows: how it ended, its limits, and what it skipped."""

import json
from pathlib import Path
from typing import Any

from htmlparse_spiders.errors import RunError, cause_of
from htmlparse_spiders.report.causes import LIMITS, TRAP
from htmlparse_spiders.report.markup import Markup, link, not_measured, panel, prose, table, tag
from htmlparse_spiders.runs.summary import Summary


def run_panels(path: Path | None) -> tuple[Markup, Markup]:
    """A warning for the top of the page, if the run did not finish; and the panel of limits."""
    if path is None:
        needed = not_measured("`--summary FILE`. Then give the report that same option")
        return Markup(), panel("Limits reached", "", needed)
    try:
        summary = json.loads(path.read_bytes())
        if summary["version"] > Summary.version:
            raise RunError(f"{path} was written by a newer htmlparse; upgrade to read it")
        return _warning(summary), _limits(summary)
    except OSError as error:
        raise RunError(f"cannot read {path}: {cause_of(error)}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise RunError(f"{path} is not a summary that htmlparse wrote") from None


def _warning(summary: dict[str, Any]) -> Markup:
    if summary["status"] == "finished":
        return Markup()
    if summary["status"] == "failed":
        return panel("The run failed", "", tag("p", summary["error"]), role="alert")
    advice = prose("Some inputs have no record yet. Run the same command with `--resume`.")
    return panel("The run was cut short", summary.get("stop_reason") or "", advice, role="alert")


def _limits(summary: dict[str, Any]) -> Markup:
    rows = (
        (name, f"{stopped['links']:,}", link(stopped["example"]), prose(LIMITS.get(name, TRAP)))
        for name, stopped in summary.get("limits", {}).items()
    )
    limits = table(("Limit", "Links not followed", "For example", "What helps"), rows, "pages")
    notes = list(summary.get("notes", ()))
    if skipped := ", ".join(f"{n:,} {reason}" for reason, n in summary["skipped"].items()):
        notes.insert(0, f"Skipped, with no record: {skipped}.")
    when = f"in the run of {summary['started_at']}"
    return panel("Limits reached", when, limits, *(tag("p", n, class_="muted") for n in notes))
