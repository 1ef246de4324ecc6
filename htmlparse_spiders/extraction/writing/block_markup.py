"""What one block becomes: a paragraph, a heading, a label, a listing, a signature or a post."""

from htmlparse_spiders.extraction.body.outline import Block, Outline
from htmlparse_spiders.extraction.body.signatures import is_signature, is_signature_name
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.writing.allowlist import start_tag, text_markup
from htmlparse_spiders.extraction.writing.callouts import implied_label, is_label
from htmlparse_spiders.extraction.writing.code import (
    MAY_BE_CODE,
    code_language,
    code_text,
    is_code,
    is_gutter,
    is_language,
)
from htmlparse_spiders.extraction.writing.frames import Frame
from htmlparse_spiders.extraction.writing.icons import icon_words
from htmlparse_spiders.extraction.writing.inline import InlineWriter
from htmlparse_spiders.extraction.writing.labels import is_toggle, names_a_panel
from htmlparse_spiders.extraction.writing.media import embed_link
from htmlparse_spiders.extraction.writing.places import Places
from htmlparse_spiders.extraction.writing.posts import quoted_text
from htmlparse_spiders.extraction.writing.tasks import task_boxes

_INFO_ICON = "ⓘ"

Written = list[tuple[str, str]]
"""Each part's tag and markup. The tag is "" for images and embeds."""


class BlockWriter:
    def __init__(
        self, document: Document, outline: Outline, places: Places, images: dict[int, str]
    ) -> None:
        self._document = document
        self._outline = outline
        self._inline = InlineWriter(document, outline, places, images)
        self._task_boxes: dict[Frame, dict[Element, str]] = {}
        """For each outermost container."""

    def write(
        self, block: Block, heading: str | None, *, as_label: bool = False, in_cell: bool = False
    ) -> Written:
        outline, inline, box = self._outline, self._inline, block.box
        source = outline.tags[box]
        if source == "p" and not (heading or as_label) and _is_plain_text(outline, block):
            return [("p", markup) for markup in inline.paragraphs(block)]
        if not block.text:
            markup = inline.write(block) or text_markup(
                icon_words(block.element) if in_cell else ""
            )
            written = [("hr" if source == "hr" else "", markup)]
        elif block.text == _INFO_ICON or (source == "summary" and is_toggle(outline, block)):
            return []
        elif source in MAY_BE_CODE and is_code(outline, block, in_cell=in_cell):
            return [] if is_gutter(outline, block) else self._listing(block)
        elif _is_signature(outline, block, heading):
            return [(heading or "p", inline.write_signature(block))]
        else:
            *earlier, markup = [inline.write(block)] if heading else inline.paragraphs(block)
            markup = markup.removesuffix(" ·")  # it stood before a link that is left out
            is_strong = not heading and (as_label or names_a_panel(outline, block))
            if is_strong and markup and "<strong>" not in markup:
                markup = f"<strong>{markup}</strong>"
            written = [(heading or "p", each) for each in (*earlier, markup)]
        if inline.posts:
            written += map(self._post, inline.posts)
            inline.posts.clear()
        return written

    def write_opening(self, block: Block, heading: str | None, callout: int) -> Written:
        """The first block of a callout, which must open with its label."""
        if block.text and is_label(self._outline, block, callout):
            return self.write(block, None, as_label=True)
        label = implied_label(self._outline, callout, block.text, self._document.lang)
        written = self.write(block, heading)
        return [("p", f"<strong>{text_markup(label)}</strong>"), *written] if label else written

    def write_item(self, block: Block, heading: str | None, item: Frame) -> Written:
        """The first block of a list's item, which may be a task."""
        written = self.write(block, heading)
        elements, top = self._outline.elements, item
        while top.depth > 1:
            top = top.outer
        if top not in self._task_boxes:
            self._task_boxes[top] = task_boxes(elements[top.node])
        box = self._task_boxes[top].get(elements[item.node])
        if box and written and written[0][0] == "p":
            written[0] = "p", f"{box} {written[0][1]}"
        return written

    def _listing(self, block: Block) -> Written:
        title, code = code_text(self._outline, block)
        language = code_language(self._outline, block)
        if is_language(title):
            title, language = "", language or title.lower()
        start = start_tag("code", {"class": language and f"language-{language}"})
        listing = ("pre", code and f"{start}{text_markup(code)}</code>")
        return [("p", text_markup(title)), listing] if title else [listing]

    def _post(self, post: Element) -> tuple[str, str]:
        outline, blocks = quoted_text(post)
        places = Places(self._document, outline, tables={}, roles={}, span=0)
        inline = InlineWriter(self._document, outline, places, {})
        link = embed_link(self._document, post)
        paragraphs = list(filter(None, map(inline.write, blocks)))
        if not paragraphs:
            return "", link
        if link.partition(">")[0] not in "".join(paragraphs):
            paragraphs.append(link)
        return "blockquote", "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)


def _is_plain_text(outline: Outline, block: Block) -> bool:
    """Most paragraphs: one text node that ends as a sentence, unlike a label or a signature."""
    is_one_text = block.stop - block.start == 1 and outline.owners[block.start] == block.box
    return is_one_text and block.text.endswith(".") and not block.text.endswith("..")


def _is_signature(outline: Outline, block: Block, heading: str | None) -> bool:
    box, classes = block.box, outline.classes
    parent = outline.parents[box]
    if heading or "synopsis" in classes[parent]:
        # The name may be on what wraps the block.
        around = f"{classes[parent]} {classes[outline.parents[parent]]}"
        if is_signature_name(around):
            return True
    return is_signature(outline.tags[box], classes[box], classes[parent], block.text)
