"""Noticing half a page in an answer that HTTP takes for whole."""

from asyncio import timeout
from contextlib import suppress

from scrapy.exceptions import ResponseDataLossError

from htmlparse_spiders.fetching import codings
from htmlparse_spiders.fetching.connection import Connection
from htmlparse_spiders.fetching.http1 import Head, codings_of
from htmlparse_spiders.fetching.responses import media_type
from htmlparse_spiders.readers.reader import Reader
from htmlparse_spiders.readers.table import readers_of_answer

_SECONDS_FOR_THE_REST = 0.5
_TOO_SHORT = "The server's Content-Length is too small: the page goes on after it."


async def check_ending(connection: Connection, head: Head, body: bytes) -> None:
    """Chunks and compressed streams mark their own ends. Any other body's is only a claim."""
    if head.is_chunked or head.status not in (200, 203):
        return
    if codings.is_compressed(codings_of(head.headers)):
        if codings.starts_stream(connection.unread):
            raise ResponseDataLossError(_TOO_SHORT)
    elif readers := readers_of_answer(media_type(head.headers), body):
        if head.length is None and readers[0].stops_midway(body):
            raise ResponseDataLossError("The connection ended in the middle of the page.")
        if head.length is not None and await _goes_on(connection, readers[0], body):
            raise ResponseDataLossError(_TOO_SHORT)


async def _goes_on(connection: Connection, reader: Reader, body: bytes) -> bool:
    def has_more() -> bool:
        rest = connection.unread
        # A server may send a 408 before it hangs up.
        return bool(rest) and not rest.startswith(b"HTTP/") and reader.goes_on(body, rest)

    if not (connection.has_kept_us_waiting or has_more()) and (
        not body or reader.stops_midway(body)
    ):
        # Only once: on some sites, every page looks unfinished.
        connection.has_kept_us_waiting = True
        with suppress(TimeoutError, OSError):
            async with timeout(_SECONDS_FOR_THE_REST):
                while await connection.wait_for_more() and not has_more():
                    pass
    return has_more()
