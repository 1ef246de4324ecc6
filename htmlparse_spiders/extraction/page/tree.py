"""The page's tree. The only module that imports the HTML parser."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import turbohtml
from turbohtml import (
    Comment,
    Element,
    Markdown,
    MicrodataItem,
    Node,
    Text,
    escape,
    parse_fragment,
    unescape,
)
from turbohtml import Document as Tree
from turbohtml.detect import detect, detect_language

__all__ = [
    "BLOCK_TAGS",
    "HEADING_TAGS",
    "Comment",
    "Element",
    "Markdown",
    "MicrodataItem",
    "Node",
    "Text",
    "Tree",
    "child_elements",
    "collapse",
    "detect",
    "detect_language",
    "escape",
    "is_one_text",
    "parse_fragment",
    "parse_markup",
    "unescape",
]

HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# Elements that a browser sets apart from the text around them.
BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing
    main menu nav ol optgroup option p plaintext pre search section summary table tbody td tfoot
    th thead tr ul xmp""".split()  # noqa: SIM905
)


def parse_markup(html: str | bytes, encoding: str | None = None) -> Tree:
    """Bytes are decoded by their BOM, then `encoding`, then `<meta>`, then by what they hold."""
    # The parser decodes them itself: w3lib, unlike a browser, puts `<?xml` before `<meta>`.
    parse = partial(turbohtml.parse, positions=False, allow_declarative_shadow_roots=False)
    if isinstance(html, str):
        return parse(html.removeprefix("\ufeff"))
    if encoding:
        # A browser ignores a charset that it does not know.
        with suppress(LookupError):
            return parse(html, encoding=encoding)
    return parse(html, detect_encoding=True)


def child_elements(parent: Element) -> list[Element]:
    return [child for child in parent.children if isinstance(child, Element)]


def is_one_text(nodes: Sequence[Node] | Element) -> bool:
    """Whether the nodes, or an element's children, are a single text node."""
    return len(nodes) == 1 and type(nodes[0]) is Text


def collapse(text: str) -> str:
    """`text` with each run of white space as one space, and none at its ends."""
    # Of all white space only the space is printable, and looking is quicker than splitting.
    if "  " not in text and text.isprintable():
        return text.strip(" ")
    return " ".join(text.split())
