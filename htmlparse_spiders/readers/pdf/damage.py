"""Telling that a PDF has lost something. PDFium would give what is left, and say nothing."""

import re
import zlib

from htmlparse_spiders.errors import Code, PageError

_LINEARIZED = re.compile(rb"/Linearized\b[^>]*?/L\s+(\d{1,12})")
_OBJECT = re.compile(rb"\d\s+\d+\s+obj\b")
_STREAM = re.compile(rb"stream(?<!endstream)(?:\r\n?|\n)")
_ONLY_FLATE = re.compile(rb"/Filter\s*(?:/FlateDecode|\[\s*/FlateDecode\s*\])")
# Pictures, fonts, colour profiles and attachments.
_NO_TEXT = re.compile(rb"/Subtype\s*/(?!Form)|/Length1\b|/N\s+\d\b(?!.*/First)|/EmbeddedFile", re.S)
_TABLE_ENTRY = re.compile(rb"(\d{10}) \d{5} n")
_AT_OBJECT = re.compile(rb"\s*\d+\s+\d+\s+obj")
_PIECE = 1 << 20
_MOST_UNPACKED = 1 << 30


def is_cut_short(content: bytes) -> bool:
    """Each revision ends with a pointer to its table, so an earlier one's does not count."""
    end = max(content.rfind(b"startxref"), content.rfind(b"%%EOF"))
    linearized = _LINEARIZED.search(content, 0, 1024)
    is_short = linearized and int(linearized[1]) > len(content) + 1024
    return end < 0 or bool(is_short or _OBJECT.search(content, end))


def is_damaged(content: bytes, *, is_encrypted: bool) -> bool:
    return _has_lost_objects(content) or (not is_encrypted and _has_broken_stream(content))


def _has_lost_objects(content: bytes) -> bool:
    """Whether its table is right about the last object, and points at none for another.

    Careless programs write tables that are off from some point on, and lose nothing by it.
    """
    table = content.rfind(b"xref", 0, max(content.rfind(b"trailer"), 0))
    entries = _TABLE_ENTRY.findall(content, table) if table >= 0 else []
    offsets = sorted(filter(None, map(int, entries)))
    found = [_AT_OBJECT.match(content, offset) is not None for offset in offsets]
    return bool(found) and found[-1] and not all(found)


def _has_broken_stream(content: bytes) -> bool:
    view, position, total = memoryview(content), 0, 0
    while found := _STREAM.search(content, position):
        start = found.end()
        head = content[max(content.rfind(b"obj", position, start), position) : start]
        if (position := content.find(b"endstream", start)) < 0:
            return True
        if not _ONLY_FLATE.search(head) or _NO_TEXT.search(head):
            continue
        # Some programs leave out the checksum, and the line's end would be taken for it.
        inflater, rest = zlib.decompressobj(), view[start:position].tobytes().rstrip(b"\r\n")
        try:
            while rest and not inflater.eof:
                total += len(inflater.decompress(rest, _PIECE))
                rest = inflater.unconsumed_tail
                if total > _MOST_UNPACKED:
                    raise PageError(Code.TOO_LARGE, "The PDF's pages unpack to over 1 GiB.")
        except zlib.error:
            return True
    return False
