"""What an answer's first bytes decide: whether it is wanted, and with which limits."""

from asyncio import timeout
from contextlib import suppress

from scrapy import Request
from scrapy.http import Headers

from htmlparse_spiders.fetching.connection import Connection
from htmlparse_spiders.fetching.responses import media_type
from htmlparse_spiders.fetching.retries import ONE_TIMEOUT
from htmlparse_spiders.fetching.time_limit import lengthen
from htmlparse_spiders.options import Options
from htmlparse_spiders.readers.reader import LARGE_FILE_BYTES, LARGE_FILE_SECONDS, START_BYTES
from htmlparse_spiders.readers.table import is_large_kind
from htmlparse_spiders.runs.meta import pages_of

_SECONDS_FOR_THE_START = 1


def takes_html_only(request: Request) -> bool:
    return any(page.html_only for page in pages_of(request)[:1])


class LargeFiles:
    """A PDF or a Word file gets more than a page does, unless the user has set that limit."""

    def __init__(self, options: Options) -> None:
        self._has_size = options.is_users(Options.max_size)
        self._usual_seconds = None if options.is_users(Options.timeout) else options.timeout

    def size_limit(self, request: Request, headers: Headers, start: bytes, usual: int) -> int:
        is_fixed = self._has_size or "download_maxsize" in request.meta or not usual
        return usual if is_fixed or not _is_large(request, headers, start) else LARGE_FILE_BYTES

    def allow(self, request: Request, headers: Headers, start: bytes, usual: int) -> int:
        """Give a download that is under way its time, and answer with its size limit."""
        has_usual_time = request.meta["download_timeout"] == self._usual_seconds
        if has_usual_time and _is_large(request, headers, start):
            lengthen(request, LARGE_FILE_SECONDS)
            request.meta[ONE_TIMEOUT] = True
        return self.size_limit(request, headers, start, usual)


async def peek(connection: Connection) -> bytes:
    """The start of a body that is refused unless it is a large file's."""
    with suppress(TimeoutError, OSError):
        async with timeout(_SECONDS_FOR_THE_START):
            while len(connection.unread) < START_BYTES and await connection.wait_for_more():
                pass
    return connection.unread[:START_BYTES]


def _is_large(request: Request, headers: Headers, start: bytes) -> bool:
    return is_large_kind(media_type(headers), start) and not takes_html_only(request)
