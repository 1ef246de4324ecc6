"""Parsing a page once and running the loaders over it: the work of a worker process."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pkgutil import resolve_name
from typing import Any, NamedTuple, Self

from ada_url import URL

from htmlparse_spiders.errors import Code, PageError, Problem
from htmlparse_spiders.extraction.links.anchors import page_links
from htmlparse_spiders.extraction.links.fingerprint import fingerprints
from htmlparse_spiders.extraction.links.robots_tags import OUR_NAME
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.site_rules import Applied, SiteRules, rules_for
from htmlparse_spiders.formats.drift import drift_of
from htmlparse_spiders.formats.table import FORMATS
from htmlparse_spiders.formats.text import body_text, collapsed
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.results import Results
from htmlparse_spiders.readers.reader import content_of
from htmlparse_spiders.readers.table import HTML, is_large_kind, reader_of
from htmlparse_spiders.support.garbage import collector_paused

logger = logging.getLogger(__name__)

MAX_PAGE_BYTES = 32 * 1024 * 1024
TOO_LARGE = Problem(Code.TOO_LARGE, "The page is over the limit of 32 MiB.")

# What rendering and the stores read, whatever the formats.
_ALWAYS = frozenset({"simplified_html", "access_restrictions", "needs_scripts", "is_notice"})


class Loaded(NamedTuple):
    """A worker's reply."""

    results: Results
    error: Problem | None = None

    def fill(self, page: Page) -> None:
        self.results.fields = page.fields | self.results.fields
        page.html, page.results, page.error = None, self.results, self.error or page.error


@dataclass(frozen=True)
class Loaders:
    """The loaders to run, by import path, so that each is imported only when needed."""

    content: str = "htmlparse_spiders.items.content_loader.PrimaryContentLoader"
    metadata: str = "htmlparse_spiders.items.metadata_loader.MetadataLoader"
    rules: SiteRules | None = None
    agent: str = OUR_NAME
    """The crawler's name, by which a page may address it."""

    def with_rules_for(self, page: Page, sites: Mapping[str, SiteRules]) -> Self:
        if not sites:
            return self
        url = (page.fetch and page.fetch.final_url) or page.url or page.base_url or ""
        host = URL(url).hostname if URL.can_parse(url) else ""
        return replace(self, rules=rules_for(sites, host))

    @collector_paused()
    def load(self, page: Page) -> Loaded:
        # Most of a large PDF is pictures, and its reader has limits of its own.
        if len(page.html or "") > MAX_PAGE_BYTES and not is_large_kind("", content_of(page)):
            return Loaded(Results(), TOO_LARGE)
        links = None
        try:
            document = _document(page)
            if page.following and page.fetch and not page.error:
                links = page_links(document, page.following, page.url or "", self.agent)
                if page.avoids_actions:  # its patterns are slow to compile
                    from htmlparse_spiders.extraction.links.actions import without_actions

                    links = without_actions(document, links)
            is_compared = page.may_have_twins and page.fetch and not page.error
            prints = fingerprints(document, links.found if links else []) if is_compared else None
            # A page that is known to need no record is read for its links alone.
            is_needed = page.change != "unchanged"
            loaded = Loaded(self._load(page, document) if is_needed else Results())
            loaded.results.fingerprints = prints and prints.plus(_beyond_tree(page, loaded.results))
        except PageError as error:
            loaded = Loaded(Results(), error.problem)
        except Exception as error:  # one page's fault is one record's
            logger.exception("Extraction failed for %s", page.url or page.path or "a page")
            loaded = extraction_failed(f"{type(error).__name__}: {error}"[:300])
        loaded.results.links = links
        return loaded

    def _load(self, page: Page, document: Document) -> Results:
        formats = {name: FORMATS[name] for name in page.formats}
        # The user's rules change the tree, and so come after all that reads it as it is.
        values = {name: each.load(document, page) for name, each in formats.items() if each.load}
        results, fields = Results(values=values), dict[str, Any]()
        # The html_parser format has no document for an answer that is not 2xx.
        if page.error is None and any(each.reads_metadata for each in formats.values()):
            results.metadata = metadata = _run(
                self.metadata, document, fields, sections=page.sections
            )
            results.conversions.of(collapsed, metadata.text)
        wanted = {name for each in formats.values() for name in each.content_fields}
        ruled = Applied([], {}, {})
        if self.rules and (wanted or page.needs_verdict or self.rules.own):
            ruled = self.rules.apply(document)
        if wanted or page.needs_verdict:
            results.content = content = _run(
                self.content,
                document,
                fields if wanted else {},
                body_elements=ruled.body,
                overrides=ruled.overrides,
                wanted=_ALWAYS | wanted | page.needs_fields,
            )
            converts = [each.converts for each in formats.values()] + [body_text] * (
                page.needs_text or page.has_state
            )
            for convert in filter(None, converts if content.simplified_html else ()):
                results.conversions.of(convert, content.simplified_html)
        if page.has_state:
            results.drift = drift_of(document)
        found = {name: value for name, value in fields.items() if value or not ruled.own.get(name)}
        results.fields = ruled.own | found
        return results


def _beyond_tree(page: Page, results: Results) -> bytes:
    """What else sets two pages apart: a scan's pictures, or values that only scripts hold."""
    if isinstance(page.html, bytes) and reader_of(page) is not HTML:
        return page.html
    values = results.fields, results.values.get("product")
    return ascii(values).encode() if any(values) else b""


def extraction_failed(cause: str) -> Loaded:
    return Loaded(Results(), Problem(Code.EXTRACTION_FAILED, f"Extraction failed: {cause}"))


_loader_class = cache(resolve_name)


def _run(loader_path: str, document: Document, fields: dict[str, Any], **context: Any) -> Any:
    """The loader's item. What it has no place for goes into `fields`."""
    loader = _loader_class(loader_path)(document=document, **context)
    loader.populate()
    item = loader.load_item()
    fields.update(loader.own_fields())
    return item


def _document(page: Page) -> Document:
    document = Document(
        reader_of(page).tree(page),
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
