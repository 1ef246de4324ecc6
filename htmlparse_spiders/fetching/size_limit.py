"""The size middleware: no body over the limit once decompressed, and none that is not wanted."""

import re

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError, StopDownload
from scrapy.http import Headers, Response, TextResponse
from scrapy.responsetypes import responsetypes

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.fetching import codings
from htmlparse_spiders.fetching.http1 import codings_of, listed
from htmlparse_spiders.fetching.large_files import LargeFiles, takes_html_only
from htmlparse_spiders.fetching.responses import media_type
from htmlparse_spiders.fetching.retries import RetryMiddleware
from htmlparse_spiders.readers.table import may_be_readable, may_start_readable
from htmlparse_spiders.runs.component import Component

HTML_ONLY = "htmlparse_html_only"
"""The `meta` key of a request whose body is dropped unless a reader may take it."""
FIRST_BYTES = "htmlparse_first_bytes"
"""The `meta` key of how much is wanted of a body. A longer one is cut there, not refused."""
IS_KEPT = "htmlparse_is_kept"
"""Set where a body is wanted all the same: for the WARC file, or as a feed."""
OR_INDEX = "htmlparse_or_index"
"""Beside that key, this one keeps a body whose type is one that sitemaps and feeds have."""
_INDEX_TYPE = re.compile(r"\w+/(?:x-)?(?:(?:rss|atom|rdf|feed)\+)?(?:xml|json|rss|atom)")


def too_large(limit: int) -> PageError:
    return PageError(Code.TOO_LARGE, f"The body is over the limit of {limit:,} bytes (--max-size).")


def is_unwanted(request: Request, headers: Headers, start: bytes) -> bool:
    """Whether a body's first bytes show that no reader will take it."""
    if not _is_droppable(request) or may_start_readable(media_type(headers), start):
        return False
    return not codings.is_compressed(codings_of(headers))


def _is_droppable(request: Request) -> bool:
    return bool(request.meta.get(HTML_ONLY) and not request.meta.get(IS_KEPT))


def _is_ours(request: Request) -> bool:
    return bool(request.meta.get(HTML_ONLY) or request.meta.get(FIRST_BYTES))


class SizeLimitMiddleware(Component):
    """It stands in for Scrapy's compression middleware. The handler holds the limit on the wire."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._max_size = self._options.max_size
        self._large_files = LargeFiles(self._options)
        self._compresses = crawler.settings.getbool("COMPRESSION_ENABLED")
        crawler.signals.connect(self._drop_unwanted_body, signals.headers_received)

    def _drop_unwanted_body(
        self, headers: Headers, body_length: int | None, request: Request
    ) -> None:
        # Without a length it may be a stream that never ends.
        fits = body_length is not None and body_length <= (self._max_size or body_length)
        request.meta[IS_KEPT] = fits and bool(self._options.warc)
        if request.meta.get(OR_INDEX) and _INDEX_TYPE.fullmatch(media_type(headers)):
            request.meta[OR_INDEX] = "answered"
            request.meta[IS_KEPT] = True
        elif _is_droppable(request) and not may_be_readable(
            media_type(headers), html_only=takes_html_only(request)
        ):
            raise StopDownload(fail=False)

    def process_request(self, request: Request) -> None:
        if self._compresses:
            request.headers.setdefault("Accept-Encoding", codings.ACCEPT_ENCODING)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        names = listed(response.headers, "Content-Encoding")
        # A server may compress unasked, and a page of ours is no use until it is decoded.
        if not (names and response.body and (self._compresses or _is_ours(request))):
            return response
        wanted = request.meta.get(FIRST_BYTES)
        limit = wanted or request.meta.get("download_maxsize", self._max_size)
        body: bytes | None
        try:
            try:
                body = codings.decode_body(response.body, names, limit)
            except codings.BodyTooLarge as error:
                usual = limit
                limit = self._large_files.size_limit(request, response.headers, error.start, usual)
                if wanted or limit == usual:
                    raise
                body = codings.decode_body(response.body, names, limit)
        except codings.BodyTooLarge as error:
            body = error.start if wanted else None
        except codings.DamagedBody as error:
            is_unknown = isinstance(error, codings.UnknownCoding)
            if "download_stopped" in response.flags or (
                is_unknown and not may_be_readable(media_type(response.headers))
            ):
                return response  # still with its header, for the project's own code to decode
            return self._retry_or_raise(request, DownloadFailedError(str(error)))
        if body is None:  # raised out here, it does not keep the content as its context
            raise too_large(limit)
        self._crawler.stats.inc_value("httpcompression/response_bytes", len(body))
        self._crawler.stats.inc_value("httpcompression/response_count")
        headers = response.headers.copy()
        del headers["Content-Encoding"]
        kind = responsetypes.from_args(headers=headers, url=response.url, body=body)
        guess_again = {"encoding": None} if issubclass(kind, TextResponse) else {}
        return response.replace(cls=kind, headers=headers, body=body, **guess_again)

    def _retry_or_raise(self, request: Request, error: Exception) -> Request:
        """Scrapy shows no middleware an error that is raised on a response's way in."""
        retries = self._crawler.get_downloader_middleware(RetryMiddleware)
        if again := retries and retries.process_exception(request, error):
            return again
        raise error from None
