"""The size middleware: no body over the limit once decompressed, and none that is not wanted."""

from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.exceptions import DownloadFailedError, IgnoreRequest, StopDownload
from scrapy.http import Headers, Response

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.fetching.responses import HTML_TYPES, media_type

HTML_ONLY = "htmlparse_html_only"
"""The `meta` key of a request whose body is dropped unless it is HTML."""


def too_large(limit: int) -> PageError:
    return PageError(Code.TOO_LARGE, f"The body is over the limit of {limit:,} bytes (--max-size).")


class SizeLimitMiddleware(HttpCompressionMiddleware):
    """The handler holds the same limit on the wire."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = super().from_crawler(crawler)
        crawler.signals.connect(middleware._drop_unwanted_body, signals.headers_received)
        return middleware

    def _drop_unwanted_body(self, headers: Headers, request: Request) -> None:
        if request.meta.get(HTML_ONLY) and media_type(headers) not in (*HTML_TYPES, ""):
            raise StopDownload(fail=False)

    def process_response(self, request: Request, response: Response) -> Any:  # type: ignore[override]
        if not response.body:
            return response
        is_gzip = response.headers.get("Content-Encoding") == b"gzip"
        try:
            result = super().process_response(request, response)
        except IgnoreRequest:
            raise too_large(request.meta.get("download_maxsize", self._max_size)) from None
        except Exception as error:  # each codec has an error class of its own
            raise DownloadFailedError(f"The body could not be decompressed: {error}") from error
        if is_gzip and _is_cut_short(response.body, result.body):
            raise DownloadFailedError("The compressed body ends too soon.")
        return result


def _is_cut_short(compressed: bytes, body: bytes) -> bool:
    """Scrapy gives what it can of a broken gzip. A whole one ends in its length, padding apart."""
    has_length = (len(body) % 2**32).to_bytes(4, "little") in compressed[-1024:]
    return not has_length and b"</html>" not in body[-1024:].lower()
