"""Telling how a run went: its summary file, and its closing lines."""

from pathlib import Path

from scrapy.crawler import Crawler

from htmlparse_spiders.options import options_of
from htmlparse_spiders.output.files import json_bytes, write_atomically
from htmlparse_spiders.output.run_note import read_note, write_note
from htmlparse_spiders.runs.run import Run, run_of
from htmlparse_spiders.runs.summary import Summary

_EXPECTED = ("repeated", "joined", "resumed", "unchanged", "too_old", "over_limit")
"""Reasons to skip that need no line of their own."""
_HINTS = {"noindex": " (--keep-noindex gives them records)"}
_LIMITS = {
    "max_depth": "beyond --max-depth",
    "max_pages": "beyond --max-pages",
    "calendar": "into an endless calendar",
    "series": "into an endless series of numbered pages",
    "growing_path": "to paths that keep growing",
    "filters": "to more combinations of filters",
    "log_out": "that would log you out",
    "action": "that could change the site in your name",
    "outside_folder": "outside the start URL's folder (--include chooses others)",
    "excluded": "left out by --include or --exclude",
    "nofollow": "marked nofollow",
    "unread": "to stored pages that failed when read again for their links",
}


def conclude(crawler: Crawler) -> tuple[Summary, list[str]]:
    """Write the summary, if one was asked for. Gives it, and the lines for the user."""
    run = run_of(crawler)
    summary = run.summary()
    if path := options_of(crawler).summary:
        try:
            write_atomically(Path(path), json_bytes(vars(summary), indent=2) + b"\n")
        except OSError as error:
            summary.status, summary.error = "failed", f"cannot write {path}: {error.strerror}"
    if run.output and (note := read_note(run.output)):
        # A run that failed for its pages has still been through them all.
        can_go_on = bool(note.get("can_go_on")) and not run.has_reached_its_end
        write_note(run.output, note | {"can_go_on": can_go_on, "summary": vars(summary)})
    return summary, _lines(summary, run)


def _lines(summary: Summary, run: Run) -> list[str]:
    lines = []
    if run.closing_line is not None:
        lines += [run.closing_line] if run.closing_line else []
    elif summary.records or summary.skipped or summary.status == "finished":
        line = (
            f"{summary.records:,} record{'s' * (summary.records != 1)} in {summary.seconds:.1f} s"
        )
        if summary.outcomes:
            line += f": {_counted(summary.outcomes)}"
        lines.append(line + (f" (skipped {_counted(summary.skipped)})" if summary.skipped else ""))
    if summary.changes:
        lines.append(f"Since the last run: {_counted(summary.changes)}.")
    for name, example in summary.skipped_examples.items():
        if name not in _EXPECTED:
            count, hint = summary.skipped[name], _HINTS.get(name, "")
            lines.append(f"Skipped ({name}): {count:,}{hint}, as {example}")
    for name, stopped in summary.limits.items():
        links = f"{stopped['links']:,} link{'s' * (stopped['links'] != 1)}"
        lines.append(f"Not followed ({name}): {links} {_LIMITS[name]}, as {stopped['example']}")
    lines += summary.notes
    if kept := summary.earlier_failures:
        lines.append(f"Failures kept from before: {kept:,}. --retry-failed fetches them again.")
    if summary.error:
        lines.append(f"error: {' '.join(summary.error.split())}")
    elif reason := summary.stop_reason:
        setting = "MEMUSAGE_LIMIT_MB" if reason == "memusage_exceeded" else reason.upper()
        is_setting = setting.startswith(("CLOSESPIDER_", "MEMUSAGE_"))
        cause = f" by {setting} ({reason})" if is_setting else f" ({reason})"
        line = f"Stopped before the end{'' if reason == 'shutdown' else cause}."
        lines.append(f"{line} {run.how_to_go_on}".strip())
    return lines


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())
