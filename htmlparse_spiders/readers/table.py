"""The readers, and which of them takes an answer, a link or a file."""

from pkgutil import resolve_name

from htmlparse_spiders.items import Page
from htmlparse_spiders.readers.reader import Reader

_ROWS = [
    "html.HtmlReader",  # the first also takes whatever nothing is known of
]
READERS: list[Reader] = [resolve_name(f"{__package__}.{row}")() for row in _ROWS]
ENDINGS = tuple(ending for reader in READERS for ending in reader.endings)

_ANY_FILE = "application/octet-stream"
_UNKNOWN_TYPES = ("application/unknown", "unknown/unknown")


def reader_of(page: Page) -> Reader:
    """By its first bytes, or else its type, or else a saved file's name."""
    content = page.html if isinstance(page.html, bytes) else b""
    kind = read_media_type(page.fetch.headers.get("content-type", "")) if page.fetch else ""
    url = page.fetch.final_url.partition("#")[0].partition("?")[0] if page.fetch and kind else ""
    fitting = readers_of_answer(kind, content) if page.fetch else _recognising(content)
    # Several may share a type, as text and Markdown do.
    candidates, name = fitting or READERS, _plain_name(page.path or url)
    return next((each for each in candidates if name.endswith(each.endings)), candidates[0])


def readers_of_answer(kind: str, content: bytes) -> list[Reader]:
    """Those that take an answer with this media type."""
    if not may_be_readable(kind):
        return []
    return _recognising(content) or [
        reader
        for reader in READERS
        if (kind in reader.media_types if kind else reader.takes_untyped(content))
    ]


def is_readable(kind: str, content: bytes) -> bool:
    return bool(readers_of_answer(kind, content))


def may_be_readable(kind: str) -> bool:
    """Whether an answer with this media type is worth downloading."""
    return not kind or any(
        kind in reader.media_types or (kind == _ANY_FILE and reader.first_bytes)
        for reader in READERS
    )


def is_readable_file(name: str) -> bool:
    return _plain_name(name).endswith(ENDINGS)


def read_media_type(content_type: str) -> str:
    """The last one that says anything, or "" where a browser would look at the body instead."""
    for written in reversed(content_type.lower().split(",")):
        if "/" in (kind := written.partition(";")[0].strip()) and kind != "*/*":
            return "" if kind in _UNKNOWN_TYPES else kind.split(" ")[0]
    return ""


def _recognising(content: bytes) -> list[Reader]:
    return [reader for reader in READERS if reader.recognises(content)]


def _plain_name(name: str) -> str:
    return name.lower().removesuffix(".gz")
