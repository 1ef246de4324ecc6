"""From a body to its simplified HTML."""

import re
from operator import attrgetter

from htmlparse_spiders.extraction.body.finder import Body, whole_body
from htmlparse_spiders.extraction.body.outline import Block
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import parse_fragment
from htmlparse_spiders.extraction.writing.blocks import write_blocks
from htmlparse_spiders.extraction.writing.labels import with_labels
from htmlparse_spiders.extraction.writing.media import Lazy, image_tags, textless_in_body

_WORD = re.compile(r"\w+")
_CONTROLS = bytes(byte for byte in range(32) if byte not in b"\t\n")
_OPENING_BLOCKS = 6
_LONGEST_HEADLINE = 250
_WORDS_AROUND_A_NAME = 9
_SMALL_WORDS_IN_NAMES = 4


def simplified_html(
    document: Document,
    body: Body,
    *,
    headline: str | None = None,
    author: Lazy = lambda: None,
    lead_image_url: Lazy = lambda: None,
) -> str:
    """The body without its headline, byline and lead image; "" if nothing is left."""
    if not body.kept:
        return ""
    text = _without_heading(with_labels(body.outline, body.kept), headline, author)
    return _write(document, body, text, lead_image_url) if text else ""


def sanitized_html(document: Document, markup: str) -> str:
    """Any markup, reduced to the allowlist."""
    body = whole_body([parse_fragment(markup)])
    return _write(document, body, body.kept, lambda: None)


def _write(document: Document, body: Body, text: list[Block], lead_image_url: Lazy) -> str:
    outline, captions = body.outline, body.captions
    textless = outline.textless if body.is_whole else textless_in_body(outline, captions, text)
    blocks = sorted(text + textless, key=attrgetter("start"))
    images = image_tags(document, outline, blocks, lead_image_url)
    # A caption comes and goes with its picture.
    shown = set()
    for node in images:
        while node and node not in shown:
            shown.add(node)
            node = outline.parents[node]
    if captions.figure_of:
        written = {block.start for block in blocks}
        for caption, figure in captions.figure_of.items():
            (written.add if figure in shown else written.discard)(caption)
        blocks = [block for block in outline.blocks + textless if block.start in written]
        blocks.sort(key=attrgetter("start"))
    markup = write_blocks(document, body, blocks, images)
    # Lone surrogates cannot be written to a file, nor control characters to XML.
    markup = markup.encode("utf-8", "replace").translate(None, _CONTROLS).decode()
    return markup.replace("\ufffe", "").replace("\uffff", "")


def _without_heading(kept: list[Block], headline: str | None, author: Lazy) -> list[Block]:
    title = _words(headline or "")
    opening = []
    for block in kept[:_OPENING_BLOCKS]:
        words = _words(block.text) if len(block.text) <= _LONGEST_HEADLINE else ""
        if not (words and (_is_headline(block, words, title) or _is_byline(block, words, author))):
            opening.append(block)
    return opening + kept[_OPENING_BLOCKS:]


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold()))


def _is_headline(block: Block, words: str, title: str) -> bool:
    if not title:
        return False
    if block.element.tag == "h1":
        return words in title or title in words
    # A heading may put a kicker before the headline.
    return words == title or (
        block.element.tag == "h2" and len(title) > 30 and words.endswith(title)
    )


def _is_byline(block: Block, words: str, author: Lazy) -> bool:
    """Whether it is the author's name and little else."""
    if block.text.endswith((".", "!", "?", "。", "”", '"', ":")):
        most_others = 1
    else:
        most_others = _WORDS_AROUND_A_NAME if any(map(str.isdigit, words)) else 3
    # Prose is told by its words in lower case, without waiting for the author.
    if sum(map(str.islower, block.text.split())) > most_others + _SMALL_WORDS_IN_NAMES:
        return False
    rest = f" {words} "
    for name in filter(None, map(_words, (author() or "").split(", "))):
        rest = rest.replace(f" {name} ", " ")
    most_others = most_others if any(map(str.isdigit, rest)) else min(most_others, 3)
    return len(rest) <= len(words) + 1 and len(rest.split()) <= most_others
