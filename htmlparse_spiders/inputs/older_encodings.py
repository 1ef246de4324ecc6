"""The lines of a list that are not UTF-8.

Files in two encodings get joined end to end, and libraries take one encoding for a whole file.
"""

from collections.abc import Iterator
from itertools import chain, islice

from w3lib.encoding import html_encoding

from htmlparse_spiders.extraction.page.decoding import decoded
from htmlparse_spiders.inputs.delimited import Line
from htmlparse_spiders.inputs.rows import UNDECODED

_LINES_TO_GUESS_FROM = 2000


def decoded_lines(lines: Iterator[Line]) -> Iterator[Line]:
    """From the first line that is not UTF-8, the lines ahead tell which encoding it is."""
    for line in lines:
        if _undecoded(line[1]):
            break
        yield line
    else:
        return
    ahead = [line, *islice(lines, _LINES_TO_GUESS_FROM)]
    # Without the line end, a last odd byte would pass for UTF-8 that was cut short.
    sample = b"".join(_undecoded(text) for _, text in ahead) + b"\n"
    # Without a Western domain as a hint, a lone "£" is read as "Ł". With one, Polish is misread.
    has_few_signs = len({byte for byte in sample if byte > 127}) < 4
    encoding = html_encoding(None, sample, url="https://example.uk" if has_few_signs else None)
    for number, text in chain(ahead, lines):
        yield number, decoded(_undecoded(text) or text, encoding)


def _undecoded(text: str) -> bytes:
    """The bytes of a line that is not UTF-8; empty for one that is."""
    is_utf8 = text.isascii() or not UNDECODED.search(text)
    return b"" if is_utf8 else text.encode(errors="surrogateescape")
