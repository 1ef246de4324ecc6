"""A WARC file's records. FastWARC reads them; this notices damage, and finds the way past it."""

import hashlib
import re
from base64 import b32encode, b64encode
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import IO, Any

from fastwarc.warc import ArchiveIterator

from htmlparse_spiders.archives.members import DAMAGE, Gzip, Member, Zstd, is_zstd
from htmlparse_spiders.fetching.codings import pieces
from htmlparse_spiders.fetching.http1 import MAX_HEAD_BYTES
from htmlparse_spiders.formats.loading import MAX_PAGE_BYTES

MAX_BLOCK_BYTES = MAX_PAGE_BYTES + MAX_HEAD_BYTES
_KINDS_WITH_PAGES = ("response", "resource")
_PLAIN_START = re.compile(rb"WARC/[01]\.\d\d?\r?\n[\w-]{1,40}:")
_HEADER = re.compile(r"^([\w-]+):[ \t]*(.*?)\r?\n", re.MULTILINE)
_BLANK_LINE = re.compile(rb"\r?\n\r?\n")
_STEP = 64 * 1024


class NotAWarc(ValueError):
    pass


@dataclass(slots=True)
class WarcRecord:
    offset: int
    headers: dict[str, str]
    """Under lower-case names. For a damaged record, those that could still be read."""
    block: bytes = b""
    """Only of a kind that can hold a page, and at most MAX_BLOCK_BYTES of it."""
    is_damaged: bool = False

    @property
    def size(self) -> int:
        return int(self.headers["content-length"])


