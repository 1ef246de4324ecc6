"""Writing blocks as simplified HTML, inside the lists, tables and quotes that held them."""

from htmlparse_spiders.extraction.body.finder import Body
from htmlparse_spiders.extraction.body.outline import Block, Outline
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.writing.allowlist import ATTRIBUTES
from htmlparse_spiders.extraction.writing.block_markup import BlockWriter, Written
from htmlparse_spiders.extraction.writing.frames import (
    HOLD_PARTS_ONLY,
    Frame,
    common_frame,
    tags_between,
)
from htmlparse_spiders.extraction.writing.places import Places

_HOLD_TEXT = frozenset({"li", "dt", "dd", "td", "th", "caption", "figcaption"})
_LONGEST_LEAD = 80
_LONGEST_LINE = 2000
_RIGHT_TO_LEFT = ' dir="rtl"'

_Entry = tuple[Frame, str, str, bool]
"""One block, ready to write: its container, tag and markup, and whether it runs right to left."""


def write_blocks(
    document: Document, body: Body, blocks: list[Block], images: dict[int, str]
) -> str:
    span = blocks[-1].stop - blocks[0].start if blocks else 0
    roles = body.captions.roles
    places = Places(document, body.outline, tables=body.tables, roles=roles, span=span)
    entries = _entries(body, blocks, places, BlockWriter(document, body.outline, places, images))
    root = opened = _wrapper(entries) or places.plain
    out: list[str] = []
    for container, tag, markup, right_to_left in entries:
        if container is not opened:
            if right_to_left:
                _mark_right_to_left(container, root, places)
            out.append(tags_between(opened, container))
            opened = container
        holder = "" if container is root else container.tag
        if tag == "hr":
            out.append("<hr>")
        elif tag == "blockquote":
            out.append(f"<blockquote>{markup}</blockquote>")
        elif (
            not markup
            or (not tag and holder == "figure")
            or (holder in _HOLD_TEXT and container.entries == 1 and tag in ("p", ""))
        ):
            out.append(markup)
        else:
            tag = tag or "p"
            direction = _RIGHT_TO_LEFT if right_to_left and not holder and tag != "pre" else ""
            out.append(f"<{tag}{direction}>{markup}</{tag}>")
    out.append(tags_between(opened, root))
    return "".join(out)


def _entries(body: Body, blocks: list[Block], places: Places, writer: BlockWriter) -> list[_Entry]:
    outline, roles = body.outline, body.captions.roles
    owners, starts, callouts = outline.owners, outline.starts, places.callouts
    entries: list[_Entry] = []
    line_end = None
    begun: set[int] = set()
    heading_lengths: dict[int, int] = {}
    for block in blocks:
        first = owners[block.start]
        place = places[first if first in roles else block.box]
        container, heading = place.container, None
        # Text that stands loose in a list or table goes outside it.
        while container.tag in HOLD_PARTS_ONLY:
            container = container.outer
        # A side note within a heading, such as a version, is not a second heading.
        if place.heading and (size := len(block.text)) >= heading_lengths.setdefault(
            place.heading, size
        ):
            heading = places.heading_tag(place.heading)
        holder = container.node
        if is_opening := holder in callouts and holder not in begun:
            is_first = block.start == starts[holder]
            if is_first and not block.text and block.stop < outline.stops[holder]:
                continue  # its icon
            begun.add(holder)
            written = writer.write_opening(block, heading, holder)
        elif container.tag == "li" and block.start == starts[holder]:
            written = writer.write_item(block, heading, container)
        else:
            written = writer.write(block, heading, in_cell=container.tag in ("td", "th"))
        # Short cells of a layout table, such as a type and then a name, stay on one line.
        if row := place.cell and _row_of_lone_paragraph(outline, block, place.cell, written):
            if line_end == (row, len(entries)) and _has_room(entries[-1], container):
                markup = f"{entries.pop()[2]} {written[0][1]}"
                container.entries -= 1
                written = [("p", markup)]
            is_lead = len(block.text) <= _LONGEST_LEAD and not is_opening
            line_end = (row, len(entries) + 1) if is_lead else None
        for tag, markup in written:
            is_rule = tag == "hr" and entries and entries[-1][1] != "hr"
            if markup or is_rule or container.tag in ("td", "th"):
                entries.append((container, tag, markup, place.right_to_left))
                container.entries += 1
    while entries and entries[-1][1] == "hr":
        entries.pop()[0].entries -= 1
    return entries


def _row_of_lone_paragraph(outline: Outline, block: Block, cell: int, written: Written) -> int:
    """The cell's row, if the block is one paragraph and all that the cell holds; else 0."""
    start, stop = outline.starts[cell], outline.stops[cell]
    if not (block.text and len(written) == 1 and written[0][0] == "p" and written[0][1]):
        return 0
    is_last = stop - block.stop <= 2 and not "".join(outline.pieces[block.stop : stop]).strip()
    return outline.parents[cell] if block.start == start and is_last else 0


def _has_room(line: _Entry, container: Frame) -> bool:
    return line[0] is container and len(line[2]) < _LONGEST_LINE


def _wrapper(entries: list[_Entry]) -> Frame | None:
    """An item that holds all of the body only lays it out, and so does what is around that."""
    if len(entries) < 3:
        return None
    frame = common_frame(entries[0][0], entries[-1][0])
    while frame.depth and frame.tag not in ("li", "dd", "td"):
        frame = frame.outer
    return frame


def _mark_right_to_left(container: Frame, root: Frame, places: Places) -> None:
    while container.depth > root.depth + 1:
        container = container.outer
    if (
        places[container.node].right_to_left
        and "dir" in ATTRIBUTES.get(container.tag, ())
        and " dir=" not in container.start
    ):
        container.start = f"{container.start[:-1]}{_RIGHT_TO_LEFT}>"
