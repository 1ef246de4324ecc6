"""The report as HTML. Every value goes through `_tag`, which escapes whatever is not markup."""

from collections.abc import Iterable, Mapping
from html import escape
from importlib.resources import files

from htmlparse_spiders.report.tally import LENGTH_STEPS, ROWS, Doubt, Tally

_MAX_LINK = 2000
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta http-equiv="x-dns-prefetch-control" content="off"><meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">"""


class _Markup(str):
    __slots__ = ()


def _tag(name: str, *children: object, **attributes: str) -> _Markup:
    opening = "".join(f' {key.rstrip("_")}="{escape(value)}"' for key, value in attributes.items())
    inner = "".join(c if isinstance(c, _Markup) else escape(str(c)) for c in children)
    return _Markup(f"<{name}{opening}>{inner}</{name}>")


def report_page(tally: Tally, name: str) -> str:
    style = (files("htmlparse_spiders") / "web" / "style.css").read_text(encoding="utf-8")
    total, worked = tally.outcomes.total(), tally.outcomes["ok"]
    note = f"{total:,} records from {tally.host_count():,} hosts"
    if tally.unreadable:
        note += f"; unreadable lines left out: {tally.unreadable:,}"
    figures = [_figure(f"{total:,}", "records"), _figure(_share(worked, total), "extracted")]
    if tally.flags["judged"]:
        figures.append(_figure(_share(tally.flags["consumable"], total), "readable on their own"))
        figures.append(_figure(f"{tally.flags['walled']:,}", "behind a wall"))
    figures.append(_figure(f"{total - worked:,}", "failed"))
    edges = list(zip((1, *LENGTH_STEPS), (*LENGTH_STEPS, None), strict=True))
    lengths = {
        f"{low:,}–{high - 1:,}" if high else f"{low:,} or more": tally.lengths[step]
        for step, (low, high) in enumerate(edges)
    }
    main = _tag(
        "main",
        _tag("div", *figures, class_="figures"),
        _tag(
            "div",
            _panel(
                "Outcomes",
                "of all records",
                _bars(dict(tally.outcomes.most_common()), total, "bad"),
            ),
            _panel(
                "Walls", "of all records", _bars(dict(tally.walls.most_common()), total, "warn")
            ),
            _panel("Field coverage", "of extracted pages", _bars(tally.fields, worked)),
            _panel("Length in words", "of pages with text", _bars(lengths, tally.lengths.total())),
            _hosts(tally, "failure", "Failures by host"),
            _hosts(tally, "wall", "Walls by host"),
            class_="columns",
        ),
        _doubts(sorted(tally.doubts, reverse=True)),
    )
    header = _tag("header", _tag("h1", "Crawl report ", _tag("span", name)), _tag("p", note))
    title = _tag("title", f"Crawl report: {name}")
    return f"{_HEAD}{title}<style>{style}</style>{header}{main}</html>\n"


def _share(part: int, whole: int) -> str:
    """Never rounded to all or nothing."""
    if 0 < part < whole:
        return f"{min(max(part / whole, 0.001), 0.999):.1%}"
    return "100%" if part else "0%"


def _figure(value: str, label: str) -> _Markup:
    return _tag("div", _tag("b", value), label, class_="panel figure")


def _panel(title: str, note: str, content: _Markup) -> _Markup:
    return _tag("section", _tag("h2", title, " ", _tag("small", note)), content, class_="panel")


def _table(header: Iterable[str], rows: Iterable[Iterable[object]], kind: str) -> _Markup:
    body = [_tag("tr", *(_tag("td", cell) for cell in row)) for row in rows]
    if not body:
        return _tag("p", "None.", class_="muted")
    head = [_tag("th", label) for label in header]
    return _tag("table", *([_tag("tr", *head)] if head else []), *body, class_=kind)


def _bars(counts: Mapping[str, int], whole: int, tone: str = "") -> _Markup:
    def bar(name: str, count: int) -> _Markup:
        width = f"width: {100 * count / max(whole, 1):.1f}%" if count else "display: none"
        return _tag(
            "div", _tag("i", style=width, class_="" if name == "ok" else tone), class_="bar"
        )

    rows = ((name, bar(name, n), f"{n:,}", _share(n, whole)) for name, n in counts.items())
    return _table((), rows, "bars")


def _hosts(tally: Tally, kind: str, title: str) -> _Markup:
    rows = (
        (
            row.host,
            ", ".join(
                f"{cause} ({n:,})"
                for cause, n in sorted(row.causes.items(), key=lambda c: -c[1])[:3]
            ),
            f"{sum(row.causes.values()):,} of {row.records:,}",
        )
        for row in tally.worst_hosts(kind)
    )
    count = tally.host_count(kind)
    note = f"the worst {ROWS} of {count:,}" if count > ROWS else ""
    return _panel(title, note, _table(("Host", "Main causes", "Pages"), rows, "counts"))


def _doubts(doubts: list[Doubt]) -> _Markup:
    rows = (
        (
            _tag("div", _tag("div", doubt.title or "(no title)"), _link(doubt.source)),
            f"{doubt.words:,}",
            "–" if doubt.confidence is None else f"{doubt.confidence:.2f}",
        )
        for doubt in doubts
    )
    rated = any(doubt.confidence is not None for doubt in doubts)
    note = "" if rated else "here the shortest; add details to --formats for confidence"
    return _panel(
        "Least confident pages", note, _table(("Page", "Words", "Confidence"), rows, "doubts")
    )


def _link(source: str) -> _Markup:
    if source.startswith(("http://", "https://")) and len(source) <= _MAX_LINK:
        return _tag("a", source[:120], href=source)
    return _tag("span", source[:120], class_="muted")
