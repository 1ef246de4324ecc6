"""Writing blocks as simplified HTML, inside the lists, tables and quotes that held them."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from htmlparse_spiders.extraction.body.outline import Block, Outline
from htmlparse_spiders.extraction.body.signatures import is_signature
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.writing.allowlist import (
    ATTRIBUTES,
    copied_attributes,
    start_tag,
    text_markup,
)
from htmlparse_spiders.extraction.writing.callouts import implied_label, is_callout, is_label
from htmlparse_spiders.extraction.writing.code import code_language, code_text, is_code, is_gutter
from htmlparse_spiders.extraction.writing.inline import InlineWriter
from htmlparse_spiders.extraction.writing.labels import LABEL_TAGS
from htmlparse_spiders.extraction.writing.media import embed_link
from htmlparse_spiders.extraction.writing.posts import quoted_text
from htmlparse_spiders.extraction.writing.tasks import task_boxes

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
        self._document = document
        self._outline = outline
        self._callouts: dict[int, bool] = {}
        """For each callout's node, whether any of its text is written yet."""
        self._span = 0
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
        last_heading = (0, 0)
        for block in blocks:
            first = outline.owners[block.start]
            place = self._place(first if first in self._roles else block.box)
            path = place.path
            # Text that stands loose in a list or table goes outside it.
            while path and path[-1][1] in _HOLD_PARTS_ONLY:
                path = path[:-1]
            holder, holder_tag = path[-1] if path else (0, "")
            heading = place.heading
            if heading and block.text:
                # A side note within a heading, such as a version, is not a second heading.
                is_note = (
                    place.heading_node == last_heading[0] and len(block.text) < last_heading[1]
                )
                heading = None if is_note else heading
                last_heading = last_heading if is_note else (place.heading_node, len(block.text))
            for tag, markup in self._written(block, heading, holder):
                if holder_tag == "li" and tag == "p" and outline.starts[holder] == block.start:
                    box = self._task_boxes.get(outline.elements[holder])
                    markup = f"{box} {markup}" if box else markup
                is_rule = tag == "hr" and entries and entries[-1].tag != "hr"
                if markup or is_rule or holder_tag in ("td", "th"):
                    entries.append(_Entry(path, tag, markup, place.right_to_left))
        while entries and entries[-1].tag == "hr":
            entries.pop()
        wrappers = _wrappers([entry.path for entry in entries])
        return [e._replace(path=e.path[wrappers:]) for e in entries] if wrappers else entries

    def _written(self, block: Block, heading: str | None, holder: int) -> Iterator[tuple[str, str]]:
        """The tag and the markup of each thing that the block becomes."""
        outline, inline = self._outline, self._inline
        source, classes = outline.tags[block.box], outline.classes
        is_named = source in LABEL_TAGS and not heading
        if self._callouts.get(holder) is False:
            if not block.text and block.start == outline.starts[holder] < outline.stops[holder] - 1:
                return  # its icon
            self._callouts[holder] = True
            if block.text and is_label(outline, block, holder):
                is_named, heading = True, None
            elif label := implied_label(outline, holder, block.text, self._document.lang):
                yield "p", f"<strong>{text_markup(label)}</strong>"
        if not block.text:
            yield "hr" if source == "hr" else "", inline.write(block)
        elif is_code(outline, block):
            yield from () if is_gutter(outline, block) else self._listing(block)
        elif is_signature(
            source, classes[block.box], classes[outline.parents[block.box]], block.text
        ):
            yield heading or "p", inline.write_signature(block)
        else:
            markup = inline.write(block)
            if is_named and markup and "<strong>" not in markup:
                markup = f"<strong>{markup}</strong>"
            yield heading or "p", markup
        while inline.posts:
            yield self._post(inline.posts.pop(0))

    def _listing(self, block: Block) -> Iterator[tuple[str, str]]:
        title, code = code_text(self._outline, block)
        language = code_language(self._outline, block)
        start = start_tag("code", {"class": language and f"language-{language}"})
        if title:
            yield "p", text_markup(title)
        yield "pre", code and f"{start}{text_markup(code)}</code>"

    def _post(self, post: Element) -> tuple[str, str]:
        outline, blocks = quoted_text(post)
        inline, link = InlineWriter(self._document, outline, {}), embed_link(self._document, post)
        paragraphs = list(filter(None, map(inline.write, blocks)))
        if not paragraphs:
            return "", link
        if link.partition(">")[0] not in "".join(paragraphs):
            paragraphs.append(link)
        return "blockquote", "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)

    @cached_property
    def _task_boxes(self) -> dict[Element, str]:
        outline = self._outline
        roots = (node for node, parent in enumerate(outline.parents) if node and not parent)
        return {
            item: box for root in roots for item, box in task_boxes(outline.elements[root]).items()
        }

    def _opens_callout(self, node: int, path: _Path) -> bool:
        outline = self._outline
        # A callout's inner wrapper may be named like it, and so may the whole of a short post.
        size = outline.stops[node] - outline.starts[node]
        outer = path[-1][0] if path and path[-1][0] in self._callouts else 0
        is_inner = outer and outline.stops[outer] - outline.starts[outer] <= size + 2
        return size < self._span and not is_inner

    def _place(self, box: int) -> _Place:
        outline, places = self._outline, self._places
        top, *unknown = outline.descent(box, places)
        place = places[top]
        for node in unknown:
            source = outline.tags[node]
            if direction := outline.elements[node].attr("dir"):
                place = place._replace(right_to_left=direction.lower() == "rtl")
            if source in _HEADINGS:
                place = place._replace(heading=_HEADINGS[source], heading_node=node)
            elif source == "p":
                place = place._replace(heading=None) if place.heading else place
            names = outline.classes[node]
            if names and is_callout(source, names) and self._opens_callout(node, place.path):
                self._callouts[node], source = False, "blockquote"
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
