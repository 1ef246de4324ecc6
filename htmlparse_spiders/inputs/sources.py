"""What each INPUT on a command line is."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeGuard

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.urls import has_scheme, looks_like_url
from htmlparse_spiders.inputs.archives import is_archive, refuse_arc
from htmlparse_spiders.inputs.indexes import HEAD_BYTES, MAX_INDEX_BYTES, is_index
from htmlparse_spiders.inputs.lists import ListFile
from htmlparse_spiders.inputs.repeated_urls import EarlierRows, RepeatedUrls
from htmlparse_spiders.inputs.saved import TEXT_ENDINGS, files_under, saved_pages
from htmlparse_spiders.inputs.table_folders import table_parts
from htmlparse_spiders.items import Page
from htmlparse_spiders.readers.table import is_readable_file
from htmlparse_spiders.support.extras import require_extra
from htmlparse_spiders.userinfo import url_without_user

_FILE_NAME = re.compile(
    r"[^/]*\.(txt|csv|tsv|jsonl?|ndjson|jl|xlsx?|xml|gz|list|lst|urls|dat|md"
    r"|w?arc|zst|wacz|parquet)",
    re.IGNORECASE,
)

Source = ListFile | Page | Path


class BulkInput(str):
    """One of many inputs from a program. If it is no URL, that is a record and no error."""


class Inputs:
    """Building this checks every input, so that a mistake shows before any output is touched."""

    def __init__(
        self,
        names: Iterable[str],
        indexes: Iterable[str],
        url_column: str | None,
        has_record: Callable[[bytes], bool] = lambda key: False,
        html_only: bool = False,
    ) -> None:
        self._html_only = html_only
        self.earlier_rows = EarlierRows(has_record)
        sources = [source for name in names for source in _sources(name, url_column)]
        self.indexes = list(filter(_is_index_page, sources))
        self.indexes += [
            _local_index(n) if Path(n).is_file() else Page(url=n, index_depth=1) for n in indexes
        ]
        self._sources = [source for source in sources if not _is_index_page(source)]
        self.files = [Path(s.source) for s in self._sources if isinstance(s, ListFile)]

    def estimate(self) -> int | None:
        """About how many pages there are, where that can be known without fetching."""
        if self.indexes or any(isinstance(s, ListFile) and s.is_archive for s in self._sources):
            return None
        total = 0
        for source in self._sources:
            count = source.estimate_rows() if isinstance(source, ListFile) else None
            total += count or sum(not page.passed_over for page in self._local_pages(source))
        return total

    def remote_pages(self) -> Iterator[Page]:
        """Those that may need a fetch, without a second reading of any archive or folder."""
        yield from self.indexes
        for source in self._sources:
            if isinstance(source, Page) or (isinstance(source, ListFile) and not source.is_archive):
                yield from self._local_pages(source)

    def pages(self) -> Iterator[Page]:
        """Those that are not behind a sitemap or a feed."""
        repeated = RepeatedUrls(self.earlier_rows)
        for source in self._sources:
            yield from map(repeated.tell_apart, self._local_pages(source))

    def _local_pages(self, source: Source) -> Iterator[Page]:
        if isinstance(source, Path):
            return saved_pages(str(source), self._html_only)
        return iter([source] if isinstance(source, Page) else source)


def _sources(name: str, url_column: str | None) -> list[Source]:
    if not (name and os.path.isdir(name)):  # noqa: PTH112 - Path raises on a long URL
        return [_source(name, url_column)]
    sources: list[Source] = []
    for path in files_under(name, is_archive):
        require_extra("warc", "fastwarc")
        sources.append(ListFile(path, None))
    files = files_under(name, is_readable_file)
    if not sources and all(is_readable_file(file, TEXT_ENDINGS) for file in files):
        sources += table_parts(name, url_column)
        has_rows = any(any(part) for part in sources if isinstance(part, ListFile))
        if not has_rows and all(page.passed_over for page in saved_pages(name)):
            raise RunError(f"{name} holds no .html file, no document, no WARC and no Parquet")
    return [Path(name), *sources]


def _source(name: str, url_column: str | None) -> Source:
    path = Path(name)
    is_url = "://" in name and has_scheme(name)
    if is_url or not (name == "-" or os.path.exists(name)):  # noqa: PTH110 - as above
        is_stray = isinstance(name, BulkInput) and not _is_file_name(path.name)
        if not (is_url or is_stray) and (not looks_like_url(name) or _is_file_name(name)):
            raise RunError(f"{url_without_user(name)!r} is not a file, a folder or a URL")
        return Page(url=str(name))
    if is_readable_file(name) and not is_readable_file(name, (".txt",)):
        return path
    listing = ListFile(name, url_column)
    refuse_arc(listing.source, listing.head(16))
    if listing.is_archive:
        require_extra("warc", "fastwarc")
        return listing
    head = listing.head(256)
    if head.startswith(b"%PDF-") and name != "-":  # a download often lacks its ending
        return path
    if is_index(listing.head(HEAD_BYTES)) or head.lstrip(b"\xef\xbb\xbf \t\r\n")[:5] == b"<?xml":
        return _local_index(name, listing)
    if re.match(rb"(\xef\xbb\xbf)?\s*<(!doctype|html|head|body)\b", head, re.IGNORECASE):
        raise RunError(f"{listing.source} is a page, not a list; a saved page's name ends in .html")
    if not any(listing):
        raise RunError(f"{listing.source} holds no URLs")
    return listing


def _is_file_name(name: str) -> bool:
    return "/" not in name and bool(is_readable_file(name) or _FILE_NAME.fullmatch(name))


def _is_index_page(source: Source) -> TypeGuard[Page]:
    return isinstance(source, Page) and bool(source.index_depth)


def _local_index(name: str, file: ListFile | None = None) -> Page:
    body = (file or ListFile(name, None)).head(MAX_INDEX_BYTES + 1)
    if not body or len(body) > MAX_INDEX_BYTES:
        raise RunError(f"{name} is {'over the limit of 50 MiB' if body else 'empty'}")
    return Page(path=name, html=body, index_depth=1)
