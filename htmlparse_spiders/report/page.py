"""The report: what to fix first, then what the crawl holds."""

import json
import math
import shlex
from collections import Counter
from importlib.resources import files
from itertools import islice, pairwise
from pathlib import Path

from htmlparse_spiders.report.causes import HARMLESS, WALLS, explain
from htmlparse_spiders.report.findings import CHANGES, DOUBTFUL_BELOW, Findings
from htmlparse_spiders.report.markup import (
    Markup,
    bars,
    counted,
    figure,
    link,
    more,
    not_measured,
    panel,
    prose,
    share,
    table,
    tag,
)
from htmlparse_spiders.report.reading import FIELDS, PAGE_FIELDS, Row
from htmlparse_spiders.report.run_panel import run_panels

_EXAMPLES = 10
_ROWS = 20
_CAUSES = 40
_LENGTHS = (1, 50, 100, 250, 500, 1000, 2500, 5000)
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta http-equiv="x-dns-prefetch-control" content="off"><meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">"""


class Report:
    def __init__(self, findings: Findings, records: Path, summary: Path | None) -> None:
        self._findings, self._records, self._summary = findings, records, summary
        self._total = findings.total

    def html(self) -> str:
        findings, name = self._findings, self._records.name
        web = files("htmlparse_spiders") / "web"
        style = "".join((web / sheet).read_text("utf-8") for sheet in ("style.css", "report.css"))
        note = f"{counted(self._total, 'record')} from {counted(findings.host_count(), 'host')}"
        if findings.skipped_lines:
            note += f"; unreadable lines left out: {findings.skipped_lines:,}"
        header = tag("header", tag("h1", "Crawl report ", tag("span", name)), tag("p", note))
        warning, limits = run_panels(self._summary)
        causes = findings.causes()
        shown = dict(islice(causes.items(), _CAUSES))
        main = tag(
            "main",
            warning,
            self._figures(),
            tag("div", self._overview(shown, len(causes)), self._hosts(), class_="columns"),
            *(self._cause(cause, count) for cause, count in shown.items()),
            self._broken_links(),
            limits,
            self._changes(),
            self._doubts(),
            tag("div", self._coverage(), self._lengths(), self._walls(), class_="columns"),
        )
        title = tag("title", f"Crawl report: {name}")
        return f"{_HEAD}{title}<style>{style}</style>{header}{main}</html>\n"

    def _figures(self) -> Markup:
        count, has_verdicts = self._findings.count, not self._findings.lacks("readable")
        readable = f"readable on their own ({share(count('readable'), self._total)})"
        return tag(
            "div",
            figure(f"{self._total:,}", "records"),
            figure(f"{count('readable'):,}", readable)
            if has_verdicts
            else figure("–", "readable: not measured"),
            figure(f"{count('unreadable'):,}", "not readable" if has_verdicts else "without text"),
            figure(f"{count('failed'):,}", "failed"),
            class_="figures",
        )

    def _overview(self, causes: dict[str, int], cause_count: int) -> Markup:
        names = {cause: tag("a", explain(cause).title, href=f"#{cause}") for cause in causes}
        counts: dict[str, int] = {names[cause]: count for cause, count in causes.items()}
        tones: dict[str, str] = {names[cause]: "bad" for cause in causes if cause not in HARMLESS}
        content = bars(counts, self._total, tones), more(cause_count, len(causes))
        return panel("What to fix", "of all records", *content)

    def _cause(self, name: str, count: int) -> Markup:
        cause, examples = explain(name), self._findings.examples(name, _EXAMPLES)
        rows = ((_place(row), row.message) for row in examples)
        return panel(
            cause.title,
            counted(count, "record"),
            prose(cause.advice),
            table((), rows, "pages halves"),
            more(count, len(examples)),
            self._command(name, cause.options),
            id=name,
        )

    def _command(self, outcome: str, options: str | None = None) -> Markup:
        path = str(self._records)
        path = f"./{path}" if path.startswith("-") else path
        command = shlex.join(["htmlparse", "report", path, "--urls", outcome])
        if options is not None:
            again = shlex.join([*options.split(), "-o", f"again-{outcome}.jsonl"])
            command += f" | htmlparse crawl - {again}"
        label = "List them: " if options is None else "Crawl just these, adding your own options: "
        return tag("p", label, tag("kbd", command), class_="command")

    def _hosts(self) -> Markup:
        rows = []
        for host, troubled, records, causes in self._findings.worst_hosts(_ROWS):
            counts = Counter[str](json.loads(causes))
            named = ", ".join(f"{cause} ({n:,})" for cause, n in counts.most_common(3))
            named += f" and {len(counts) - 3} more" if len(counts) > 3 else ""
            rows.append((host, named, f"{troubled:,} of {records:,}"))
        rest = more(self._findings.host_count(troubled=True), len(rows))
        return panel("By host", "", table(("Host", "Causes", "Pages"), rows, "counts"), rest)

    def _listing(
        self, group: str, header: tuple[str, ...], rows: list[tuple[object, ...]]
    ) -> Markup:
        command = self._command(group) if rows else ""
        rest = more(self._findings.count(group), len(rows))
        return tag("div", table(header, rows, "pages"), rest, command)

    def _broken_links(self) -> Markup:
        if not self._findings.has_found_pages():
            return panel("Broken links", "", not_measured("`--follow`, a feed or a sitemap"))
        rows: list[tuple[object, ...]] = [
            (link(row.found_on or ""), link(row.source), row.message)
            for row in self._findings.rows("broken_link", _ROWS, "found_on")
        ]
        listing = self._listing("broken_link", ("Found on", "Link", "Cause"), rows)
        return panel("Broken links", "each with one page, feed or sitemap that holds it", listing)

    def _changes(self) -> Markup:
        findings = self._findings
        if needed := findings.lacks("changed"):
            return panel("Changes", "", not_measured(needed))
        counts = {name: findings.count(name) for name in CHANGES}
        lists = (
            self._listing(
                name,
                (name.title(), ""),
                [(link(row.source), row.title) for row in findings.rows(name, _EXAMPLES)],
            )
            for name in CHANGES
            if counts[name] and name != "unchanged"
        )
        return panel(
            "Changes",
            "since the run before; --changed-only writes no unchanged page",
            bars(counts, self._total),
            *lists,
        )

    def _doubts(self) -> Markup:
        if needed := self._findings.lacks("doubtful"):
            return panel("Least confident", "", not_measured(needed))
        rows: list[tuple[object, ...]] = [
            (link(row.source), row.title, f"{row.words or 0:,}", f"{row.confidence:.2f}")
            for row in self._findings.rows("doubtful", _ROWS, "confidence")
        ]
        advice = prose("Where the body is wrong, point at it with `--rules`.") if rows else ""
        listing = self._listing("doubtful", ("Page", "Title", "Words", "Confidence"), rows)
        return panel("Least confident", f"under {DOUBTFUL_BELOW}", advice, listing)

    def _coverage(self) -> Markup:
        found, worked = self._findings.coverage(), self._findings.count("ok")
        names = (*FIELDS, *PAGE_FIELDS)
        counts = {name: found[name] for name in names if name in found}
        lacking = ", ".join(name for name in names if name not in found)
        note = prose(f"Not measured: {lacking}.", "muted") if lacking else ""
        content = bars(counts, worked) if counts else ""
        return panel("Field coverage", "of records without an error", content, note)

    def _lengths(self) -> Markup:
        count = self._findings.count_of_length
        counts = {"No text": count(0, 0)}
        counts |= {
            f"{low:,}–{high - 1:,}": count(low, high - 1) for low, high in pairwise(_LENGTHS)
        }
        counts[f"{_LENGTHS[-1]:,} or more"] = count(_LENGTHS[-1], math.inf)
        total = sum(counts.values())
        content = bars(counts, total) if total else prose("Not measured.", "muted")
        return panel("Length in words", "of records without an error", content)

    def _walls(self) -> Markup:
        if needed := self._findings.lacks("walled"):
            return panel("Walls", "", not_measured(needed))
        counts = {name: count for name in WALLS if (count := self._findings.count(name))}
        content = bars(counts, self._total, dict.fromkeys(counts, "warn"))
        return panel("Walls", "of all records; a page may have several", content)


def _place(row: Row) -> Markup:
    found_on = tag("small", "found on ", link(row.found_on)) if row.found_on else ""
    return tag("div", link(row.source), found_on)
