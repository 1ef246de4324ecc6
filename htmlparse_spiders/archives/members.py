"""The compressed members of a WARC file: gzip's, or Zstandard's frames."""

import io
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from htmlparse_spiders.fetching.codings import GZIP_MAGIC, pieces, zstd

_ZSTD_DICTIONARY = b"\x5d\x2a\x4d\x18"
_MAX_DICTIONARY_BYTES = 32 * 1024 * 1024
_STEP = 64 * 1024
DAMAGE = (zlib.error, zstd.ZstdError)


class Gzip:
    magic = GZIP_MAGIC
    start = 0
    """Where the first record is."""

    def decoder(self) -> Any:
        return zlib.decompressobj(wbits=31)


class Zstd(Gzip):
    magic = b"\x28\xb5\x2f\xfd"

    def __init__(self, file: IO[bytes]) -> None:
        """The file may open with a dictionary for all its frames, itself compressed or not."""
        self._dictionary = None
        file.seek(0)
        if (head := file.read(8)).startswith(_ZSTD_DICTIONARY):
            content = file.read(min(int.from_bytes(head[4:], "little"), _MAX_DICTIONARY_BYTES))
            with suppress(zstd.ZstdError, ValueError):  # each record is then damaged
                if content.startswith(self.magic):
                    content = self.decoder().decompress(content, _MAX_DICTIONARY_BYTES)
                self._dictionary, self.start = zstd.ZstdDict(content), file.tell()

    def decoder(self) -> Any:
        return zstd.ZstdDecompressor(self._dictionary and self._dictionary.as_digested_dict)


class Member(io.RawIOBase):
    """The content of the member that starts at `at`. It ends early at damage."""

    def __init__(self, file: IO[bytes], at: int, kind: Gzip) -> None:
        self.end: int | None = None
        """Where it ends in the file, once all of it has been read and found whole."""
        self._pieces, self._rest = self._decoded(file, at, kind.decoder()), b""
        self._given = 0

    def readinto(self, buffer: Any) -> int:
        piece = self._rest or next(self._pieces, b"")
        size = min(len(piece), len(buffer))
        buffer[:size], self._rest = piece[:size], piece[size:]
        self._given += size
        return size

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        """FastWARC asks in this way where it is, and moves only forwards."""
        target = offset + self._given * (whence == io.SEEK_CUR)
        while self._given < target and self.read(min(target - self._given, _STEP)):
            pass
        return self._given

    def skip_rest(self) -> int:
        """Gives how many bytes that was."""
        return len(self._rest) + sum(map(len, self._pieces))

    def _decoded(self, file: IO[bytes], at: int, decoder: Any) -> Iterator[bytes]:
        with suppress(*DAMAGE):
            while not decoder.eof and file.seek(at) == at and (data := file.read(8192)):
                yield from pieces(decoder, data, _STEP)
                at += len(data)
            self.end = at - len(decoder.unused_data) if decoder.eof else None


def is_zstd(head: bytes) -> bool:
    return head.startswith((Zstd.magic, _ZSTD_DICTIONARY))
