"""What a page's markup declares, as the html_parser format reports it."""

import re
from collections.abc import Iterable
from typing import Any

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import Tree, collapse

# Nested headings, or a huge base URL, multiply a page's size.
_MAX_CHARACTERS = 64 * 1024 * 1024
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# A browser ignores control characters before a scheme, and tabs and line breaks inside it.
_NOT_A_DESTINATION = re.compile(
    r"[\0- ]*(?:$|#|" + r"[\t\r\n]*".join("javascript:") + ")", re.IGNORECASE
)


def head_fields(document: Document) -> dict[str, Any]:
    meta: dict[str, str] = {}
    cards: dict[str, dict[str, str]] = {"og": {}, "twitter": {}}
    for element in document.tree.iter_elements("meta"):
        content = element.attr("content") or ""
        if not content.strip() or element.closest("template"):
            continue
        if name := (element.attr("name") or "").strip():
            meta.setdefault(name, content)
        for key in ((element.attr("property") or "").strip(), name):
            prefix, _, rest = key.partition(":")
            if rest and (card := cards.get(prefix.lower())) is not None:
                card.setdefault(rest, content)
    description = next((meta[name] for name in meta if name.lower() == "description"), None)
    return {
        "title": document.title,
        "lang": document.lang,
        "description": description or cards["og"].get("description", ""),
        "canonical": _link(document, "canonical"),
        "favicon": _link(document, "icon")
        or _link(document, "apple-touch-icon")
        or _link(document, "apple-touch-icon-precomposed"),
        "meta": meta,
        "opengraph": cards["og"],
        "twitter": cards["twitter"],
    }


def headings(readable: Tree) -> dict[str, list[str]]:
    elements = list(readable.iter_elements(_HEADINGS))
    found: dict[str, list[str]] = {}
    for element, text in zip(elements, _bounded(each.text for each in elements), strict=True):
        if text := collapse(text):
            found.setdefault(element.tag, []).append(text)
    return dict(sorted(found.items()))


def links(document: Document, readable: Tree) -> list[dict[str, str]]:
    anchors = [
        (href, element)
        for element in readable.iter_elements("a")
        if (href := element.attr("href")) is not None and not _NOT_A_DESTINATION.match(href)
    ]
    urls = _bounded(document.absolute(href) for href, _ in anchors)
    texts = _bounded(element.text for _, element in anchors)
    return [{"url": url, "text": collapse(text)} for url, text in zip(urls, texts, strict=True)]


def images(document: Document, readable: Tree) -> list[dict[str, str]]:
    found = [each for each in readable.iter_elements("img") if (each.attr("src") or "").strip()]
    urls = _bounded(document.absolute(image.attr("src") or "") for image in found)
    return [
        {"src": url, "alt": image.attr("alt") or ""} for url, image in zip(urls, found, strict=True)
    ]


def _link(document: Document, relation: str) -> str:
    for element in document.tree.iter_elements("link"):
        href = (element.attr("href") or "").strip()
        if href and relation in (element.attr("rel") or "").lower().split():
            return document.absolute(href)
    return ""


def _bounded(values: Iterable[str]) -> list[str]:
    kept, total = [], 0
    for value in values:
        kept.append(value)
        total += len(value)
        if total > _MAX_CHARACTERS:
            raise PageError(Code.TOO_LARGE, "The page's links or headings expand to over 64 MiB.")
    return kept
