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
from htmlparse_spiders.extraction.writing.formulas import formula_markup
from htmlparse_spiders.extraction.writing.links import (
    is_aside,
    is_permalink,
    is_switch,
    stays_on_page,
)
from htmlparse_spiders.extraction.writing.media import embed_link
from htmlparse_spiders.extraction.writing.posts import is_post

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

_FORMULAS = frozenset({"math", "script", "mjx-container", "amp-mathml"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "legend", "summary"})

Formats = tuple[tuple[str, str], ...]
"""The open inline elements, outermost first: each one's tag and start tag."""


def shared_length(one: tuple[object, ...], other: tuple[object, ...]) -> int:
    """How many of the open elements stay open."""
    shared = 0
    for left, right in zip(one, other, strict=False):
        if left != right:
            break
        shared += 1
    return shared


class InlineWriter:
    def __init__(self, document: Document, outline: Outline, images: dict[int, str]) -> None:
        self._document = document
        self._outline = outline
        self._images = images
        self._formats: dict[int, Formats] = {0: ()}
        self._unwritten: set[int] = set()
        self.posts: list[Element] = []
        """The embedded posts that were met, which are for the caller to write."""

    def write(self, block: Block) -> str:
        outline, known = self._outline, self._formats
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
            formats = known[node] if node in known else self._formats_at(node)
            if node in self._unwritten:
                gap = gap or (" " if text[:1].isspace() or text[-1:].isspace() else "")
                continue
            if tag in _FORMULAS:
                markup, text = formula_markup(outline.elements[node]), ""
            elif text:
                markup = text_markup(collapse(text))
            elif tag in EMBED_TAGS and is_post(outline.elements[node]):
                self.posts.append(outline.elements[node])
                markup, text = "", " "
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
            if formats is opened:
                out.append(gap if out else "")
            else:
                shared = shared_length(formats, opened) if formats and opened else 0
                for name, _ in reversed(opened[shared:]):
                    out.append(f"</{name}>")
                out.append(gap if out else "")
                for _, start in formats[shared:]:
                    out.append(start)
            out.append(markup)
            opened, gap = formats, " " if text[-1:].isspace() else ""
        out += [f"</{name}>" for name, _ in reversed(opened)]
        return "".join(out)

    def write_signature(self, block: Block) -> str:
        outline, parts = self._outline, []
        for position in range(block.start, block.stop):
            node, text = outline.owners[position], outline.pieces[position]
            self._formats_at(node)
            is_link = outline.tags[node] == "a"
            if node not in self._unwritten and not (is_link and is_aside(outline.elements[node])):
                parts.append(text)
        text = collapse("".join(parts).replace("\u200b", "")).removeprefix(": ")
        return text and f"<code>{text_markup(text)}</code>"

    def _formats_at(self, owner: int) -> Formats:
        known, outline = self._formats, self._outline
        if owner in known:
            return known[owner]
        top, unknown = outline.parents[owner], [owner]
        if top not in known:
            top, *unknown = outline.descent(owner, known)
        formats = known[top]
        for node in unknown:
            source = outline.tags[node]
            if source in ("a", "button") and self._is_furniture(node):
                self._unwritten.update(outline.inside(node))
            elif (tag := _FORMATS.get(source)) and all(tag != name for name, _ in formats):
                is_plain = tag == "a" and self._is_way_back(node)
                formats += () if is_plain else self._format(tag, outline.elements[node])
            known[node] = formats
        return formats

    def _is_furniture(self, node: int) -> bool:
        outline = self._outline
        start, stop = outline.starts[node], outline.stops[node]
        if stop - start > 3 or len(text := "".join(outline.pieces[start:stop]).strip()) > 12:
            return False
        if outline.tags[node] == "button":
            return is_switch(text)
        element = outline.elements[node]
        return is_permalink(element, text) or (self._is_in_heading(node) and is_aside(element))

    def _is_way_back(self, link: int) -> bool:
        element = self._outline.elements[link]
        return self._is_in_heading(link) and stays_on_page(self._document, element)

    def _is_in_heading(self, link: int) -> bool:
        """Or around one."""
        tags, parents = self._outline.tags, self._outline.parents
        above = parents[link]
        if parents[link + 1 : link + 2] == [link] and tags[link + 1] in _HEADINGS:
            return True
        higher = parents[above]
        return not _HEADINGS.isdisjoint((tags[above], tags[higher], tags[parents[higher]]))

    def _format(self, tag: str, element: Element) -> Formats:
        if tag == "a":
            url = safe_url(self._document, element.attr("href"))
            return ((tag, f'<a href="{escape(url)}">'),) if url else ()
        if tag == "abbr":
            return ((tag, start_tag(tag, copied_attributes(tag, element))),)
        return ((tag, f"<{tag}>"),)
