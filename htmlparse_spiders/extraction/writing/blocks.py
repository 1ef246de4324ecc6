"""Writing blocks as simplified HTML, inside the lists, tables and quotes that held them."""

from collections import Counter
from typing import NamedTuple

from htmlparse_spiders.extraction.body.outline import Block, Outline
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.writing.allowlist import (
    ATTRIBUTES,
    copied_attributes,
    start_tag,
)
from htmlparse_spiders.extraction.writing.block_markup import BlockWriter
from htmlparse_spiders.extraction.writing.callouts import is_callout
from htmlparse_spiders.extraction.writing.inline import shared_length

_HEADINGS = {"h1": "h2", "h2": "h2", "h3": "h3", "h4": "h4", "h5": "h5", "h6": "h6"}
_CONTAINERS = {
    **{tag: tag for tag in ("blockquote", "figure", "ul", "ol", "dl", "table")},
    "menu": "ul",
    "dir": "ul",
}
# The tags that are kept only inside one of these.
_PARTS = {
    "li": ("ul", "ol"),
    "dt": ("dl",),
    "dd": ("dl",),
    "figcaption": ("figure",),
    **dict.fromkeys(("caption", "thead", "tbody", "tfoot"), ("table",)),
    "tr": ("table", "thead", "tbody", "tfoot"),
    **dict.fromkeys(("td", "th"), ("tr",)),
}
_HOLD_TEXT = frozenset({"li", "dt", "dd", "td", "th", "caption", "figcaption"})
_HOLD_PARTS_ONLY = frozenset({"ul", "ol", "dl", "table", "thead", "tbody", "tfoot", "tr"})
_DEEPEST = 40
_SMALL_CALLOUT = 40  # pieces

_Path = tuple[tuple[int, str], ...]
"""Containers, outermost first: each one's node and tag."""


class _Entry(NamedTuple):
    """One block, ready to write."""

    path: _Path
    tag: str
    """Empty for images and embeds, which need no paragraph in a figure or a cell."""
    markup: str
    right_to_left: bool


class _Place(NamedTuple):
    """Where a node stands in the output."""

    path: _Path = ()
    heading: str | None = None
    right_to_left: bool = False
    heading_node: int = 0


