"""HTTP/1.1 messages. Answers are read as leniently as Chromium reads them, and no more so."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass

from scrapy.exceptions import DownloadFailedError, ResponseDataLossError
from scrapy.http import Headers

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.fetching.chunks import ChunkDecoder, MalformedChunk
from htmlparse_spiders.fetching.connection import Connection, HeadTooLong

REDIRECT_STATUSES = (301, 302, 303, 307, 308)
MAX_HEAD_BYTES = 256 * 1024
_CHUNKED_BYTES_AT_ONCE = 64 * 1024
_CHUNKS_BETWEEN_BREAKS = 1000
_MAX_BLANK_LINES = 2  # left over from the answer before
_LINE_END = re.compile(rb"\n")
_BLANK_LINE = re.compile(rb"(?:\A|\n)\r?\n")
_TOKEN = re.compile(rb"[!#$%&'*+.^_`|~\w-]+")
_BREAKS_A_LINE = re.compile(rb"[\0\r\n]")
_STATUS_LINE = re.compile(rb".{0,4}?HTTP(?:/(\d)(?:\.(\d))?)?\S*[ \t]+(\d{3})(?!\d)", re.IGNORECASE)


@dataclass(slots=True)
class Head:
    """An answer's status line and headers."""

    protocol: str
    status: int
    headers: Headers
    is_chunked: bool = False
    length: int | None = None
    """Of the body, if that is known."""

    @property
    def keeps_alive(self) -> bool:
        wishes = listed(self.headers, "Connection") + listed(self.headers, "Proxy-Connection")
        if "close" in wishes or self.status == 101:
            return False
        return self.protocol == "HTTP/1.1" or "keep-alive" in wishes


def listed(headers: Headers, name: str) -> list[str]:
    """The items of a comma-separated header, in lower case."""
    text = b",".join(headers.getlist(name)).decode("latin-1").lower()
    return [item for each in text.split(",") if (item := each.strip())]


def codings_of(headers: Headers) -> list[str]:
    """All that must be undone once the chunks are joined, in the order that they were applied."""
    transfer = [name for name in listed(headers, "Transfer-Encoding") if name != "chunked"]
    return listed(headers, "Content-Encoding") + transfer


def write_request(
    method: str, target: str, headers: Mapping[bytes, list[bytes]], body: bytes = b""
) -> bytes:
    lines = [f"{method} {target} HTTP/1.1".encode()]
    if not _TOKEN.fullmatch(method.encode()):
        raise PageError(Code.CONNECTION, f"{method!r} is not an HTTP method.")
    for name, values in headers.items():
        if not _TOKEN.fullmatch(name) or any(map(_BREAKS_A_LINE.search, values)):
            shown = name.decode("latin-1")
            raise PageError(Code.CONNECTION, f"The header {shown!r} has a forbidden character.")
        lines += (name + b": " + value for value in values)
    return b"\r\n".join([*lines, b"", body])


async def read_head(connection: Connection, method: str) -> Head:
    """The final answer's, past any interim ones such as 103."""
    end = connection.bytes_read + MAX_HEAD_BYTES  # for all of them together
    try:
        while is_interim((head := await _read_one_head(connection, end)).status):
            pass
    except HeadTooLong:
        raise DownloadFailedError(f"The headers are over {MAX_HEAD_BYTES:,} bytes.") from None
    except (EOFError, OSError) as error:
        raise DownloadFailedError("The connection ended before the answer came.") from error
    if len(set(head.headers.getlist("Location"))) > 1:
        raise DownloadFailedError("The answer has Location headers that differ.")
    if method == "HEAD" or head.status in (101, 204, 205, 304):
        head.length = 0
    elif head.protocol == "HTTP/1.1" and "chunked" in listed(head.headers, "Transfer-Encoding"):
        head.is_chunked = True
    else:
        head.length = declared_length(head.headers)
    return head


def is_interim(status: int) -> bool:
    return 100 <= status < 200 and status != 101


def declared_length(headers: Headers) -> int | None:
    lengths = set(listed(headers, "Content-Length"))
    if len(lengths) > 1:
        raise DownloadFailedError("The answer has Content-Length headers that differ.")
    return next((int(each) for each in lengths if re.fullmatch(r"[0-9]{1,19}", each)), None)


async def _read_one_head(connection: Connection, end: int) -> Head:
    """It must be over before byte number `end`."""
    for _ in range(_MAX_BLANK_LINES + 1):
        if (line := await connection.read_through(_LINE_END, end - connection.bytes_read)).strip():
            break
    protocol, status = read_status_line(line)
    if b"\0" in (fields := await connection.read_through(_BLANK_LINE, end - connection.bytes_read)):
        raise DownloadFailedError("A header holds a null byte.")
    return Head(protocol, status, read_headers(fields))


def read_status_line(line: bytes) -> tuple[str, int]:
    if not (found := _STATUS_LINE.match(line)):
        raise DownloadFailedError(f"The answer is not HTTP: it starts with {line[:40]!r}.")
    is_1_1 = (found[1] or b"1", found[2] or b"0") >= (b"1", b"1")
    return "HTTP/1.1" if is_1_1 else "HTTP/1.0", int(found[3])


def read_headers(written: bytes) -> Headers:
    """A lone carriage return ends a line too, so that no value holds one."""
    fields: list[list[bytes]] = []
    for line in filter(None, written.splitlines()):
        if line.startswith((b" ", b"\t")) and fields:  # the rest of a folded header
            fields[-1].append(line.strip())
        else:
            fields.append([line.rstrip()])
    # `Headers.appendlist` would copy all of a name's earlier values for each new one.
    values: dict[bytes, list[bytes]] = {}
    for name, colon, value in (b" ".join(field).partition(b":") for field in fields):
        if colon and _TOKEN.fullmatch(name := name.rstrip()):
            values.setdefault(name.title(), []).append(value.strip())
    return Headers(values)


async def read_body(connection: Connection, head: Head) -> AsyncIterator[bytes]:
    """Bytes past the declared end stay unread, which keeps the connection from being used again."""
    try:
        if head.is_chunked:
            async for piece in _read_chunks(connection):
                yield piece
        elif head.length is not None:
            size = head.length
            while size:
                yield (piece := await _read_some(connection, size))
                size -= len(piece)
        else:
            while piece := await connection.read():
                yield piece
    except MalformedChunk:
        raise ResponseDataLossError("A chunk of the body is malformed.") from None
    except (EOFError, OSError) as error:
        raise ResponseDataLossError("The connection ended before the body did.") from error


async def _read_some(connection: Connection, most: int) -> bytes:
    if piece := await connection.read(most):
        return piece
    raise EOFError


async def _read_chunks(connection: Connection) -> AsyncIterator[bytes]:
    decoder, count = ChunkDecoder(), 0
    while not decoder.is_finished:
        for piece in decoder.decode(await _read_some(connection, _CHUNKED_BYTES_AT_ONCE)):
            yield piece
            if (count := count + 1) % _CHUNKS_BETWEEN_BREAKS == 0:
                await asyncio.sleep(0)  # many tiny chunks would hold up every other host
    connection.put_back(decoder.unused)
