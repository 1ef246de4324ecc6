"""Where a candidate stands, beside the headline and the body."""

from bisect import bisect_right

from htmlparse_spiders.extraction.layout.landmarks import PARAGRAPH
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_FROM_HEADLINE = (-5, -1, 0, 1, 2, 4, 8, 24)
_FROM_END = (-4, 0, 4, 12)


def position_cues(page: ParsedPage, position: int | None) -> list[str]:
    if position is None:
        return []
    layout, block = page.layout, page.body.blocks[position]
    cues = ["shown", f"from the headline: {bisect_right(_FROM_HEADLINE, position - layout.top)}"]
    if position <= page.once(_first_paragraph):
        cues.append("above the prose")
    else:
        cues.append(f"from the end: {bisect_right(_FROM_END, position - layout.span.stop)}")
    if block.kept:
        cues.append("in the body")
    if page.asides.contain_block(position):
        cues.append("in an aside")
    if block.element.tag in ("h1", "h2", "h3"):
        cues.append(f"in {block.element.tag}")
    return cues


def _first_paragraph(page: ParsedPage) -> int:
    blocks, layout = page.body.blocks, page.layout
    below = range(max(layout.top + 1, layout.span.start), layout.span.stop)
    prose = (at for at in below if blocks[at].kept and len(blocks[at].text) > PARAGRAPH)
    return next(prose, min(layout.span.stop, layout.top + 8))
