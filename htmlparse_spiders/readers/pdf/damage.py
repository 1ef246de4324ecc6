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
    position, room = 0, _MOST_UNPACKED
    while found := _STREAM.search(content, position):
        start = found.end()
        if bytes(16) in content[position:start]:  # as a failed disk or download leaves
            return True
        head = content[max(content.rfind(b"obj", position, start), position) : start]
        if b"/Length" not in head:  # it is only a word in a title
            position = start
            continue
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
    return False


def _unpacked_size(data: bytes, room: int) -> int | None:
    """None if it is broken."""
    # Some programs leave out the checksum, and the line's end would be taken for it.
    inflater, rest, size = zlib.decompressobj(), data.rstrip(b"\r\n"), 0
    try:
        while rest and not inflater.eof:
            piece = inflater.decompress(rest, _PIECE if size else _OPENING)
            if not size and len(piece) == _OPENING and b" " not in piece and piece.isascii():
                break  # it is a drawing program's own data
            rest, size = inflater.unconsumed_tail, size + len(piece)
            if size > room:
                raise PageError(Code.TOO_LARGE, "The PDF's pages unpack to over 1 GiB.")
    except zlib.error:
        return None
    return size
