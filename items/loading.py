"""Parsing a page once and running the loaders over it: the work of a worker process."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from htmlparse_spiders.extraction.document import Document
from htmlparse_spiders.extraction.tree import parse_page
from htmlparse_spiders.formats import CONTENT_FORMATS
from htmlparse_spiders.items import Metadata, Page, PrimaryContent

Loaded = tuple[PrimaryContent | None, Metadata | None]


@dataclass(frozen=True)
class Loaders:
    """The loaders to run, by import path, so that each is imported only when needed."""

    content: str = "htmlparse_spiders.items.content_loader.PrimaryContentLoader"
    metadata: str = "htmlparse_spiders.items.metadata_loader.MetadataLoader"

    def load(self, page: Page) -> Loaded:
        document = _document(page)
        content = metadata = None
        if CONTENT_FORMATS.intersection(page.formats):
            content = _run(self.content, document)
        # The html_parser format has no document for an answer that is not 2xx.
        if "html_parser" in page.formats and page.error is None:
            metadata = _run(self.metadata, document, sections=page.sections)
        return content, metadata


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
