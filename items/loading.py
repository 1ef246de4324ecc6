"""Parsing a page once and running the loaders over it: the work of a worker process."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pkgutil import resolve_name
from typing import Any, Self

from ada_url import URL

from htmlparse_spiders.collector import collector_paused
from htmlparse_spiders.errors import Code, PageError, Problem
from htmlparse_spiders.extraction.links.anchors import page_links
from htmlparse_spiders.extraction.links.trail import Links
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.decoding import decoded
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.site_rules import Applied, SiteRules, rules_for
from htmlparse_spiders.extraction.page.sniffing import other_than_html
from htmlparse_spiders.extraction.page.structured import structured_data
from htmlparse_spiders.formats import CONTENT_FORMATS
from htmlparse_spiders.items import Metadata, Page, PrimaryContent
from htmlparse_spiders.items.derived import Derived

logger = logging.getLogger(__name__)

MAX_PAGE_BYTES = 32 * 1024 * 1024
TOO_LARGE = Problem(Code.TOO_LARGE, "The page is over the limit of 32 MiB.")

# What change detection and rendering read.
_ALWAYS = frozenset(
    {"simplified_html", "title", "author", "image_url", "video_url"}
    | {"is_consumable", "access_restrictions", "is_script_shell"}
)
_ALL = frozenset(PrimaryContent.__annotations__)
_FIELDS = {
    "parse": _ALL - {"language", "authors", "section", "tags", "next_page", "outline", "sources"},
    "markdown": {"published_at", "updated_at", "language"},
    "details": _ALL,
}


@dataclass(frozen=True)
class Loaded:
    """What the loaders made of a page."""

    content: PrimaryContent | None = None
    metadata: Metadata | None = None
    error: Problem | None = None
    structured: dict[str, Any] | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    markup: str | None = None
    links: Links | None = None
    derived: Derived = field(default_factory=Derived)

    def fill(self, page: Page) -> None:
        page.html, page.content, page.metadata = None, self.content, self.metadata
        page.structured, page.fields = self.structured, page.fields | self.fields
        page.markup, page.derived = self.markup, self.derived
        page.error, page.links = self.error or page.error, self.links or page.links


@dataclass(frozen=True)
class Loaders:
    """The loaders to run, by import path, so that each is imported only when needed."""

    content: str = "htmlparse_spiders.items.content_loader.PrimaryContentLoader"
    metadata: str = "htmlparse_spiders.items.metadata_loader.MetadataLoader"
    rules: SiteRules | None = None

    def with_rules_for(self, page: Page, sites: Mapping[str, SiteRules]) -> Self:
        if not sites:
            return self
        url = (page.fetch and page.fetch.final_url) or page.url or page.base_url or ""
        host = URL(url).hostname if URL.can_parse(url) else ""
        return replace(self, rules=rules_for(sites, host))

    @collector_paused()
    def load(self, page: Page) -> Loaded:
        if len(page.html or "") > MAX_PAGE_BYTES:
            return Loaded(error=TOO_LARGE)
        if not page.error and (kind := other_than_html(page.html or "", page.encoding)):
            return Loaded(error=Problem(Code.NOT_HTML, f"The page is not HTML: it is {kind}."))
        links = None
        try:
            document = _document(page)
            if page.trail and page.fetch and not page.error:
                links = page_links(document, page.trail, page.url or "")
            # A page that is known to need no record is read for its links alone.
            loaded = Loaded() if page.change == "unchanged" else self._load(page, document)
        except PageError as error:
            loaded = Loaded(error=error.problem)
        except Exception as error:  # one page's fault is one record's
            logger.exception("Extraction failed for %s", page.url or page.path or "a page")
            loaded = extraction_failed(f"{type(error).__name__}: {error}"[:300])
        return replace(loaded, links=links) if links else loaded

    def _load(self, page: Page, document: Document) -> Loaded:
        structured = structured_data(document) if "structured" in page.formats else None
        content = metadata = None
        fields: dict[str, Any] = {}
        # The html_parser format has no document for an answer that is not 2xx.
        if "html_parser" in page.formats and page.error is None:
            metadata = _run(self.metadata, document, fields, sections=page.sections)
        wants_content = page.needs_verdict or bool(CONTENT_FORMATS.intersection(page.formats))
        ruled = Applied([], {}, {})
        if self.rules and (wants_content or self.rules.own):
            ruled = self.rules.apply(document)
        if wants_content:
            content = _run(
                self.content,
                document,
                fields,
                body_elements=ruled.body,
                overrides=ruled.overrides,
                wanted=_ALWAYS.union(*(_FIELDS.get(name, ()) for name in page.formats)),
            )
        found = {name: value for name, value in fields.items() if value or not ruled.own.get(name)}
        encoding = document.tree.encoding or page.encoding
        markup = decoded(page.html or "", encoding) if "html" in page.formats else None
        derived = _derive(page, content, metadata)
        return Loaded(content, metadata, None, structured, ruled.own | found, markup, None, derived)


def _derive(page: Page, content: PrimaryContent | None, metadata: Metadata | None) -> Derived:
    derived = Derived()
    if metadata:
        derived.collapsed(metadata.text)
    if content and (body := content.simplified_html):
        if "markdown" in page.formats:
            derived.markdown(body)
        if "details" in page.formats or page.needs_text:
            derived.plain_text(body)
    return derived


def extraction_failed(cause: str) -> Loaded:
    return Loaded(error=Problem(Code.EXTRACTION_FAILED, f"Extraction failed: {cause}"))


_loader_class = cache(resolve_name)


def _run(loader_path: str, document: Document, fields: dict[str, Any], **context: Any) -> Any:
    """The loader's item. What it has no place for goes into `fields`."""
    loader = _loader_class(loader_path)(document=document, **context)
    loader.populate()
    item = loader.load_item()
    fields.update(loader.own_fields())
    return item


def _is_xhtml(page: Page) -> bool | None:
    if page.fetch and (kind := page.fetch.headers.get("content-type")):
        return "xml" in kind.partition(";")[0].lower()
    return (page.path or "").lower().removesuffix(".gz").endswith(".xhtml") or None


def _document(page: Page) -> Document:
    document = Document(
        parse_page(page.html or "", page.encoding, is_xhtml=_is_xhtml(page)),
        url=page.url,
        given_base_url=page.base_url,
        title_hint=page.title_hint,
        origin=page.origin or {},
    )
    if fetch := page.fetch:
        document.url = fetch.final_url or None
        document.status = fetch.status
        document.headers = fetch.headers
        document.fetched_at = fetch.fetched_at
        document.rendered = fetch.rendered
    return document
