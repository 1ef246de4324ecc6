"""The markup inside one block: text, formatting, links, images, formulas and code."""

from collections.abc import Iterable, Iterator
from itertools import chain, starmap

from htmlparse_spiders.extraction.body.outline import Block, Outline
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.embeds import EMBED_TAGS
from htmlparse_spiders.extraction.page.tree import Element, collapse
from htmlparse_spiders.extraction.writing.allowlist import text_markup
from htmlparse_spiders.extraction.writing.code import popups_in
from htmlparse_spiders.extraction.writing.frames import tags_between
from htmlparse_spiders.extraction.writing.links import is_aside
from htmlparse_spiders.extraction.writing.media import embed_link
from htmlparse_spiders.extraction.writing.places import Places
from htmlparse_spiders.extraction.writing.posts import is_post

_FORMULAS = frozenset({"math", "script", "mjx-container", "amp-mathml"})
_NEW_PARAGRAPH = "\f"  # collapsed text has none


class InlineWriter:
    def __init__(
        self, document: Document, outline: Outline, places: Places, images: dict[int, str]
    ) -> None:
        self._document = document
        self._outline = outline
        self._places = places
        self._images = images
        self.posts: list[Element] = []
        """The embedded posts that were met, which are for the caller to write."""

    def write(self, block: Block) -> str:
        return self._write(block).replace(_NEW_PARAGRAPH, "<br>")

    def paragraphs(self, block: Block) -> list[str]:
        """There are several where the page shows its source's blank lines."""
        return self._write(block).split(_NEW_PARAGRAPH)

    def _write(self, block: Block) -> str:
        outline, places, plain = self._outline, self._places, self._places.plain
        if block.stop - block.start == 1 and block.text:
            place = places[node := outline.owners[block.start]]
            is_plain = place.formats is plain and not place.keeps_lines
            if is_plain and outline.tags[node] not in _FORMULAS:
                return text_markup(block.text)
        out: list[str] = []
        opened, gap = plain, ""
        for text, node in self._pieces(block):
            tag = outline.tags[node]
            if tag == "br" or not node:
                if out and not node and gap == "<br>":
                    out.append(tags_between(opened, plain))
                    opened, gap = plain, _NEW_PARAGRAPH
                gap = gap if gap == _NEW_PARAGRAPH else "<br>"
                continue
            if text.isspace():
                gap = gap or " "
                continue
            if (formats := places[node].formats) is None:
                gap = gap or (" " if text[:1].isspace() or text[-1:].isspace() else "")
                continue
            if tag in _FORMULAS:
                markup, text = _formula(outline.elements[node]), ""
            elif text:
                markup = block.text and text_markup(collapse(text))
            elif tag in EMBED_TAGS:
                markup, text, formats = self._embed(outline.elements[node]), " ", plain
            else:
                markup = self._images.get(node, "")
            if text[:1].isspace():
                gap = gap or " "
            if markup:
                gap = gap if out else ""
                out += gap if formats is opened else tags_between(opened, formats, gap), markup
                opened, gap = formats, " " if text[-1:].isspace() else ""
        if opened is not plain:
            out.append(tags_between(opened, plain))
        return "".join(out)

    def _pieces(self, block: Block) -> Iterable[tuple[str, int]]:
        """Each with its node. A line break of the source that the page shows has node 0."""
        span, outline = slice(block.start, block.stop), self._outline
        pieces = zip(outline.pieces[span], outline.owners[span], strict=True)
        if not self._places[outline.owners[block.start]].keeps_lines:
            return pieces
        return chain.from_iterable(starmap(self._lines, pieces))

    def _lines(self, text: str, node: int) -> Iterator[tuple[str, int]]:
        is_text = self._outline.tags[node] not in _FORMULAS and self._outline.tags[node] != "br"
        if not (is_text and "\n" in text and self._places[node].keeps_lines):
            yield text, node
            return
        for number, line in enumerate(text.split("\n")):
            yield from [("", 0)] * bool(number) + [(line, node)] * bool(line)

    def write_signature(self, block: Block) -> str:
        outline, parts = self._outline, []
        popups = popups_in(outline, block)
        for position in range(block.start, block.stop):
            node = outline.owners[position]
            if node in popups or (outline.tags[node] == "a" and is_aside(outline.elements[node])):
                continue
            if self._places[node].formats:
                parts.append(outline.pieces[position])
        text = collapse("".join(parts).replace("\u200b", "")).removeprefix(": ")
        return text and f"<code>{text_markup(text)}</code>"

    def _embed(self, embed: Element) -> str:
        if not is_post(embed):
            return embed_link(self._document, embed)
        self.posts.append(embed)
        return ""


def _formula(element: Element) -> str:
    # Few pages have one, so the others do not wait for the import.
    from htmlparse_spiders.extraction.writing.formulas import formula_markup

    return formula_markup(element)