class WarcRecords:
    """Every record, damaged ones too."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        head = self._read(0, 4)
        self._members: Gzip | None = None
        """None for a file that is not compressed."""
        if is_zstd(head):
            self._members = Zstd(file)
        elif Gzip.magic.startswith(head[:3]):
            self._members = Gzip()
        self._start = self._members.start if self._members else 0
        if b"WARC/".startswith(self._opening(self._start, 5)):
            return
        # Where the first bytes are damaged, later records tell.
        for self._members in (self._members or Gzip(), Zstd(file), None):  # noqa: B020
            if self._next_start(0) is not None:
                return
        raise NotAWarc("it holds no WARC record")

    def __iter__(self) -> Iterator[WarcRecord]:
        start = self._past_padding(self._start)
        while start is not None:
            if isinstance(self._members, Zstd):
                stop = yield from self._in_frame(start, self._members)
            else:
                stop = yield from self._until_stopped(start)
            if stop == start:
                yield WarcRecord(start, self._salvaged_headers(start), is_damaged=True)
                stop = self._next_start(start + 1)
            start = stop

    def _until_stopped(self, start: int) -> Generator[WarcRecord, None, int | None]:
        """Gives where the whole records end, or None at the file's end.

        A record counts as whole once the next one begins.
        """
        last, is_alone = None, True
        if self._starts_record(start):
            self._file.seek(start)
            records = _records_in(self._file)
            while record := self._next(records):
                if last:
                    is_alone = record.offset > last.offset
                    yield last
                last = record
        if last is None:
            return start
        # FastWARC takes some cuts for the file's end, and can blame damage on the next record.
        is_alone = not self._members or (is_alone and self._starts_record(last.offset))
        end = self._end_of(last) if is_alone else self._end_of_members(start, last.offset)
        if end is None and is_alone:
            return last.offset
        yield last
        return last.offset + 1 if end is None else self._past_padding(end)

    def _in_frame(self, start: int, kind: Zstd) -> Generator[WarcRecord, None, int | None]:
        """The same, for one frame: with a dictionary, FastWARC cannot start in mid-file."""
        frame, last, count = Member(self._file, start, kind), None, 0
        records = _records_in(frame) if self._starts_record(start) else iter(())
        while record := self._next(records):
            if last:
                yield last
            last, count = replace(record, offset=start), count + 1
        if last and not frame.skip_rest() and frame.end:
            yield last
            return self._past_padding(frame.end)
        return start + (count > 1)

    def _next(self, records: Iterator[Any]) -> WarcRecord | None:
        """None at the end, or at damage."""
        with suppress(OSError, ValueError, OverflowError, KeyError, StopIteration):
            source = next(records)
            headers = {name.lower(): value for name, value in source.headers.items()}
            if len(source.headers.get_multiple("WARC-Type")) > 1:  # cut, and joined to the next
                return None
            record = WarcRecord(source.stream_pos, headers)
            if headers["warc-type"].lower() in _KINDS_WITH_PAGES:
                record.block = source.reader.read(min(record.size, MAX_BLOCK_BYTES))
            is_full = len(record.block) + source.consume() == record.size
            if is_full and (self._members or not _has_wrong_digest(record)):
                return record
        return None

    def _end_of(self, record: WarcRecord) -> int | None:
        """None if it is damaged."""
        if not (blank := _BLANK_LINE.search(self._opening(record.offset, MAX_HEAD_BYTES + 4))):
            return None
        size = blank.end() + record.size
        if self._members:
            return self._end_of_member(record.offset, size)
        after = self._read(record.offset + size, 5)
        is_ended = b"\r\n\r\n".startswith(after[:4]) or after.startswith(b"\n\n")
        # One that was cut short has taken in the start of the next.
        has_swallowed = len(after) == 5 and _PLAIN_START.search(record.block)
        return record.offset + size if is_ended and not has_swallowed else None

    def _end_of_members(self, start: int, offset: int) -> int | None:
        """For a file that was compressed as a whole, where a record's offset is only near."""
        end = self._end_of_member(start)
        while end is not None and end < offset:
            end = self._end_of_member(end)
        return end

    def _end_of_member(self, at: int, least_size: int = 0) -> int | None:
        assert self._members
        member = Member(self._file, at, self._members)
        return member.end if member.skip_rest() >= least_size else None

    def _past_padding(self, at: int) -> int | None:
        """None at the end of the file."""
        while data := self._read(at, _STEP):
            at += len(data) - len(rest := data.lstrip(b"\0\r\n"))
            if rest:
                return at
        return None

    def _next_start(self, at: int) -> int | None:
        pattern = re.compile(re.escape(self._members.magic)) if self._members else _PLAIN_START
        while data := self._read(at, _STEP + 64):
            for found in pattern.finditer(data):
                if self._starts_record(at + found.start()):
                    return at + found.start()
            at += _STEP
        return None

    def _starts_record(self, at: int) -> bool:
        return self._opening(at, 5) == b"WARC/"

    def _salvaged_headers(self, at: int) -> dict[str, str]:
        opening = self._opening(at, 8192).partition(b"\r\n\r\n")[0] + b"\r\n"
        if following := _PLAIN_START.search(opening, 1):
            opening = opening[: following.start()]
        lines = _HEADER.findall(opening[:8192].decode(errors="replace"))
        return {name.lower(): value for name, value in reversed(lines)}

    def _opening(self, at: int, size: int) -> bytes:
        """The first bytes of the record there, or as many as come before the damage."""
        if not self._members:
            return self._read(at, size)
        decoder, content = self._members.decoder(), bytearray()
        # A Zstandard block gives nothing until all of it, up to 128 KiB, has been read.
        with suppress(*DAMAGE):
            for step in range(at, at + size + 3 * _STEP, 8192):
                for piece in pieces(decoder, self._read(step, 8192), min(size, 64)):
                    content += piece
                    if len(content) >= size:
                        return bytes(content[:size])
        return bytes(content)

    def _read(self, at: int, size: int) -> bytes:
        self._file.seek(at)
        return self._file.read(size)


def _records_in(stream: Any) -> Iterator[Any]:
    return ArchiveIterator(
        stream,
        stream_detect=not isinstance(stream, Member),
        parse_http=False,
        max_header_len=MAX_HEAD_BYTES,
    )


def _has_wrong_digest(record: WarcRecord) -> bool:
    """In a file without compression's checksums, nothing else shows a changed byte."""
    name, _, written = record.headers.get("warc-block-digest", "").lower().partition(":")
    if name not in ("md5", "sha1", "sha256") or len(record.block) != record.size:
        return False
    digest = hashlib.new(name, record.block, usedforsecurity=False).digest()
    forms = digest.hex(), b32encode(digest).decode(), b64encode(digest).decode()
    return written.rstrip("=") not in (form.lower().rstrip("=") for form in forms)
