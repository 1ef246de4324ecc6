"""`extract()`: one page through the loaders and pipelines, with no crawl."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import cast

from htmlparse_spiders.formats import DEFAULT_FORMATS, read_formats
from htmlparse_spiders.formats.loading import Loaders
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.items.rules_file import Rules, given_rules
from htmlparse_spiders.options import Options
from htmlparse_spiders.pipelines.documents import record_for
from htmlparse_spiders.pipelines.text import TextPipeline
from htmlparse_spiders.record_types import RecordDict


def extract(
    html: str | bytes,
    *,
    url: str | None = None,
    base_url: str | None = None,
    title: str | None = None,
    formats: str | Iterable[str] = DEFAULT_FORMATS,
    status: int | None = None,
    headers: Mapping[str, str] | Iterable[tuple[str, str]] | None = None,
    fetched_at: datetime | str | None = None,
    rules: Rules | None = None,
    chunk_size: int = 2000,
) -> RecordDict:
    """The record for one page. Nothing is fetched; `url` is the base for relative links.

    >>> extract("<title>Tides</title><p>High water at six.")["html_parser"]["word_count"]
    4

    With the answer's `status`, `headers` or `fetched_at`, it is the record that a crawl would give:

    >>> extract("<h1>Not found</h1>", url="https://example.com/gone", status=404)["error"]
    {'code': 'http_status', 'message': 'The server answered 404 Not Found.'}

    `rules` is a rules file's path, or the same as a dict:

    >>> rules = {"*": {"fields": {"price": ".price"}}}
    >>> extract("<p class=price>£4", rules=rules)["fields"]
    {'price': '£4'}
    """
    if not isinstance(html, str | bytes):
        raise TypeError(f"html must be str or bytes, not {type(html).__name__}")
    page = Page(
        url=url, base_url=base_url, title_hint=title, formats=read_formats(formats), html=html
    )
    page.chunk_size = Options.chunk_size.read(chunk_size, "chunk_size")
    if status is not None or headers is not None or fetched_at is not None:
        from htmlparse_spiders.fetching.responses import read_stored_answer  # it loads Scrapy

        read_stored_answer(page, url or "", status, headers, fetched_at)
    if page.html is not None:
        Loaders().with_rules_for(page, given_rules(rules)).load(page).fill(page)
    return cast(RecordDict, dict(record_of(page)))


def record_of(loaded: Page) -> Record:
    return record_for(TextPipeline().process_item(loaded))
