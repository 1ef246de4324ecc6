"""Parsing a page once and running the loaders over it: the work of a worker process."""

import logging
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from htmlparse_spiders.errors import Code, PageError, Problem
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.site_rules import SiteRules
from htmlparse_spiders.extraction.page.tree import parse_page
from htmlparse_spiders.formats import CONTENT_FORMATS
from htmlparse_spiders.items import Metadata, Page, PrimaryContent

logger = logging.getLogger(__name__)

MAX_PAGE_BYTES = 32 * 1024 * 1024
TOO_LARGE = Problem(Code.TOO_LARGE, "The page is over the limit of 32 MiB.")


@dataclass(frozen=True)
class Loaded:
    """What the loaders made of a page."""

    content: PrimaryContent | None = None
    metadata: Metadata | None = None
    error: Problem | None = None

    def fill(self, page: Page) -> None:
        page.html, page.content, page.metadata = None, self.content, self.metadata
        page.error = self.error or page.error


@dataclass(frozen=True)
class Loaders:
    """The loaders to run, by import path, so that each is imported only when needed."""

    content: str = "htmlparse_spiders.items.content_loader.PrimaryContentLoader"
    metadata: str = "htmlparse_spiders.items.metadata_loader.MetadataLoader"
    rules: SiteRules | None = None

    def load(self, page: Page) -> Loaded:
        if len(page.html or "") > MAX_PAGE_BYTES:
            return Loaded(error=TOO_LARGE)
        try:
            return self._load(page)
        except PageError as error:
            return Loaded(error=error.problem)
        except Exception as error:  # one page's fault is one record's
            logger.exception("Extraction failed for %s", page.url or page.path or "a page")
            return extraction_failed(f"{type(error).__name__}: {error}"[:300])

    def _load(self, page: Page) -> Loaded:
        document = _document(page)
        content = metadata = None
        # The html_parser format has no document for an answer that is not 2xx.
        if "html_parser" in page.formats and page.error is None:
            metadata = _run(self.metadata, document, sections=page.sections)
        if page.needs_verdict or CONTENT_FORMATS.intersection(page.formats):
            body, fields = self.rules.apply(document.tree) if self.rules else ([], {})
            content = _run(self.content, document, body_elements=body, overrides=fields)
        return Loaded(content, metadata)


def extraction_failed(cause: str) -> Loaded:
    return Loaded(error=Problem(Code.EXTRACTION_FAILED, f"Extraction failed: {cause}"))


def _run(loader_path: str, document: Document, **context: Any) -> Any:
    loader = resolve_name(loader_path)(document=document, **context)
    loader.populate()
    return loader.load_item()


def _document(page: Page) -> Document:
    document = Document(
        parse_page(page.html or "", page.encoding),
        url=page.url,
        given_base_url=page.base_url,
        title_hint=page.title_hint,
    )
    if fetch := page.fetch:
        document.url = fetch.final_url
        document.status = fetch.status
        document.headers = fetch.headers
        document.fetched_at = fetch.fetched_at
        document.rendered = fetch.rendered
    return document
