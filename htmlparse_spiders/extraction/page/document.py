"""A parsed page with what is known about it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from htmlparse_spiders.extraction.page.linked_data import LinkedData
from htmlparse_spiders.extraction.page.tree import Element, Tree, collapse
from htmlparse_spiders.extraction.page.urls import resolve

if TYPE_CHECKING:
    from parsel import Selector

DESCRIBING_ATTRIBUTES = ("role", "itemprop", "data-testid", "data-component")
FILE_KIND = "data-htmlparse-file"
"""An attribute of the root, so that the `html` format of a document reads as one again."""
UNREAD = "htmlparse-unread"
"""The name of the `<meta>` in which a reader says what it could not read."""


@dataclass
class Document:
    """Rules share the tree, so none may change it."""

    tree: Tree
    url: str | None = None
    """Where the page is, after redirects."""
    given_base_url: str | None = None
    title_hint: str | None = None
    origin: Mapping[str, Any] = field(default_factory=dict)
    """The record's: what a feed or a sitemap said of the page."""
    status: int | None = None
    """The HTTP status; None, like `fetched_at`, when the page was not fetched."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """The response's headers, under lower-case names."""
    fetched_at: datetime | None = None
    rendered: bool = False

    @cached_property
    def base_url(self) -> str | None:
        """What relative URLs resolve against: the given base, `<base href>`, the page's URL."""
        if self.given_base_url:
            return self.given_base_url
        href = next(filter(None, (base.attr("href") for base in self.tree.select("base"))), None)
        declared = resolve(self.url, href) if href else ""
        return declared if declared.lower().startswith(("http://", "https://")) else self.url

    @property
    def is_error(self) -> bool:
        return self.status is not None and not 200 <= self.status < 300

    def absolute(self, reference: str) -> str:
        return resolve(self.base_url, reference)

    @cached_property
    def lang(self) -> str:
        """The `lang` attribute of `<html>`, as written."""
        root = self.tree.root
        return (root.attr("lang") or "").strip() if root else ""

    @cached_property
    def file_kind(self) -> str:
        """What it was read from, such as "PDF"; "" for a web page."""
        root = self.tree.root
        return (root.attr(FILE_KIND) or "")[:20] if root else ""

    @cached_property
    def title(self) -> str:
        """The text of `<title>`."""
        for element in self.tree.select("title"):
            if element.namespace.value == "html":
                return collapse(element.text)
        return ""

    @cached_property
    def shown_text(self) -> str:
        return self.tree.to_text()

    @cached_property
    def hrefs(self) -> list[str]:
        """Those of its `<a>` elements, as written."""
        return [link.attr("href") or "" for link in self.tree.select("a")]

    @cached_property
    def meta(self) -> dict[str, list[str]]:
        """Every non-empty `<meta content>`, by lower-case name, property, itemprop or header.

        Some sites write `value` for `content`.
        """
        found: dict[str, list[str]] = {}
        for element in self.tree.select("meta"):
            attribute = element.attr
            if content := (attribute("content") or attribute("value") or "").strip():
                last = None
                for name in ("name", "property", "itemprop", "http-equiv"):
                    if (key := attribute(name)) and (key := key.strip().lower()) != last:
                        found.setdefault(last := key, []).append(content)
        return found

    def meta_values(self, *keys: str) -> Iterator[str]:
        """The contents of the `<meta>` tags with these keys, in the keys' order."""
        meta = self.meta
        for key in keys:
            if key in meta:
                yield from meta[key][:50]

    @cached_property
    def described(self) -> list[Element]:
        """The elements that have one of `DESCRIBING_ATTRIBUTES`."""
        return self.tree.select(",".join(f"[{name}]" for name in DESCRIBING_ATTRIBUTES))

    @cached_property
    def properties(self) -> dict[str, list[Element]]:
        """The elements that have microdata properties, by lower-case name."""
        found: dict[str, list[Element]] = {}
        for element in [each for each in self.described if each.attr("itemprop")][:1000]:
            for name in (element.attr("itemprop") or "")[:100].lower().split():
                found.setdefault(name, []).append(element)
        return found

    @cached_property
    def linked_data(self) -> LinkedData:
        """The page's JSON-LD."""
        return LinkedData(self.tree)

    @cached_property
    def selector(self) -> "Selector":
        """The page for users' CSS and XPath. It costs a second parse, so our rules avoid it."""
        from parsel import Selector

        return Selector(text=self.tree.html, type="html", base_url=self.base_url)
