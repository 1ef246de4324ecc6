"""Finding a page's body."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

from htmlparse_spiders.extraction.body.blas_threads import one_blas_thread
from htmlparse_spiders.extraction.body.features import Features, features_of
from htmlparse_spiders.extraction.body.figures import Captions, find_captions
from htmlparse_spiders.extraction.body.model import shipped_model
from htmlparse_spiders.extraction.body.outline import Block, Outline
from htmlparse_spiders.extraction.body.sampling import sample_of
from htmlparse_spiders.extraction.body.second_look import overlooked
from htmlparse_spiders.extraction.body.selection import select
from htmlparse_spiders.extraction.body.tables import data_tables
from htmlparse_spiders.extraction.body.walk import outline_of
from htmlparse_spiders.extraction.body.words import Array
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.strings import add_up_to
from htmlparse_spiders.extraction.page.tree import Element, escape, parse_fragment, unescape

_MARKUP = re.compile(r"</(?:p|div|a|strong|em|span|h\d|li)>|<br\s?/?>", re.I)
_LEAST_BODY = 120
_DECLARED_CONFIDENCE = 0.8


@dataclass
class Body:
    blocks: list[Block]
    """Every visible text block of the page, in order. A long menu is one block."""
    kept: list[Block]
    """The blocks of the body."""
    outline: Outline
    """What `kept` was cut from."""
    captions: Captions
    tables: dict[int, int]
    page_type: str = "article"
    confidence: float = 1.0
    """The word F1 to expect of the body, from 0 to 1."""
    is_whole: bool = False
    """Whether everything in the outline is body, with nothing to choose."""
    page_outline: Outline | None = None
    """What `blocks` were cut from, where that is not `outline`."""
    judged: tuple[Features, Array] | None = None
    """What the model read of the page, and which of those blocks it kept."""

    @cached_property
    def text(self) -> str:
        """The kept text, a line to a block; "" if there is no body."""
        return "\n".join([block.text for block in self.kept])


def find_body(document: Document, *, only: Sequence[Element] = ()) -> Body:
    """The page's body. With `only`, it is exactly what is inside those elements."""
    if document.file_kind:
        body = replace(whole_body(document.tree.select("body")), page_type="document")
    else:
        body = _learned_body(document)
    if only:
        return _chosen_body(body, only)
    if not body.is_whole and not add_up_to(_own_texts(body), _LEAST_BODY):
        return _declared_body(document, body) or body
    return body


def whole_body(roots: Sequence[Element]) -> Body:
    """The body that is all of `roots`."""
    outline = outline_of(roots)
    for block in outline.blocks:
        block.kept = True
    captions, tables = find_captions(outline), data_tables(outline)
    return Body(outline.blocks, outline.blocks, outline, captions, tables, is_whole=True)


def page_outline(document: Document) -> Outline:
    root = document.tree.select_one("body")
    return outline_of([] if root is None else [root], document)


def _own_texts(body: Body) -> Iterator[str]:
    return (block.text for block in body.kept if block.element.tag != "h1")


def _learned_body(document: Document) -> Body:
    outline = page_outline(document)
    captions, tables = find_captions(outline), data_tables(outline)
    if not outline.blocks:
        return Body([], [], outline, captions, tables, confidence=0.0)
    sample, stands_for = sample_of(outline)
    features = features_of(document, sample, captions)
    with one_blas_thread():
        judgement = shipped_model().judge(features)
        is_kept, confidence = select(sample, features, tables, judgement)
    is_kept |= overlooked(sample.blocks, features, is_kept, confidence)
    kept = list(compress(outline.blocks, is_kept.repeat(stands_for).tolist()))
    for block in kept:
        block.kept = True
    blocks = outline.blocks
    if outline.hidden_prose:
        blocks = list(compress(blocks, (is_kept | features.is_shown).repeat(stands_for).tolist()))
    return Body(
        blocks,
        kept,
        outline,
        captions,
        tables,
        judgement.page_type,
        round(confidence, 3) if kept else 0.0,
        judged=(features, is_kept),
    )


def _chosen_body(page: Body, elements: Sequence[Element]) -> Body:
    chosen = set(elements)
    roots = [element for element in dict.fromkeys(elements) if chosen.isdisjoint(element.ancestors)]
    inside = [False] * len(page.outline.elements)
    for node, element in enumerate(page.outline.elements):
        inside[node] = element in chosen or inside[page.outline.parents[node]]
    for block in page.blocks:
        block.kept = inside[page.outline.owners[block.start]]
    return replace(
        whole_body(roots),
        blocks=page.blocks,
        page_outline=page.outline,
        page_type=page.page_type,
        judged=page.judged,
    )


def declared_markup(declared: str) -> str:
    """A text in JSON-LD may be markup, escaped markup or plain lines."""
    if "&lt;/" in declared:
        declared = unescape(declared)
    if _MARKUP.search(declared):
        return declared
    return "".join(f"<p>{escape(unescape(line))}</p>" for line in declared.splitlines())


def _declared_body(document: Document, page: Body) -> Body | None:
    """The body in the page's JSON-LD, if it has much more than the page shows."""
    body = whole_body([parse_fragment(declared_markup(document.linked_data.article_body))])
    if len(body.text) <= 2 * sum(map(len, _own_texts(page))):
        return None
    for block in page.kept:
        block.kept = False
    return replace(
        body,
        blocks=page.blocks,
        page_outline=page.outline,
        confidence=_DECLARED_CONFIDENCE,
        judged=page.judged,
    )
