"""The markup inside one block: text, formatting, links, images, formulas and code."""

from htmlparse_spiders.extraction.body.outline import Block, Outline
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.embeds import EMBED_TAGS
from htmlparse_spiders.extraction.page.tree import Element, collapse, escape
from htmlparse_spiders.extraction.writing.allowlist import (
    copied_attributes,
    safe_url,
    start_tag,
    text_markup,
)
from htmlparse_spiders.extraction.writing.code import code_language, code_text
from htmlparse_spiders.extraction.writing.formulas import formula_markup
from htmlparse_spiders.extraction.writing.media import embed_link

_FORMATS = {
    **{tag: tag for tag in ("a", "strong", "em", "u", "s", "code", "sub", "sup", "mark")},
    **{tag: tag for tag in ("abbr", "kbd", "q", "ruby", "rt")},
    "b": "strong",
    "i": "em",
    "cite": "em",
    "var": "em",
    "dfn": "em",
    "ins": "u",
    "del": "s",
    "strike": "s",
    "tt": "code",
    "samp": "code",
}

Formats = tuple[tuple[str, str], ...]
"""The open inline elements, outermost first: each one's tag and start tag."""


class InlineWriter:
    def __init__(self, document: Document, outline: Outline, images: dict[int, str]) -> None:
        self._document = document
        self._outline = outline
        self._images = images
        self._formats: dict[int, Formats] = {0: ()}

    def write(self, block: Block) -> str:
        outline = self._outline
        if (
            block.stop - block.start == 1
            and outline.owners[block.start] == block.box
            and not self._formats_at(block.box)
        ):
            return text_markup(block.text)
        out: list[str] = []
        opened: Formats = ()
        gap = ""
        for position in range(block.start, block.stop):
            text, node = outline.pieces[position], outline.owners[position]
            tag = outline.tags[node]
            if tag == "br":
                gap = "<br>"
                continue
            if text.isspace():
                gap = gap or " "
                continue
            formats = self._formats_at(node)
            if tag in ("math", "script"):
                markup, text = formula_markup(outline.elements[node]), ""
            elif text:
                markup = text_markup(collapse(text))
            elif tag in EMBED_TAGS:
                markup, text = embed_link(self._document, outline.elements[node]), " "
                formats = ()
            else:
                markup = self._images.get(node, "")
            if not markup:
                gap = gap or (" " if text else "")
                continue
            if text[:1].isspace():
                gap = gap or " "
            shared = 0
            if formats or opened:
                while shared < min(len(formats), len(opened)) and formats[shared] == opened[shared]:
                    shared += 1
                out += [f"</{name}>" for name, _ in reversed(opened[shared:])]
            if out:
                out.append(gap)
            out += [start for _, start in formats[shared:]]
            out.append(markup)
            opened, gap = formats, " " if text[-1:].isspace() else ""
        out += [f"</{name}>" for name, _ in reversed(opened)]
        return "".join(out)

    def write_code(self, block: Block) -> str:
        language = code_language(self._outline, block)
        start = start_tag("code", {"class": language and f"language-{language}"})
        return f"{start}{text_markup(code_text(self._outline, block))}</code>"

    def _formats_at(self, owner: int) -> Formats:
        known, outline = self._formats, self._outline
        top, *unknown = outline.descent(owner, known)
        formats = known[top]
        for node in unknown:
            tag = _FORMATS.get(outline.tags[node])
            if tag and all(tag != name for name, _ in formats):
                formats += self._format(tag, outline.elements[node])
            known[node] = formats
        return formats

    def _format(self, tag: str, element: Element) -> Formats:
        if tag == "a":
            url = safe_url(self._document, element.attr("href"))
            return ((tag, f'<a href="{escape(url)}">'),) if url else ()
        if tag == "abbr":
            return ((tag, start_tag(tag, copied_attributes(tag, element))),)
        return ((tag, f"<{tag}>"),)
