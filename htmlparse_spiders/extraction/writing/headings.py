"""The body's headings, each with the anchor that leads to it on the page."""

import re
from collections import defaultdict, deque
from itertools import islice
from typing import Any
from urllib.parse import unquote

from htmlparse_spiders.extraction.body import Body
from htmlparse_spiders.extraction.page.tree import HEADING_TAGS, Element, collapse
from htmlparse_spiders.extraction.writing.labels import with_labels
from htmlparse_spiders.extraction.writing.plain_text import plain_text

_HEADING = re.compile(r"<h([2-6])[^<>]*>(.*?)</h\1>", re.S)
_UNWRITTEN = re.compile(r"\[\w{1,10}\]|\W")
_NEAR = 5


def heading_outline(body: Body, simplified_html: str) -> list[dict[str, Any]]:
    """The headings of `simplified_html`, which may be a user's own and not from `body`."""
    written = [
        (int(level), collapse(plain_text(m))) for level, m in _HEADING.findall(simplified_html)
    ]
    sources = _sources(body) if written else {}
    headings = []
    for level, text in written:
        found = sources.get(_key(text))
        if text:
            anchor = _anchor(found.popleft()) if found else None
            headings.append({"level": level, "text": text, "anchor": anchor})
    return headings


def _key(text: str) -> str:
    return _UNWRITTEN.sub("", text)


def _sources(body: Body) -> dict[str, deque[Element]]:
    """The page's heading elements, by their words."""
    outline = body.outline
    sources: dict[str, deque[Element]] = defaultdict(deque)
    for block in with_labels(outline, body.kept) if body.kept else ():
        node = block.box
        for _ in range(_NEAR):
            if outline.tags[node] in HEADING_TAGS:
                sources[_key(block.text)].append(outline.elements[node])
                break
            node = outline.parents[node]
    return sources


def _anchor(heading: Element) -> str | None:
    """Its own id or its permalink's; else that of the section or the mark that it opens."""
    if name := heading.attr("id"):
        return name
    for link in heading.select('a[href^="#"]'):
        if not _key(link.text) and (name := (link.attr("href") or "")[1:]):
            return unquote(name)
    inner = heading.select_one("a[name], [id]:not(sup, sup *)")
    if inner is not None and (name := _name(inner)):
        return name
    node = heading
    for _ in range(_NEAR):
        for before in islice(node.previous_siblings, 2 * _NEAR):
            if _key(before.text):
                # A section may open with a side note, such as the version that added it.
                is_small = isinstance(before, Element) and before.tag == "span"
                if not is_small:
                    return None
            elif isinstance(before, Element) and before.tag == "a" and (name := _name(before)):
                return name
        if not isinstance(parent := node.parent, Element) or parent.tag in ("body", "main"):
            return None
        if name := parent.attr("id"):
            return name
        node = parent
    return None


def _name(element: Element) -> str | None:
    return element.attr("id") or element.attr("name")
