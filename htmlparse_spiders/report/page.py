"""The report: what to fix first, then what the crawl holds."""

import json
import math
from base64 import b64encode
from collections import Counter
from hashlib import sha256
from importlib.resources import files
from itertools import islice, pairwise
from pathlib import Path

from htmlparse_spiders.report.causes import HARMLESS, WALLS, Cause, explain
from htmlparse_spiders.report.findings import CHANGES, Findings
from htmlparse_spiders.report.markup import (
    Markup,
    anchor_of,
    bars,
    command,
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
from htmlparse_spiders.report.past_run import PastRun
from htmlparse_spiders.report.reading import DOUBTFUL_BELOW, FIELDS, PAGE_FIELDS, Row
from htmlparse_spiders.report.run_panel import (
    is_cut_short,
    passed_over,
    run_again,
    warning,
    what_it_lacks,
)

_EXAMPLES = 10
_ROWS = 20
_CAUSES = 40
_LENGTHS = (1, 50, 100, 250, 500, 1000, 2500, 5000)
_HOLDERS = 5
_SECTIONS = (
    "What to fix",
    "Broken links",
    "Passed over",
    "Changes",
    "Least confident",
    "Field coverage",
)
_COPYING = """for (const button of document.querySelectorAll(".command button")) {
  const command = button.parentNode.querySelector("kbd");
  button.onclick = () => {
    getSelection().selectAllChildren(command);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  };
}"""
_COPYING_HASH = b64encode(sha256(_COPYING.encode()).digest()).decode()
_HEAD = f"""<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; img-src data:;
 script-src 'sha256-{_COPYING_HASH}'">
<meta http-equiv="x-dns-prefetch-control" content="off"><meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">"""


class Report:
    def __init__(self, findings: Findings, records: Path, run: PastRun) -> None:
        self._findings, self._records, self._run = findings, records, run
        self._total = findings.total

    def html(self) -> str:
        findings, name = self._findings, self._records.name
        web = files("htmlparse_spiders") / "web"
        style = "".join((web / sheet).read_text("utf-8") for sheet in ("style.css", "report.css"))
        note = f"{counted(self._total, 'record')} from {counted(findings.host_count(), 'host')}"
        if findings.skipped_lines:
            note += f"; unreadable lines left out: {findings.skipped_lines:,}"
        header = tag("header", tag("h1", "Crawl report ", tag("span", name)), tag("p", note))
        links = (tag("a", title, href=f"#{anchor_of(title)}") for title in _SECTIONS)
        causes = findings.causes()
        shown = dict(islice(causes.items(), _CAUSES))
        main = tag(
            "main",
            tag("nav", *links),
            warning(self._run),
            self._figures(),
            run_again(self._run, causes),
            tag("div", self._overview(shown, len(causes)), self._hosts(), class_="columns"),
            *(self._cause(cause, count) for cause, count in shown.items()),
            self._broken_links(),
            passed_over(self._run),
            self._changes(),
            self._doubts(),
            tag("div", self._coverage(), self._lengths(), self._walls(), class_="columns"),
        )
        title = tag("title", f"Crawl report: {name}")
        script = f"<script>{_COPYING}</script>"
        return f"{_HEAD}{title}<style>{style}</style>{header}{main}{script}</html>\n"

    def _figures(self) -> Markup:
        count, has_verdicts = self._findings.count, not self._findings.lacks("readable")
        whole = " so far" if is_cut_short(self._run) else ""
        readable = f"readable ({share(count('readable'), self._total)}{whole})"
        documents = count("document")
        return tag(
            "div",
            figure(f"{self._total:,}", "record" if self._total == 1 else "records"),
            figure(f"{count('readable'):,}", readable)
            if has_verdicts
            else figure("–", "readable: not measured"),
            figure(f"{count('unreadable'):,}", "not readable" if has_verdicts else "without text"),
            figure(f"{count('failed'):,}", "failed"),
            figure(f"{documents:,}", "of them PDF, Word or text") if documents else "",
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
            self._command(name),
            self._remedy(name, cause),
            id=name,
        )

    def _command(self, outcome: str) -> Markup:
        listing = self._run.in_its_folder(self._run.listing("--urls", outcome))
        return command(listing, "List them: ")

    def _remedy(self, name: str, cause: Cause) -> Markup:
        """For pages that have no error, and so are left alone by `--retry-failed`."""
        if not (cause.is_no_failure and cause.options and self._findings.has_urls_for(name)):
            return Markup()
        crawl = command(self._run.crawl_of(name, cause.options), "Crawl just these: ")
        return tag("div", crawl, what_it_lacks(self._run))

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
        listed = self._command(group) if rows else ""
        rest = more(self._findings.count(group), len(rows))
        return tag("div", table(header, rows, "pages stacked"), rest, listed)

    def _broken_links(self) -> Markup:
        findings, skipped = self._findings, (self._run.summary or {}).get("skipped", {})
        if not (findings.has_found_pages() or "follow" in self._run.options):
            return panel("Broken links", "", not_measured("`--follow`, a feed or a sitemap"))
        rows = []
        for row in findings.rows("broken_link", _ROWS, "source"):
            pages, total = findings.holders(row.source, _HOLDERS)
            holders = tag(
                "div", *(tag("div", link(page)) for page in pages), more(total, len(pages))
            )
            rows.append((link(row.source), row.message, holders))
        unchecked = ["links that were passed over, lead off the site, or are to pictures"]
        if skipped.get("unchanged") or "changed_only" in self._run.options:
            unchecked.append("the links on unchanged pages, which `--changed-only` leaves out")
        if rows and not findings.has_all_holders:
            unchecked.append("a link’s other pages, which needs `html_parser` in `--formats`")
        every = self._run.in_its_folder(self._run.listing("--broken-links"))
        return panel(
            "Broken links",
            "",
            table(("Link", "Cause", "Found on"), rows, "pages stacked")
            if rows
            else prose("None among these records.", "muted"),
            more(findings.count("broken_link"), len(rows)),
            command(every, "List each with all its pages: ") if rows else "",
            prose(f"Not checked: {'; '.join(unchecked)}.", "muted"),
        )

    def _changes(self) -> Markup:
        findings = self._findings
        if needed := findings.lacks("changed"):
            return panel("Changes", "", not_measured(needed))
        counts = {name: findings.count(name) for name in CHANGES}
        lists = (
            self._listing(
                name,
                (name.title(), "Title"),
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
            # Rounded down, or 0.799 would read as the limit itself.
            (
                _page(row),
                row.excerpt,
                f"{row.words:,}",
                f"{int(1000 * (row.confidence or 0) + 0.01) // 10 / 100:.2f}",
            )
            for row in self._findings.rows("doubtful", _ROWS, "confidence")
        ]
        advice = prose("Where the body is wrong, point at it with `--rules`.") if rows else ""
        listing = self._listing("doubtful", ("Page", "Its body", "Words", "Confidence"), rows)
        return panel("Least confident", f"under {DOUBTFUL_BELOW}, with some text", advice, listing)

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


def _page(row: Row) -> Markup:
    file = tag("small", tag("a", "its file", href=row.file)) if row.file else ""
    return tag("div", link(row.source), tag("small", row.title), file)


def _place(row: Row) -> Markup:
    found_on = tag("small", "found on ", link(row.found_on)) if row.found_on else ""
    return tag("div", link(row.source), found_on)
