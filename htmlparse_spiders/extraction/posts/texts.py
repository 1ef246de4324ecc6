"""Each post's own words, without what the site puts around them, as simplified HTML."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import replace
from operator import attrgetter

from htmlparse_spiders.extraction.body.figures import find_captions
from htmlparse_spiders.extraction.body.finder import Body
from htmlparse_spiders.extraction.body.outline import CODE_TAGS, Block, Outline
from htmlparse_spiders.extraction.body.tables import data_tables
from htmlparse_spiders.extraction.page.tree import collapse
from htmlparse_spiders.extraction.posts.column_features import Span
from htmlparse_spiders.extraction.posts.sheet import ACTION, PROSE, Sheet
from htmlparse_spiders.extraction.writing.simplified_html import whole_html

_START, _STOP = attrgetter("start"), attrgetter("stop")
_RULE = re.compile(r"_{8,}|-{8,}")
_NUMBER = re.compile(r"\d+")
_LONGEST_LABEL, _LONGEST_NOTE, _LONGEST_SIGNATURE = 60, 160, 600


class Texts:
    def __init__(self, sheet: Sheet, spans: list[Span]) -> None:
        self._sheet = sheet
        outline = sheet.outline
        # Each text is written as if it stood alone, and in no list, table or quote of the site's.
        self._apart = replace(outline, parents=outline.parents[:], tags=outline.tags[:], panels=[])
        for span in spans:
            self._apart.parents[span.node] = 0
            if outline.tags[span.node] not in CODE_TAGS:
                self._apart.tags[span.node] = "div"
        body = sheet.page.body
        is_own = body.outline is outline
        self._captions = body.captions if is_own else find_captions(outline)
        self._tables = body.tables if is_own else data_tables(outline)
        shown = (set(map(self._look, _blocks_in(outline, span, outline.blocks))) for span in spans)
        counts = Counter(look for looks in shown for look in looks)
        self._labels = {look for look, n in counts.items() if n >= max(3, len(spans) * 0.6)}
        rules = Counter(
            t for s in spans for t in {*sheet.texts[s.start : s.stop]} if _RULE.fullmatch(t)
        )
        self._rules = {rule for rule, n in rules.items() if n >= max(2, len(spans) / 4)}

    def signature_in(self, span: Span) -> int:
        """The piece at which a signature starts, by its name or its rule; else the span's end."""
        sheet, (_, start, stop) = self._sheet, span
        first = bisect_right(sheet.signatures, span.node)
        for node in sheet.signatures[first : first + 4]:
            opens = sheet.outline.starts[node]
            if start < opens < stop and sheet.outline.elements[node].closest("pre, code") is None:
                stop = opens
        rules = (at for at in range(stop - 1, start, -1) if sheet.texts[at] in self._rules)
        rule = next(rules, stop) if self._rules else stop
        # A writer may also rule off a log, or a second thought.
        return rule if sum(map(len, sheet.texts[rule:stop])) <= _LONGEST_SIGNATURE else stop

    def narrowed(self, span: Span, marks: list[int], signature: int) -> Span:
        """Without the author and date, which are at `marks`."""
        sheet, start, stop = self._sheet, span.start, min(span.stop, signature)
        blocks = _blocks_in(sheet.outline, span, sheet.outline.blocks)
        for at in sorted(mark for mark in marks if start <= mark < stop):
            block = next((each for each in blocks if each.start <= at < each.stop), None)
            is_line = block and len(block.text) <= _LONGEST_NOTE and len(blocks) > 1
            before, after = sheet.sums([start, at + 1], [at, stop])[PROSE]
            if at < start or before < after:
                start = max(start, block.stop if block and is_line else at + 1)
            else:
                stop = min(stop, block.start if block and is_line else at)
        return Span(span.node, start, stop)

    def html(self, span: Span) -> str:
        sheet, outline = self._sheet, self._sheet.outline
        blocks = [b for b in _blocks_in(outline, span, outline.blocks) if not self._is_button(b)]
        for end in (-1, 0):
            while blocks and self._is_label(
                blocks[end], is_last=bool(end), is_all=len(blocks) == 1
            ):
                label = blocks.pop(end)
                span = span._replace(**{"stop": label.start} if end else {"start": label.stop})
        textless = _blocks_in(outline, span, outline.textless)
        images = outline.images
        images = images[bisect_left(images, span.start) : bisect_left(images, span.stop)]
        own = replace(self._apart, blocks=blocks, textless=textless, images=images)
        return whole_html(
            sheet.page.document,
            Body(blocks, blocks, own, self._captions, self._tables, is_whole=True),
        )

    def _look(self, block: Block) -> tuple[str | None, str]:
        """What a line of the site's shares in every post: "3 likes" and "12 likes" are one."""
        is_dated = len(block.text) <= _LONGEST_LABEL and self._is_dated(block)
        text = "0" if is_dated else _NUMBER.sub("0", block.text[: _LONGEST_NOTE + 1])
        return block.element.attr("class"), text

    def _is_dated(self, block: Block) -> bool:
        return any(at in self._sheet.stamps for at in range(block.start, block.stop))

    def _is_button(self, block: Block) -> bool:
        sheet = self._sheet
        if len(block.text) > _LONGEST_LABEL or sheet.outline.tags[block.box] in CODE_TAGS:
            return False
        owner = sheet.outline.owners[block.start]
        node = owner if owner in sheet.links else sheet.outline.parents[owner]
        if sheet.links.get(node, "/") not in ("", "#") or sheet.outline.stops[node] < block.stop:
            return False
        element = sheet.outline.elements[node]
        return element.attr("name") is None and element.attr("id") is None

    def _is_label(self, block: Block, *, is_last: bool, is_all: bool) -> bool:
        sheet = self._sheet
        if is_all or len(block.text) > _LONGEST_NOTE or block.element.closest("pre") is not None:
            return False
        if self._look(block) in self._labels:
            return True
        is_linked = block.link_chars > 0.6 * len(block.text) and len(block.text) <= _LONGEST_LABEL
        if is_linked and sheet.sums([block.start], [block.stop])[ACTION, 0]:
            return True
        edited = (
            is_last and self._is_dated(block) and sheet.page.phrases.search("updated", block.text)
        )
        return bool(edited and edited.start() < 24)


def _blocks_in(outline: Outline, span: Span, blocks: list[Block]) -> list[Block]:
    """Copies, cut to the span."""
    found = []
    first = bisect_right(blocks, span.start, key=_STOP)
    for block in blocks[first : bisect_left(blocks, span.stop, key=_START)]:
        start, stop, text = max(block.start, span.start), min(block.stop, span.stop), block.text
        if stop - start < block.stop - block.start and text:
            text = collapse("".join(outline.pieces[start:stop]))
            if not text:
                continue
        box = max(block.box, span.node)
        found.append(Block(outline.elements[box], text, block.link_chars, box, start, stop, True))
    return found
