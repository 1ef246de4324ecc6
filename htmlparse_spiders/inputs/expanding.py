"""Fetching sitemaps and feeds, and the sitemaps that they name, for their pages."""

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime

from scrapy.http import Response
from scrapy.utils.gz import gunzip, gzip_magic_number

from htmlparse_spiders.errors import Code, PageError, Problem
from htmlparse_spiders.fetching.failures import problem_of
from htmlparse_spiders.fetching.responses import read_response
from htmlparse_spiders.inputs.indexes import MAX_INDEX_BYTES, index_entries, starts_as_index
from htmlparse_spiders.items import Page

MAX_DEPTH = 4
MAX_SITEMAPS = 50_000
INDEX_SECONDS = 60


@dataclass(frozen=True)
class Index:
    """A sitemap or a feed."""

    name: str
    body: bytes | None = None
    """Given for a local file."""
    is_guess: bool = False
    """Only its URL suggests an index; if it is none, it is a page."""


class Expander:
    """An index that cannot be read is one failure record, so that its loss is never silent."""

    def __init__(
        self,
        download: Callable[..., Awaitable[Response]],
        since: datetime | None,
        on_read: Callable[[bytes], None],
    ) -> None:
        """`on_read` gets the key of the failure record that an index has now not needed."""
        self._on_read = on_read
        self._download = download
        self._since = since
        self._visited: set[str] = set()

    async def pages(self, index: Index, depth: int = 1) -> AsyncIterator[Page]:
        if index.name in self._visited:
            return
        self._visited.add(index.name)
        failure = Page(url=index.name) if index.body is None else Page(path=index.name)
        try:
            if depth > MAX_DEPTH or len(self._visited) > MAX_SITEMAPS:
                limits = f"{MAX_DEPTH} levels and {MAX_SITEMAPS:,} files"
                raise PageError(Code.TOO_LARGE, f"Sitemaps are followed to {limits}.")
            url, body = (None, index.body) if index.body else await self._fetch(failure)
            if index.is_guess and not starts_as_index(body):
                yield Page(url=index.name)
                return
            for entry in index_entries(body, url, self._since):
                if entry.is_sitemap:
                    async for page in self.pages(Index(entry.url), depth + 1):
                        yield page
                else:
                    yield Page(url=entry.url)
            self._on_read(failure.key)
            return
        except PageError as error:
            failure.error = error.problem
        except ValueError as error:
            failure.error = Problem(Code.INVALID_URL, f"{index.name} {error}.")
        yield failure

    async def _fetch(self, page: Page) -> tuple[str, bytes]:
        try:
            response = await self._download(
                page.url, download_maxsize=MAX_INDEX_BYTES, download_timeout=INDEX_SECONDS
            )
        except Exception as error:
            problem = problem_of(error)
            raise PageError(problem.code, problem.message) from error
        read_response(page, response)
        page.html = None
        if page.error and page.error.code is Code.HTTP_STATUS:
            raise PageError(Code.HTTP_STATUS, page.error.message)
        if not gzip_magic_number(response):
            return response.url, response.body
        try:
            return response.url, gunzip(response.body, max_size=MAX_INDEX_BYTES)
        except ValueError:
            raise PageError(Code.TOO_LARGE, "The sitemap expands to over 50 MiB.") from None
        except Exception as error:
            raise PageError(Code.CONNECTION, f"The sitemap is not valid gzip: {error}") from error
