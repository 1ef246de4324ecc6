"""`extract()`: one page through the loaders and pipelines, with no crawl."""

from collections.abc import Iterable
from typing import Any

from htmlparse_spiders.formats import DEFAULT_FORMATS, read_formats
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.loading import Loaders
from htmlparse_spiders.pipelines.documents import DocumentsPipeline
from htmlparse_spiders.pipelines.text import TextPipeline


def extract(
    html: str | bytes,
    *,
    url: str | None = None,
    base_url: str | None = None,
    title: str | None = None,
    formats: str | Iterable[str] = DEFAULT_FORMATS,
) -> dict[str, Any]:
    """The record for one page. Nothing is fetched; `url` is the base for relative links.

    >>> extract("<title>Tides</title><p>High water at six.")["html_parser"]["word_count"]
    4
    """
    if not isinstance(html, str | bytes):
        raise TypeError(f"html must be str or bytes, not {type(html).__name__}")
    page = Page(
        url=url, base_url=base_url, title_hint=title, formats=read_formats(formats), html=html
    )
    Loaders().load(page).fill(page)
    return dict(DocumentsPipeline().process_item(TextPipeline().process_item(page)))
