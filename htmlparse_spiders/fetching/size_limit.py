"""The size middleware: no body over the limit once decompressed."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError
from scrapy.http import Response, TextResponse
from scrapy.responsetypes import responsetypes

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.fetching import codings
from htmlparse_spiders.fetching.http1 import listed
from htmlparse_spiders.fetching.responses import media_type
from htmlparse_spiders.fetching.retries import RetryMiddleware
from htmlparse_spiders.options import Options
from htmlparse_spiders.readers.reader import LARGE_FILE_BYTES
from htmlparse_spiders.readers.table import is_large_kind, may_be_readable
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.meta import takes_html_only

HTML_ONLY = "htmlparse_html_only"
"""The `meta` key of a request whose body is dropped unless a reader may take it."""
FIRST_BYTES = "htmlparse_first_bytes"
"""The `meta` key of how much is wanted of a body. A longer one is cut there, not refused."""
OR_INDEX = "htmlparse_or_index"
"""Beside `HTML_ONLY`, this one keeps a body whose type is one that sitemaps and feeds have."""


def too_large(limit: int) -> PageError:
    return PageError(Code.TOO_LARGE, f"The body is over the limit of {limit:,} bytes (--max-size).")


def size_limit(request: Request, options: Options, is_large_file: bool) -> int:
    """A PDF or a Word file gets more than a page does, unless the user has set the limit."""
    is_raised = is_large_file and options.max_size and not options.is_users(Options.max_size)
    usual = LARGE_FILE_BYTES if is_raised else options.max_size
    limit: int = request.meta.get("download_maxsize", usual)
    return limit


def _is_ours(request: Request) -> bool:
    return bool(request.meta.get(HTML_ONLY) or request.meta.get(FIRST_BYTES))


class SizeLimitMiddleware(Component):
    """It stands in for Scrapy's compression middleware. The handler holds the limit on the wire."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._compresses = crawler.settings.getbool("COMPRESSION_ENABLED")

    def process_request(self, request: Request) -> None:
        if self._compresses:
            request.headers.setdefault("Accept-Encoding", codings.ACCEPT_ENCODING)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        names = listed(response.headers, "Content-Encoding")
        # A server may compress unasked, and a page of ours is no use until it is decoded.
        if not (names and response.body and (self._compresses or _is_ours(request))):
            return response
        try:
            body = self._decoded(request, response, names)
        except codings.DamagedBody as error:
            is_unknown = isinstance(error, codings.UnknownCoding)
            if "download_stopped" in response.flags or (
                is_unknown and not may_be_readable(media_type(response.headers))
            ):
                return response  # still with its header, for the project's own code to decode
            return self._retry_or_raise(request, DownloadFailedError(str(error)))
        self._crawler.stats.inc_value("httpcompression/response_bytes", len(body))
        self._crawler.stats.inc_value("httpcompression/response_count")
        headers = response.headers.copy()
        del headers["Content-Encoding"]
        kind = responsetypes.from_args(headers=headers, url=response.url, body=body)
        guess_again = {"encoding": None} if issubclass(kind, TextResponse) else {}
        return response.replace(cls=kind, headers=headers, body=body, **guess_again)

    def _decoded(self, request: Request, response: Response, names: list[str]) -> bytes:
        """Only once it is decoded may a body's start show it to be a large file's."""
        wanted = request.meta.get(FIRST_BYTES)
        limit = wanted or size_limit(request, self._options, is_large_file=False)
        while True:
            try:
                return codings.decode_body(response.body, names, limit)
            except codings.BodyTooLarge as error:
                if wanted:
                    return error.start
                is_large = is_large_kind(media_type(response.headers), error.start)
            larger = size_limit(request, self._options, is_large and not takes_html_only(request))
            if larger == limit:  # raised out here, it does not keep the content as its context
                raise too_large(limit)
            limit = larger

    def _retry_or_raise(self, request: Request, error: Exception) -> Request:
        """Scrapy shows no middleware an error that is raised on a response's way in."""
        retries = self._crawler.get_downloader_middleware(RetryMiddleware)
        if again := retries and retries.process_exception(request, error):
            return again
        raise error from None