class Writer:
    def __init__(
        self,
        document: Document,
        outline: Outline,
        *,
        tables: dict[int, int],
        roles: dict[int, str],
        images: dict[int, str],
    ) -> None:
        self._outline = outline
        self._callouts: set[int] = set()
        self._unopened: set[int] = set()
        """The callouts of which nothing is written yet."""
        self._heading_lengths: dict[int, int] = {}
        self._span = 0
        """How many pieces the body stretches over."""
        self._tables = tables
        self._roles = roles
        self._blocks = BlockWriter(document, outline, images)
        root = document.tree.root
        self._places = {0: _Place(right_to_left=root is not None and root.attr("dir") == "rtl")}

    def write(self, blocks: list[Block]) -> str:
        entries = self._entries(blocks)
        direct = Counter(path[-1] for path, _, _, _ in entries if path)
        out: list[str] = []
        opened: _Path = ()
        for path, tag, markup, right_to_left in entries:
            if path != opened:
                shared = shared_length(path, opened)
                for _, name in reversed(opened[shared:]):
                    out.append(f"</{name}>")
                for depth in range(shared, len(path)):
                    out.append(self._start(*path[depth], depth))
                opened = path
            holder = path[-1][1] if path else ""
            alone = holder in _HOLD_TEXT and direct[path[-1]] == 1
            if tag == "hr":
                out.append("<hr>")
            elif tag == "blockquote":
                out.append(f"<blockquote>{markup}</blockquote>")
            elif not markup or (not tag and holder == "figure") or (alone and tag in ("p", "")):
                out.append(markup)
            else:
                tag = tag or "p"
                turned = right_to_left and not path and tag != "pre"
                out.append(f"""<{tag}{' dir="rtl"' if turned else ""}>{markup}</{tag}>""")
        out += [f"</{name}>" for _, name in reversed(opened)]
        return "".join(out)

    def _entries(self, blocks: list[Block]) -> list[_Entry]:
        outline = self._outline
        if blocks:
            self._span = blocks[-1].stop - blocks[0].start
        entries: list[_Entry] = []
        for block in blocks:
            first = outline.owners[block.start]
            place = self._place(first if first in self._roles else block.box)
            path = place.path
            # Text that stands loose in a list or table goes outside it.
            while path and path[-1][1] in _HOLD_PARTS_ONLY:
                path = path[:-1]
            holder, holder_tag = path[-1] if path else (0, "")
            heading = self._heading(block, place) if place.heading else None
            is_first = block.start == outline.starts[holder]
            if holder in self._unopened:
                if is_first and not block.text and block.stop < outline.stops[holder]:
                    continue  # its icon
                self._unopened.remove(holder)
                written = self._blocks.write_opening(block, heading, holder)
            elif is_first and holder_tag == "li":
                written = self._blocks.write_item(block, heading, holder)
            else:
                written = self._blocks.write(block, heading)
            for tag, markup in written:
                is_rule = tag == "hr" and entries and entries[-1].tag != "hr"
                if markup or is_rule or holder_tag in ("td", "th"):
                    entries.append(_Entry(path, tag, markup, place.right_to_left))
        while entries and entries[-1].tag == "hr":
            entries.pop()
        wrappers = _wrappers([entry.path for entry in entries])
        return [e._replace(path=e.path[wrappers:]) for e in entries] if wrappers else entries

    def _heading(self, block: Block, place: _Place) -> str | None:
        """A side note within a heading, such as a version, is not a second heading."""
        if len(block.text) < self._heading_lengths.setdefault(place.heading_node, len(block.text)):
            return None
        return place.heading

    def _opens_callout(self, node: int, path: _Path) -> bool:
        outline = self._outline
        # A callout's inner wrapper may be named like it, and so may the whole of a short post.
        size = outline.stops[node] - outline.starts[node]
        outer = path[-1][0] if path and path[-1][0] in self._callouts else 0
        is_inner = outer and outline.stops[outer] - outline.starts[outer] <= size + 2
        return size < min(self._span, max(self._span / 2, _SMALL_CALLOUT)) and not is_inner

    def _place(self, box: int) -> _Place:
        outline, places = self._outline, self._places
        if box in places:
            return places[box]
        top, unknown = outline.parents[box], [box]
        if top not in places:
            top, *unknown = outline.descent(box, places)
        place = places[top]
        for node in unknown:
            source = outline.tags[node]
            if direction := outline.elements[node].attr("dir"):
                place = place._replace(right_to_left=direction.lower() == "rtl")
            if source in _HEADINGS:
                place = _Place(place.path, _HEADINGS[source], place.right_to_left, node)
            elif source == "p":
                place = place._replace(heading=None) if place.heading else place
            names = outline.classes[node]
            if names and is_callout(source, names) and self._opens_callout(node, place.path):
                self._callouts.add(node)
                self._unopened.add(node)
                source = "blockquote"
            elif source not in _PARTS and source not in _CONTAINERS:
                source = self._roles.get(node, source)
            if source in _PARTS or source in _CONTAINERS:
                place = _Place(self._path(place.path, node, source), None, place.right_to_left)
            places[node] = place
        return place

    def _path(self, path: _Path, node: int, source: str) -> _Path:
        """`path` with the node added, if it may stand there."""
        holder = path[-1][1] if path else ""
        if source in _PARTS:
            of_table = source not in ("li", "dt", "dd", "figcaption")
            fits = holder in _PARTS[source] and (node in self._tables or not of_table)
            return (*path, (node, source)) if fits else path
        if len(path) >= _DEEPEST or (source == "table" and node not in self._tables):
            return path
        tag = _CONTAINERS[source]
        if tag == holder == "figure":
            return path
        if not (holder in ("ul", "ol") and tag in ("ul", "ol")):
            while path and path[-1][1] in _HOLD_PARTS_ONLY:
                path = path[:-1]
        return (*path, (node, tag))

    def _start(self, node: int, tag: str, depth: int) -> str:
        if tag not in ATTRIBUTES:
            return f"<{tag}>"
        values = copied_attributes(tag, self._outline.elements[node])
        if not depth and self._places[node].right_to_left:
            values["dir"] = "rtl"
        return start_tag(tag, values)


def _wrappers(paths: list[_Path]) -> int:
    """How many containers only lay the body out: those down to an item that holds all of it."""
    if len(paths) < 3:
        return 0
    count = 0
    for depth, container in enumerate(paths[0]):
        if any(path[depth : depth + 1] != (container,) for path in paths):
            break
        if container[1] in ("li", "dd", "td"):
            count = depth + 1
    return count
