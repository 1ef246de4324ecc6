"""Making a feed's XML safe for lxml's recovery, which after any error drops every named entity."""

import html
import re
from functools import lru_cache
from html.entities import html5

_CDATA = re.compile(rb"<!\[CDATA\[(.*?)(?:]]>|\Z)", re.DOTALL)
_CONTROLS_AS_SPACES = bytes.maketrans(bytes(range(32)), b" " * 32)
# A feed with whole articles has millions of these, so they are replaced in bulk.
_COMMONEST = {b"&amp;": b"&#38;", b"&lt;": b"&#60;", b"&gt;": b"&#62;", b"&quot;": b"&#34;"}
_DOUBTFUL = re.compile(
    rb"&(?!#(?:3[48]|6[02]);)(?:#?\w{1,32};)?|<(?![\w/?!])|[\0-\x08\x0b\x0c\x0e-\x1f]"
)


def mended(body: bytes) -> bytes:
    """With a numbered entity, which survives, for each named one and each stray `&` or `<`."""
    parts = _CDATA.split(body)
    parts[::2], parts[1::2] = map(_markup, parts[::2]), map(_character_data, parts[1::2])
    return b"".join(parts)


def _markup(part: bytes) -> bytes:
    for named, numbered in _COMMONEST.items():
        part = part.replace(named, numbered)
    return _DOUBTFUL.sub(lambda found: _numbered(found[0]), part)


def _character_data(part: bytes) -> bytes:
    part = part.translate(_CONTROLS_AS_SPACES)
    return part.replace(b"&", b"&#38;").replace(b"<", b"&#60;").replace(b">", b"&#62;")


@lru_cache(maxsize=1024)
def _numbered(written: bytes) -> bytes:
    text = written.decode()
    text = html.unescape(text) if text.startswith("&#") else html5.get(text[1:], text)
    return b"".join(b"&#%d;" % max(ord(character), 32) for character in text)
