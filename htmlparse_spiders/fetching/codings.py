"""Undoing a body's content codings, within a size limit. No I/O and no Scrapy."""

import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import brotli

from htmlparse_spiders.readers.html import starts_as_markup

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

ACCEPT_ENCODING = "gzip, deflate, br, zstd"
MAX_CODINGS = 5
_SLICE = 4096  # of the input: what follows a stream's end is copied once for each stream
_STEP = 256 * 1024  # of the output, between checks of the limit
GZIP_MAGIC = b"\x1f\x8b\x08"
_ZSTD_MAGIC = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")
_END_TAG = re.compile(rb"(?i)</(?:title|head|body|html|div)>")
_BINARY_BYTE = re.compile(rb"[\0-\x08\x0b\x0e-\x1a\x1c-\x1f]")


class BodyTooLarge(ValueError):
    def __init__(self, start: bytes) -> None:
        super().__init__("The body is over the limit.")
        self.start = start
        """The content, up to the limit."""


class DamagedBody(ValueError):
    """The message is a sentence for the user."""


class UnknownCoding(DamagedBody):
    pass


def decode_body(body: bytes, codings: str | Iterable[str], limit: int = 0) -> bytes:
    """The whole content, or DamagedBody or BodyTooLarge. A `limit` of 0 is none.

    `codings` is a Content-Encoding header's value, or its several values.
    """
    written = codings if isinstance(codings, str) else ",".join(codings)
    names = [name for name in re.findall(r"[^,\s]+", written.lower()) if name != "identity"]
    if body and len(names) > MAX_CODINGS:
        raise DamagedBody(f"The body has over {MAX_CODINGS} content codings.")
    for name in reversed(names):
        if not body:
            break
        if name in _DECODERS:
            body = _decode(body, name, limit)
        # Servers put "utf-8" or "none" in the header of a plain page, and browsers show it.
        elif not is_plain_markup(body):
            raise UnknownCoding(f"The body is in a coding that cannot be decoded: {name[:40]}.")
    if limit and len(body) > limit:
        raise BodyTooLarge(body[:limit])
    return body


def is_compressed(codings: Iterable[str]) -> bool:
    return any(name in _DECODERS for name in codings)


def starts_stream(data: bytes) -> bool:
    """A gzip or zstd body may be several streams, and is then whole at the end of each."""
    return data.startswith(GZIP_MAGIC) or _ZSTD_MAGIC.match(data) is not None


def is_plain_markup(body: bytes) -> bool:
    return starts_as_markup(body) and not _BINARY_BYTE.search(body, 0, 1024)


def is_decoded_page(body: bytes) -> bool:
    """Some pages open with text, such as a script's warning. No coding keeps their tags legible."""
    is_text = not _BINARY_BYTE.search(body, 0, 1024)
    return is_text and (starts_as_markup(body) or bool(_END_TAG.search(body)))


def ends_as_page(body: bytes | bytearray) -> bool:
    return body[-1024:].rstrip().lower().endswith(b"</html>")


def _decode(body: bytes, name: str, limit: int) -> bytes:
    content = bytearray()
    try:
        for piece in _DECODERS[name](body):
            content += piece
            if limit and len(content) > limit:
                raise BodyTooLarge(bytes(content[:limit]))
    except EOFError:
        # Some servers flush the whole page and never finish the stream.
        if not ends_as_page(content):
            raise DamagedBody(f"The compressed body ({name}) ends too soon.") from None
    except (zlib.error, brotli.error, zstd.ZstdError) as error:
        raise DamagedBody(f"The body could not be decompressed ({name}): {error}") from None
    return bytes(content)


class _Stream:
    """Iterates over one zlib or zstd stream's content; `end` is then where the stream ended."""

    def __init__(self, decoder: Any, body: bytes, start: int = 0) -> None:
        self._decoder, self._body, self.end = decoder, body, start

    def __iter__(self) -> Iterator[bytes]:
        decoder = self._decoder
        while not decoder.eof:
            if not (data := self._body[self.end : self.end + _SLICE]):
                raise EOFError
            self.end += len(data)
            yield from pieces(decoder, data, _STEP)
        self.end -= len(decoder.unused_data)


def pieces(decoder: Any, data: bytes, size: int) -> Iterator[bytes]:
    """A stream can expand a thousandfold and more, so it is never decoded at once."""
    while not decoder.eof and (piece := decoder.decompress(data, size)):
        yield piece
        data = getattr(decoder, "unconsumed_tail", b"")  # zstd keeps its own


def _gzip(body: bytes) -> Iterator[bytes]:
    if not body.startswith(GZIP_MAGIC[: len(body)]):
        raise zlib.error("it is not gzip")
    at = 0
    while at < len(body) and GZIP_MAGIC.startswith(body[at : at + 3]):  # or it is padding
        stream = _Stream(zlib.decompressobj(-zlib.MAX_WBITS), body, _after_gzip_header(body, at))
        checksum = 0
        for piece in stream:
            checksum = zlib.crc32(piece, checksum)
            yield piece
        # Browsers read no trailer, and some servers write none, so only a wrong one counts.
        if not checksum.to_bytes(4, "little").startswith(body[stream.end : stream.end + 4]):
            raise EOFError
        at = stream.end + 8


def _after_gzip_header(body: bytes, start: int) -> int:
    has_checksum, has_extra, has_name, has_comment = (
        int.from_bytes(body[start + 3 : start + 4]) & flag for flag in (2, 4, 8, 16)
    )
    at = start + 10
    if has_extra:
        at += 2 + int.from_bytes(body[at : at + 2], "little")
    for _ in filter(None, (has_name, has_comment)):
        at = body.find(b"\0", at) + 1 or len(body)
    return at + 2 if has_checksum else at


def _deflate(body: bytes) -> Iterator[bytes]:
    """The name means zlib's format, but many servers leave its header out."""
    has_header = body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0
    yield from _Stream(zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS), body)


def _zstd(body: bytes) -> Iterator[bytes]:
    at = 0
    while at == 0 or _ZSTD_MAGIC.match(body, at):
        yield from (stream := _Stream(zstd.ZstdDecompressor(), body, at))
        at = stream.end


def _brotli(body: bytes) -> Iterator[bytes]:
    decoder, given = brotli.Decompressor(), 0
    for at in range(0, len(body), _SLICE):
        try:
            for piece in _feed_brotli(decoder, body[at : at + _SLICE]):
                given += len(piece)
                yield piece
        except brotli.error:
            yield from _brotli_before_padding(body, at, given)
            return
        if decoder.is_finished():
            return
    raise EOFError


def _brotli_before_padding(body: bytes, failed_at: int, given: int) -> Iterator[bytes]:
    """The library refuses bytes after the stream's end, so start over and creep up to that end."""
    decoder = brotli.Decompressor()
    single_bytes = (bytes([byte]) for byte in body[failed_at : failed_at + _SLICE])
    for data in (body[:failed_at], *single_bytes):
        for piece in _feed_brotli(decoder, data):
            yield piece[given:]
            given = max(0, given - len(piece))
        if decoder.is_finished():
            return
    raise EOFError


def _feed_brotli(decoder: Any, data: bytes) -> Iterator[bytes]:
    while piece := decoder.process(data, output_buffer_limit=_STEP):
        yield piece
        if decoder.is_finished():
            return
        data = b""


_DECODERS: dict[str, Callable[[bytes], Iterator[bytes]]] = {
    "gzip": _gzip,
    "x-gzip": _gzip,
    "deflate": _deflate,
    "br": _brotli,
    "zstd": _zstd,
}
