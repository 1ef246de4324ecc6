"""What an answer's type and first bytes decide: whether it is wanted, and with which limits."""

import re
from asyncio import timeout
from contextlib import suppress

from scrapy import Request

from htmlparse_spiders.fetching.codings import is_compressed
from htmlparse_spiders.fetching.connection import Connection
from htmlparse_spiders.fetching.http1 import Head, codings_of
from htmlparse_spiders.fetching.responses import media_type
from htmlparse_spiders.fetching.retries import ONE_TIMEOUT
from htmlparse_spiders.fetching.size_limit import FIRST_BYTES, HTML_ONLY, OR_INDEX, size_limit
from htmlparse_spiders.fetching.time_limit import lengthen
from htmlparse_spiders.options import Options
from htmlparse_spiders.readers.reader import LARGE_FILE_SECONDS, START_BYTES
from htmlparse_spiders.readers.table import is_large_kind, may_be_readable, may_start_readable
from htmlparse_spiders.runs.meta import takes_html_only

_SECONDS_FOR_THE_START = 1
_INDEX_TYPE = re.compile(r"\w+/(?:x-)?(?:(?:rss|atom|rdf|feed)\+)?(?:xml|json|rss|atom)")


class Screening:
    """One download's. It goes by the answer's type, and then by the body's start too."""

    def __init__(self, request: Request, head: Head, options: Options) -> None:
        self._request, self._headers, self._options = request, head.headers, options
        self._kind, self._html_only = media_type(head.headers), takes_html_only(request)
        # Without a length it may be a stream that never ends.
        fits = head.length is not None and head.length <= (options.max_size or head.length)
        self._is_droppable = bool(request.meta.get(HTML_ONLY) and not (fits and options.warc))
        if request.meta.get(OR_INDEX) and _INDEX_TYPE.fullmatch(self._kind):
            request.meta[OR_INDEX], self._is_droppable = "answered", False

    def refuses_type(self) -> bool:
        return self._is_droppable and not may_be_readable(self._kind, html_only=self._html_only)

    def refuses(self, start: bytes) -> bool:
        if not self._is_droppable or may_start_readable(self._kind, start):
            return False
        return not is_compressed(codings_of(self._headers))

    def allow(self, start: bytes) -> int:
        """Give a PDF or a Word file its time, unless the user set that. Gives the size limit."""
        request, options = self._request, self._options
        is_large = not self._html_only and is_large_kind(self._kind, start)
        has_usual_time = request.meta["download_timeout"] == options.timeout
        if is_large and has_usual_time and not options.is_users(Options.timeout):
            lengthen(request, LARGE_FILE_SECONDS)
            request.meta[ONE_TIMEOUT] = True
        return 0 if request.meta.get(FIRST_BYTES) else size_limit(request, options, is_large)


async def peek(connection: Connection) -> bytes:
    """The start of a body that is refused unless it is a large file's."""
    with suppress(TimeoutError, OSError):
        async with timeout(_SECONDS_FOR_THE_START):
            while len(connection.unread) < START_BYTES and await connection.wait_for_more():
                pass
    return connection.unread[:START_BYTES]
