"""Telling that a PDF has lost something. PDFium would give what is left, and say nothing."""

import re
import zlib

from htmlparse_spiders.errors import Code, PageError

_LINEARIZED = re.compile(rb"/Linearized\b[^>]*?/L\s+(\d{1,12})")
_OBJECT = re.compile(rb"\d\s+\d+\s+obj\b")
_STREAM = re.compile(rb">>\s*stream *(?:\r\n?|\n)")
_ONLY_FLATE = re.compile(rb"/Filter\s*(?:/FlateDecode|\[\s*/FlateDecode\s*\])")
# Pictures, metadata and attachments. A font is not among them: its text goes with it.
_NO_TEXT = re.compile(rb"/Subtype\s*/(?:Image|XML)|/EmbeddedFile")
_STRINGS = re.compile(rb"\(.*(?:\)|\Z)", re.DOTALL)
_PAGE = re.compile(rb"/Type\s*/Page\b|/MediaBox")
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x1f]")
_TABLE_LINE = re.compile(rb"(?<=[\r\n])(\d{1,10}) \d{1,10}(?: ([nf]))?\s")
_NUMBERED_OBJECT = re.compile(rb"(?<!\d)(\d{1,10})\s+\d+\s+obj")
_LENGTH = re.compile(rb"/Length\s+(\d{1,12})\s*[/>]")
_SLACK = 40
"""Bytes by which a careless program's lengths are off."""
_OPENING, _PIECE = 200, 1 << 20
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
    """Whether its table names an object that is nowhere. Careless programs misplace them."""
    table = content.rfind(b"xref", 0, max(content.rfind(b"trailer"), 0))
    number, misplaced = 0, set()
    for first, kind in _TABLE_LINE.findall(content, table) if table >= 0 else ():
        if not kind:  # it opens a section of the table
            number = int(first)
            continue
        if kind == b"n" and int(first) and not _OBJECT.search(content, int(first), int(first) + 20):
            misplaced.add(b"%d" % number)
        number += 1
    return bool(misplaced and misplaced - set(_NUMBERED_OBJECT.findall(content)))


def _has_broken_stream(content: bytes) -> bool:
    position, room = max(content.find(b"obj"), 0), _MOST_UNPACKED
    while found := _STREAM.search(content, position):
        start = found.end()
        if _has_noise(content[position:start]):
            return True
        head = content[max(content.rfind(b" obj", position, start), position) : start]
        position = content.find(b"endstream", start)
        if length := b"/Filter" in head and _LENGTH.search(head):
            end = start + int(length[1])
            # An attached PDF has streams of its own.
            position = content.find(b"endstream", max(end - _SLACK, start), end + _SLACK + 9)
        if position < 0:
            return True
        if _NO_TEXT.search(head):
            continue
        data = content[start:position]
        if _ONLY_FLATE.search(head):
            if (size := _unpacked_size(data, room)) is None:
                return True
            room -= size
        elif b"/ASCII85" in head or b"/Filter" not in head:
            is_text = b"/ASCII85" in head or (b"BT" in data and b"EI" not in data)
            if is_text and (bytes(32) in data or (b"/Filter" in head and not data.isascii())):
                return True
    return _has_noise(content[position : content.rfind(b"startxref")])


def _has_noise(between_streams: bytes) -> bool:
    """Only a string may hold any byte, and a page has strings only in its annotations."""
    objects = between_streams.split(b"endobj") if _CONTROL.search(between_streams) else ()
    return bytes(16) in between_streams or any(
        b"\nendstream" in each
        or (_PAGE.search(each) and b"/Annot" not in each)
        or _CONTROL.search(_STRINGS.sub(b"", each))
        for each in objects
        if _CONTROL.search(each)
    )


def _unpacked_size(data: bytes, room: int) -> int | None:
    """None if it is broken. Some programs leave out its last block, or its checksum."""
    inflater, rest, size, checksum = zlib.decompressobj(-15), data[2:], 0, 1
    try:
        while not inflater.eof and (
            piece := inflater.decompress(rest, _PIECE if size else _OPENING)
        ):
            if not size and len(piece) == _OPENING and b" " not in piece and piece.isascii():
                return 0  # it is a drawing program's own data
            rest, size = inflater.unconsumed_tail, size + len(piece)
            checksum = zlib.adler32(piece, checksum)
            if size > room:
                raise PageError(Code.TOO_LARGE, "The PDF's pages unpack to over 1 GiB.")
    except zlib.error:
        return None
    if not inflater.eof:
        return size if len(data) < 8 or b"\0\0\xff\xff" in data[-8:] else None
    return size if checksum.to_bytes(4).startswith(inflater.unused_data.rstrip()[:4]) else None
