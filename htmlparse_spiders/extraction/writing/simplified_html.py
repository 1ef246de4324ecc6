"""From a body to its simplified HTML."""

from collections.abc import Iterable
from operator import attrgetter

from htmlparse_spiders.extraction.body.finder import Body, whole_body
from htmlparse_spiders.extraction.body.outline import Block, Outline
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import parse_fragment
from htmlparse_spiders.extraction.writing.blocks import write_blocks
from htmlparse_spiders.extraction.writing.labels import with_labels
from htmlparse_spiders.extraction.writing.loose_captions import with_figures
from htmlparse_spiders.extraction.writing.media import image_tags, textless_in_body
from htmlparse_spiders.extraction.writing.opening import Known, without_opening

_NOTHING = Known()
_CONTROLS = bytes(byte for byte in range(32) if byte not in b"\t\n")


def simplified_html(document: Document, body: Body, known: Known = _NOTHING) -> str:
    """The body without its headline, byline, date and lead image; "" if nothing is left."""
    if not body.kept:
        return ""
    text = without_opening(body.outline, with_labels(body.outline, body.kept), known)
    return _write(document, body, text, known) if text else ""


def sanitized_html(document: Document, markup: str) -> str:
    """Any markup, reduced to the allowlist."""
    return whole_html(document, whole_body([parse_fragment(markup)]))


def whole_html(document: Document, body: Body) -> str:
    """A body with no headline, byline or lead image to leave out."""
    return _write(document, body, body.kept, _NOTHING)


def _write(document: Document, body: Body, text: list[Block], known: Known) -> str:
    outline, captions = body.outline, body.captions
    textless = outline.textless if body.is_whole else textless_in_body(outline, captions, text)
    blocks = sorted(text + textless, key=attrgetter("start"))
    images = image_tags(document, outline, blocks, known.lead_image_url)
    if captions.figure_of:
        # A caption comes and goes with its picture. If that cannot be written, it stands alone.
        shown = _around(outline, (node for node, tag in images.items() if tag))
        present, written = _around(outline, images), {block.start for block in blocks}
        for caption, figure in captions.figure_of.items():
            if figure in shown:
                written.add(caption)
            elif figure not in present:
                written.discard(caption)
        blocks = [block for block in outline.blocks + textless if block.start in written]
        blocks.sort(key=attrgetter("start"))
    markup = write_blocks(document, body, blocks, images)
    markup = with_figures(markup, known.has_credit) if images else markup
    # Lone surrogates cannot be written to a file, nor control characters to XML.
    markup = markup.encode("utf-8", "replace").translate(None, _CONTROLS).decode()
    return markup.replace("\ufffe", "").replace("\uffff", "")


def _around(outline: Outline, nodes: Iterable[int]) -> set[int]:
    """The nodes, and all that hold them."""
    found = set()
    for node in nodes:
        while node and node not in found:
            found.add(node)
            node = outline.parents[node]
    return found
