"""What only the run knows: how it ended, how to run it again, and what it passed over."""

from collections.abc import Collection

from htmlparse_spiders.options import OPTIONS
from htmlparse_spiders.report.causes import LIMITS, SKIPPED, TRAP, explain
from htmlparse_spiders.report.markup import (
    Markup,
    command,
    link,
    not_measured,
    panel,
    prose,
    table,
    tag,
)
from htmlparse_spiders.report.past_run import PastRun

_TIMES_AS_MUCH = 4


def warning(run: PastRun) -> Markup:
    """For the top of the page, if the run did not finish."""
    summary = run.summary or {}
    if summary.get("status") == "failed":
        return panel("The run failed", "", tag("p", summary["error"]), role="alert")
    if is_cut_short(run):
        advice = prose("Some inputs have no record yet. The command under “Run again” goes on.")
        cause = "or is still running" if run.was_killed else summary.get("stop_reason") or ""
        return panel("The run was cut short", cause, advice, role="alert")
    if run.foreign_summary:
        text = f"{run.foreign_summary} is another run’s. This one may not have reached its end."
        return panel("The summary does not fit", "", tag("p", text), role="alert")
    return Markup()


def is_cut_short(run: PastRun) -> bool:
    return run.was_killed or (run.summary or {}).get("status") == "interrupted"


def run_again(run: PastRun, causes: Collection[str]) -> Markup:
    """One command, with what helps each of the causes that a retry can mend."""
    retried = [cause for cause in map(explain, causes) if cause.is_retried]
    if not (retried or is_cut_short(run)):
        return Markup()
    more: dict[str, list[str]] = {}
    for cause in retried:
        for name, values in (cause.options or {}).items():
            more[name] = [*more.get(name, ()), *values] if name == "set" else values
    for name in more.keys() & {"timeout", "max_size"}:
        if given := run.value(name):
            used, advised = (OPTIONS[name].read(each, name) for each in (given, *more[name]))
            if _TIMES_AS_MUCH * used > advised:
                more[name] = [f"{_TIMES_AS_MUCH * used:.0f}"]
    if run.value("render"):
        more.pop("render", None)
    return panel("Run again", "to fetch what failed", command(run.retry(more)), what_it_lacks(run))


def what_it_lacks(run: PastRun) -> Markup:
    if not run.options:
        return prose("The crawl’s own options are not known: add them.", "muted")
    secrets = ", ".join(run.left_out)
    return tag("p", f"Add what was not kept, being secret: {secrets}.") if secrets else Markup()


def passed_over(run: PastRun) -> Markup:
    if not (summary := run.summary):
        needed = "to have ended, and `--summary FILE` unless `htmlparse crawl -o` wrote this file"
        return panel("Passed over", "", not_measured(needed))
    examples = summary.get("skipped_examples", {})
    rows = [
        (name, f"{stopped['links']:,}", link(stopped["example"]), prose(LIMITS.get(name, TRAP)))
        for name, stopped in summary.get("limits", {}).items()
    ] + [
        (name, f"{count:,}", link(examples.get(name, "")), prose(SKIPPED.get(name, "")))
        for name, count in summary["skipped"].items()
    ]
    listing = table(("Reason", "URLs", "For example", "What helps"), rows, "pages stacked")
    notes = (tag("p", note, class_="muted") for note in summary.get("notes", ()))
    return panel("Passed over", f"in the run of {summary['started_at']}", listing, *notes)
