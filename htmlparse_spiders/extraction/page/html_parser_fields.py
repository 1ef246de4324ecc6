"""What a page's markup declares, as the html_parser format reports it."""

import re
from typing import Any

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import HEADING_TAGS, collapse
from htmlparse_spiders.extraction.page.urls import resolve
from htmlparse_spiders.extraction.writing.visible_text import ReadableBody

# Nested headings, or a huge base URL, multiply a page's size.
_MAX_CHARACTERS = 64 * 1024 * 1024
_TOO_LARGE = Code.TOO_LARGE, "The page's links or headings expand to over 64 MiB."
_ICONS = ("icon", "apple-touch-icon", "apple-touch-icon-precomposed")
# A browser ignores control characters before a scheme, and tabs and line breaks inside it.
_NOT_A_DESTINATION = re.compile(
    r"[\0- ]*(?:$|#|" + r"[\t\r\n]*".join("javascript:") + ")", re.IGNORECASE
)


def head_fields(document: Document) -> dict[str, Any]:
    meta: dict[str, str] = {}
    cards: dict[str, dict[str, str]] = {"og": {}, "twitter": {}}
    for element in document.tree.select("meta"):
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
    relations = _relations(document)
    return {
        "title": document.title,
        "lang": document.lang,
        "description": description or cards["og"].get("description", ""),
        "canonical": _link(document, relations, "canonical"),
        "favicon": _link(document, relations, *_ICONS),
        "meta": meta,
        "opengraph": cards["og"],
        "twitter": cards["twitter"],
    }


def headings(readable: ReadableBody) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    size = 0
    for element in [*readable.root.iter_elements(HEADING_TAGS)]:
        text = readable.text_of(element)
        if (size := size + len(text)) > _MAX_CHARACTERS:
            raise PageError(*_TOO_LARGE)
        if text := collapse(text):
            found.setdefault(element.tag, []).append(text)
    return dict(sorted(found.items()))


def links(document: Document, readable: ReadableBody) -> list[dict[str, str]]:
    found, size, base = [], 0, document.base_url
    for element in [*readable.root.iter_elements("a")]:
        href = element.attr("href")
        if href is None or (not href.startswith(("http", "/")) and _NOT_A_DESTINATION.match(href)):
            continue
        url, text = resolve(base, href), readable.text_of(element)
        if (size := size + len(url) + len(text)) > _MAX_CHARACTERS:
            raise PageError(*_TOO_LARGE)
        found.append({"url": url, "text": collapse(text)})
    return found


def images(document: Document, readable: ReadableBody) -> list[dict[str, str]]:
    found, size, base = [], 0, document.base_url
    for image in readable.root.iter_elements("img"):
        if (source := image.attr("src")) and not source.isspace():
            url = resolve(base, source)
            if (size := size + len(url)) > _MAX_CHARACTERS:
                raise PageError(*_TOO_LARGE)
            found.append({"src": url, "alt": image.attr("alt") or ""})
    return found


def _relations(document: Document) -> dict[str, str]:
    """The first `<link>` of each relation."""
    found: dict[str, str] = {}
    for element in document.tree.select("link"):
        if href := (element.attr("href") or "").strip():
            for name in (element.attr("rel") or "").lower().split():
                found.setdefault(name, href)
    return found


def _link(document: Document, relations: dict[str, str], *names: str) -> str:
    return next((document.absolute(relations[name]) for name in names if name in relations), "")
