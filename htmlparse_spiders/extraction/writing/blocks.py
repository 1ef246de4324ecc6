"""Writing blocks as simplified HTML, inside the lists, tables and quotes that held them."""

from collections import Counter
from typing import NamedTuple

from htmlparse_spiders.extraction.body.outline import Block, Outline
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.writing.allowlist import ATTRIBUTES, copied_attributes, start_tag
from htmlparse_spiders.extraction.writing.code import is_code, is_gutter
from htmlparse_spiders.extraction.writing.inline import InlineWriter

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
        self._tables = tables
        self._roles = roles
        self._inline = InlineWriter(document, outline, images)
        root = document.tree.root
        self._places = {0: _Place(right_to_left=root is not None and root.attr("dir") == "rtl")}

    def write(self, blocks: list[Block]) -> str:
        entries = self._entries(blocks)
        direct = Counter(path[-1] for path, _, _, _ in entries if path)
        out: list[str] = []
        opened: _Path = ()
        for path, tag, markup, right_to_left in entries:
            shared = 0
            while shared < min(len(path), len(opened)) and path[shared] == opened[shared]:
                shared += 1
            out += [f"</{name}>" for _, name in reversed(opened[shared:])]
            out += [self._start(*path[depth], depth) for depth in range(shared, len(path))]
            opened = path
            holder = path[-1][1] if path else ""
            alone = holder in _HOLD_TEXT and direct[path[-1]] == 1
            if tag == "hr":
                out.append("<hr>")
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
        entries: list[_Entry] = []
        for block in blocks:
            source = outline.tags[block.box]
            first = outline.owners[block.start]
            place = self._place(first if first in self._roles else block.box)
            if block.text and is_code(outline, block):
                if is_gutter(outline, block):
                    continue
                tag, markup = "pre", self._inline.write_code(block)
            else:
                tag = "hr" if source == "hr" else (place.heading or "p") if block.text else ""
                markup = self._inline.write(block)
            path = place.path
            # Text that stands loose in a list or table goes outside it.
            while path and path[-1][1] in _HOLD_PARTS_ONLY:
                path = path[:-1]
            in_cell = any(name in ("td", "th") for _, name in path[-1:])
            if markup or in_cell or (tag == "hr" and entries and entries[-1].tag != "hr"):
                entries.append(_Entry(path, tag, markup, place.right_to_left))
        while entries and entries[-1].tag == "hr":
            entries.pop()
        wrappers = _wrappers([entry.path for entry in entries])
        return [e._replace(path=e.path[wrappers:]) for e in entries] if wrappers else entries

    def _place(self, box: int) -> _Place:
        outline, places = self._outline, self._places
        top, *unknown = outline.descent(box, places)
        place = places[top]
        for node in unknown:
            source = outline.tags[node]
            if direction := outline.elements[node].attr("dir"):
                place = place._replace(right_to_left=direction.lower() == "rtl")
            if source in _HEADINGS:
                place = place._replace(heading=_HEADINGS[source])
            elif source == "p":
                place = place._replace(heading=None) if place.heading else place
            if source not in _PARTS and source not in _CONTAINERS:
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
