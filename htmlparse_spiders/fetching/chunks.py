"""HTTP's chunked coding, for answers on the wire and in archives. No I/O."""

import re
from collections.abc import Callable, Iterator

_SIZE_LINE = re.compile(rb"([\da-fA-F]+)[ \t]*(?:;.*)?\r?\n")
_MAX_SIZE_LINE_BYTES = 16 * 1024
_MAX_TRAILER_BYTES = 256 * 1024


class MalformedChunk(ValueError):
    pass


class ChunkDecoder:
    """
    >>> decoder = ChunkDecoder()
    >>> [*decoder.decode(b"4\\r\\nTi"), *decoder.decode(b"de\\r\\n0\\r\\n\\r\\n!")], decoder.unused
    ([b'Ti', b'de'], b'!')
    """

    def __init__(self) -> None:
        self.has_all_content = self.is_finished = False
        """Trailers may come between the two."""
        self.unused = b""
        """A line's start or, once it is finished, what came after the end."""
        self._left_of_chunk = 0
        self._expect(self._read_size, _MAX_SIZE_LINE_BYTES)

    def decode(self, data: bytes) -> Iterator[bytes]:
        data, at = self.unused + data, 0
        while at < len(data) and not self.is_finished:
            if self._left_of_chunk:
                yield (piece := data[at : at + self._left_of_chunk])
                at += len(piece)
                self._left_of_chunk -= len(piece)
            elif end := data.find(b"\n", at, at + self._longest_line) + 1:
                self._read_line(data[at:end])
                at = end
            elif len(data) - at < self._longest_line:
                break
            else:
                raise MalformedChunk
        self.unused = data[at:]

    def _expect(self, read_line: Callable[[bytes], None], longest: int) -> None:
        self._read_line, self._longest_line = read_line, longest

    def _read_size(self, line: bytes) -> None:
        if not (found := _SIZE_LINE.fullmatch(line)):
            raise MalformedChunk
        self._left_of_chunk = int(found[1], 16)
        if self._left_of_chunk:
            self._expect(self._read_chunk_end, len(b"\r\n"))
        else:
            self.has_all_content = True
            self._expect(self._read_trailer, _MAX_TRAILER_BYTES)

    def _read_chunk_end(self, line: bytes) -> None:
        if line.strip():
            raise MalformedChunk
        self._expect(self._read_size, _MAX_SIZE_LINE_BYTES)

    def _read_trailer(self, line: bytes) -> None:
        self._longest_line -= len(line)
        self.is_finished = line in (b"\r\n", b"\n")


def starts_with_chunk(body: bytes) -> bool:
    """A body whose chunks were joined may still open with a line that reads as a size."""
    if not (found := _SIZE_LINE.match(body)):
        return False
    end = found.end() + int(found[1], 16)
    return end >= len(body) or body.startswith((b"\r", b"\n"), end)
