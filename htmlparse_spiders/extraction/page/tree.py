"""The page's tree. The only module that imports the HTML parser."""

from contextlib import suppress

import turbohtml
from turbohtml import Document as Tree
from turbohtml import Element, Markdown, MicrodataItem, Node, Text, escape, parse_fragment, unescape
from turbohtml.detect import detect_language

__all__ = [
    "BLOCK_TAGS",
    "Element",
    "Markdown",
    "MicrodataItem",
    "Node",
    "Text",
    "Tree",
    "collapse",
    "detect_language",
    "escape",
    "parse_fragment",
    "parse_page",
    "unescape",
]

# Elements that a browser sets apart from the text around them.
BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing
    main menu nav ol optgroup option p plaintext pre search section summary table tbody td tfoot
    th thead tr ul xmp""".split()  # noqa: SIM905
)


def parse_page(html: str | bytes, encoding: str | None = None) -> Tree:
    """Parse as a browser does. Bytes are decoded by BOM, then `encoding`, then `<meta>`."""
    if encoding and isinstance(html, bytes):
        # A browser ignores a charset that it does not know.
        with suppress(LookupError):
            return turbohtml.parse(
                html, encoding=encoding, positions=False, allow_declarative_shadow_roots=False
            )
    if isinstance(html, str):
        html = html.removeprefix("\ufeff")
    return turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)


def collapse(text: str) -> str:
    """`text` with each run of white space as one space, and none at its ends."""
    return " ".join(text.split())
