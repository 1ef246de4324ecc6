"""The readers, and which of them takes an answer, a link or a file."""

import re
from pkgutil import resolve_name

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.items import Page
from htmlparse_spiders.readers.reader import Reader
from htmlparse_spiders.readers.sniffing import is_text

_ROWS = [
    "html.HtmlReader",  # the first also takes whatever nothing is known of
    "pdf.PdfReader",
    "word.WordReader",
    "mhtml.MhtmlReader",
    "text.TextReader",
    "text.MarkdownReader",
]
READERS: list[Reader] = [resolve_name(f"{__package__}.{row}")() for row in _ROWS]
HTML = READERS[0]
ENDINGS = tuple(ending for reader in READERS for ending in reader.endings)

_TYPES = frozenset(kind for reader in READERS for kind in reader.media_types)
_UNKNOWN_TYPES = ("application/unknown", "unknown/unknown")
_TAG = re.compile(rb"<(?:[!/?\0]|[a-zA-Z][\w-]*+[\s/>])")
# Servers give a download any of these, as in application/x-download or application/zip.
_MAY_BE_WRONG = re.compile(r"(?:application|binary)/(?!.*(?:json|xml|script))")


def reader_of(page: Page) -> Reader:
    """By its first bytes, or else its type, or else its name."""
    kind = read_media_type(page.fetch.headers.get("content-type", "")) if page.fetch else ""
    url = (page.fetch and page.fetch.final_url) or page.url or ""
    name = page.path or url.partition("#")[0].partition("?")[0]
    if isinstance(content := page.html or b"", str):  # only its type can make it other than markup
        fitting = readers_of_answer(kind, content[:4096].encode(errors="replace")) if kind else []
        fitting = [reader for reader in fitting if not reader.has_large_files]
    elif kind:
        fitting = readers_of_answer(kind, content)
    elif page.html_only and not (page.fetch or page.path):  # it was given as markup
        fitting = []
    else:
        fitting = _by_bytes(content) or _by_name(name, content, is_saved=bool(page.path))
    # Several may share a type, as text and Markdown do.
    named = (each for each in fitting if is_readable_file(name, each.endings))
    reader = next(named, fitting[0] if fitting else HTML)
    if page.html_only and reader is not HTML:
        raise PageError(Code.NOT_HTML, f"The page is not HTML: it is {reader.media_types[0]}.")
    return reader


def readers_of_answer(kind: str, content: bytes) -> list[Reader]:
    """Those that take an answer with this media type."""
    if not may_be_readable(kind):
        return []
    if found := _by_bytes(content):
        return found
    if kind in _TYPES:
        return [each for each in READERS if kind in each.media_types and each.takes_typed(content)]
    if not kind:
        return [reader for reader in READERS if reader.takes_untyped(content)]
    # Markup that is not plainly a page may be a feed or a picture.
    is_any_file = kind.endswith("/octet-stream")
    return [reader for reader in READERS[1:] if is_any_file and reader.takes_untyped(content)]


def is_readable(kind: str, content: bytes, *, html_only: bool = False) -> bool:
    if html_only:
        return kind in HTML.media_types if kind else HTML.takes_untyped(content)
    return bool(readers_of_answer(kind, content))


def may_be_readable(kind: str, *, html_only: bool = False) -> bool:
    """Whether an answer with this media type is worth a look at its first bytes."""
    if html_only:
        return not kind or kind in HTML.media_types
    return not kind or kind in _TYPES or bool(_MAY_BE_WRONG.match(kind))


def may_start_readable(kind: str, start: bytes) -> bool:
    """Whether an answer that has begun like this is worth downloading."""
    if not kind or kind in _TYPES or any(reader.may_start_with(start) for reader in READERS):
        return True
    return kind.endswith("/octet-stream") and is_text(start)


def is_large_kind(kind: str, start: bytes) -> bool:
    """Whether an answer that has begun like this gets the limits of large files."""
    return any(
        reader.has_large_files and (kind in reader.media_types or reader.may_start_with(start))
        for reader in READERS
    )


def is_readable_file(name: str, endings: tuple[str, ...] = ENDINGS) -> bool:
    return name.lower().removesuffix(".gz").endswith(endings)


def read_media_type(content_type: str) -> str:
    """The last one that says anything, or "" where a browser would look at the body instead."""
    for written in reversed(content_type.lower().split(",")):
        if "/" in (kind := written.partition(";")[0].strip()) and kind != "*/*":
            return "" if kind in _UNKNOWN_TYPES else kind.split(" ")[0]
    return ""


def _by_bytes(content: bytes) -> list[Reader]:
    return [reader for reader in READERS if reader.recognises(content)]


def _by_name(name: str, content: bytes, *, is_saved: bool) -> list[Reader]:
    """A URL says less than a file's name does: a page about a file can end like the file."""
    if not is_saved and HTML.takes_untyped(content):
        return []
    named = [reader for reader in READERS if is_readable_file(name, reader.endings)]
    return named or ([] if _TAG.search(content) else readers_of_answer("", content))
