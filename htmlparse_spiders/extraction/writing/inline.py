"""The markup inside one block: text, formatting, links, images, formulas and code."""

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
        outline, places, plain = self._outline, self._places, self._places.plain
        if block.stop - block.start == 1 and block.text:
            node = outline.owners[block.start]
            if outline.tags[node] not in _FORMULAS and places[node].formats is plain:
                return text_markup(block.text)
        out: list[str] = []
        opened, gap = plain, ""
        for position in range(block.start, block.stop):
            text, node = outline.pieces[position], outline.owners[position]
            tag = outline.tags[node]
            if tag == "br":
                gap = "<br>"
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
