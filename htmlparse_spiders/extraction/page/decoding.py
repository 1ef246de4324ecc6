"""Bytes as text."""

from w3lib.encoding import html_to_unicode


def decoded(content: str | bytes, encoding: str | None) -> str:
    """By its byte-order mark, then `encoding`, then its own declaration, then what it holds."""
    if isinstance(content, bytes):
        _, content = html_to_unicode(encoding and f"text/html; charset={encoding}", content)
    return content.removeprefix("\ufeff")
