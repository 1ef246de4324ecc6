"""Telling that what was given as a page is not one."""

import re

_SIGNATURES = {
    "a PDF": r"\s{0,20}%PDF-\d",
    "an image": r".PNG\r?\n|GIF8[79]a|\xff\xd8\xff|RIFF.{4}WEBP",
    "a ZIP file or an office document": r"PK\x03\x04|\xd0\xcf\x11\xe0|\{\\rtf1",
    "compressed data": r"\x1f\x8b|\x28\xb5\x2f\xfd|\xfd7zXZ|BZh\d1AY",
    "a PostScript file": r"%!PS",
}
_KINDS = [(kind, re.compile(start, re.S)) for kind, start in _SIGNATURES.items()]
# The bytes that the MIME Sniffing standard never expects in text.
_BINARY = re.compile(r"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_TAG = re.compile(r"<(?:!doctype|html|head|body|title|meta|div|p|h1)[\s>]", re.I)
_URL = re.compile(r"\s*+(?:https?://|www\.)[^\s<>]++\s*+", re.I)
_BARE_URL = "a URL, and not the page at that URL"
_SAMPLE = 4096
_LEAST_BINARY_SHARE = 0.02


def is_text(content: bytes) -> bool:
    return other_than_html(content) in (None, _BARE_URL)


def other_than_html(html: str | bytes, encoding: str | None = None) -> str | None:
    """What the input is, if it is plainly not a page.

    >>> other_than_html(b"%PDF-1.7"), other_than_html("<p>%PDF-1.7")
    ('a PDF', None)
    """
    opening = html[:_SAMPLE]
    if isinstance(opening, bytes):
        if opening.startswith((b"\xff\xfe", b"\xfe\xff")) or "16" in (encoding or ""):
            return None
        opening = opening.removeprefix(b"\xef\xbb\xbf").decode("latin-1")
    opening = opening.removeprefix("\ufeff")
    if kind := next((kind for kind, start in _KINDS if start.match(opening)), None):
        return kind
    if _TAG.search(opening):
        return None
    if len(_BINARY.findall(opening)) > 2 + _LEAST_BINARY_SHARE * len(opening):
        return "binary data"
    if all(map(_URL.fullmatch, opening.split() or [""])):
        return _BARE_URL
    return None
