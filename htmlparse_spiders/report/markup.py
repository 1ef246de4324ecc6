"""The report's parts as HTML. Every value goes through `tag`, which escapes what is not markup."""

from collections.abc import Iterable, Mapping
from html import escape
from itertools import starmap

from htmlparse_spiders.extraction.page.strings import shortened

_MAX_LINK = 2000


class Markup(str):
    __slots__ = ()


def tag(name: str, *children: object, **attributes: str) -> Markup:
    opening = "".join(f' {key.rstrip("_")}="{escape(value)}"' for key, value in attributes.items())
    inner = "".join(c if isinstance(c, Markup) else escape(str(c)) for c in children)
    return Markup(f"<{name}{opening}>{inner}</{name}>")


def prose(text: str, kind: str = "") -> Markup:
    """A paragraph of our own, with code between backticks."""
    parts = (tag("code", part) if n % 2 else part for n, part in enumerate(text.split("`")))
    return tag("p", *parts, class_=kind)


def not_measured(needed: str) -> Markup:
    return prose(f"Not measured: the crawl needs {needed}.", "muted")


def share(part: int, whole: int) -> str:
    """Never rounded to all or nothing."""
    if 0 < part < whole:
        return f"{min(max(part / whole, 0.001), 0.999):.1%}"
    return "100%" if part else "0%"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def figure(value: str, label: str) -> Markup:
    return tag("div", tag("b", value), label, class_="panel figure")


def anchor_of(title: str) -> str:
    return title.lower().replace(" ", "-")


def command(text: str, label: str = "") -> Markup:
    button = tag("button", "Copy", type="button")
    return tag("p", label, tag("kbd", text), " ", button, class_="command")


def panel(title: str, note: str, *content: object, **attributes: str) -> Markup:
    heading = tag("h2", title, " ", tag("small", note))
    attributes.setdefault("id", anchor_of(title))
    return tag("section", heading, *content, class_="panel", **attributes)


def table(header: Iterable[str], rows: Iterable[Iterable[object]], kind: str) -> Markup:
    labels = list(header)

    def cell(number: int, value: object) -> Markup:
        """On a phone, a row is stacked, and each cell shows its column's name."""
        return tag("td", value, **({"data-label": labels[number]} if "stacked" in kind else {}))

    body = [tag("tr", *starmap(cell, enumerate(row))) for row in rows]
    if not body:
        return prose("None.", "muted")
    head = [tag("th", label) for label in labels]
    return tag("table", *([tag("tr", *head)] if head else []), *body, class_=kind)


def more(total: int, shown: int) -> Markup:
    return prose(f"and {total - shown:,} more", "muted") if total > shown else Markup()


def bars(counts: Mapping[str, int], whole: int, tones: Mapping[str, str] | None = None) -> Markup:
    def bar(name: str, count: int) -> Markup:
        width = f"width: {100 * count / max(whole, 1):.1f}%" if count else "display: none"
        return tag("div", tag("i", style=width, class_=(tones or {}).get(name, "")), class_="bar")

    rows = ((name, bar(name, n), f"{n:,}", share(n, whole)) for name, n in counts.items())
    return table((), rows, "bars")


def link(source: str) -> Markup:
    text = shortened(source, 160) or "(no URL)"
    if source.lower().startswith(("http://", "https://")) and len(source) <= _MAX_LINK:
        return tag("a", text, href=source)
    return tag("span", text)
