"""Where each node of the page stands in the output: in which containers, heading and formats."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import BLOCK_TAGS, escape
from htmlparse_spiders.extraction.writing.allowlist import copied_start_tag, safe_url
from htmlparse_spiders.extraction.writing.callouts import is_callout
from htmlparse_spiders.extraction.writing.code import is_popup
from htmlparse_spiders.extraction.writing.frames import HOLD_PARTS_ONLY, Frame
from htmlparse_spiders.extraction.writing.grids import Grids
from htmlparse_spiders.extraction.writing.links import is_page_control, leads_to_own_page
from htmlparse_spiders.extraction.writing.styles import Style, style_of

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
_OF_TABLES = frozenset({"table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"})
_FRAMED = frozenset({*_CONTAINERS, *_PARTS})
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
_FORMATTING = frozenset({*_FORMATS, "button"})
_CODE_NAMES = frozenset({"code", "inline-code", "inlinecode", "inline_code", "mw-geshi"})
_DESIGNED = BLOCK_TAGS | {"a", "img", "code", "rt"}
_DEEPEST = 40
_SMALL_CALLOUT = 40  # pieces


@dataclass(slots=True)
class Place:
    """A node that changes nothing shares its parent's."""

    container: Frame
    formats: Frame | None
    """None in what is not written, such as a permalink."""
    heading: int
    """The node of the heading that it is in, or 0."""
    right_to_left: bool
    cell: int
    """The node of the nearest cell around it, if that is of a layout table; else 0."""
    keeps_lines: bool = False
    """Whether a line break in its source is one on the screen."""

    def with_formats(self, formats: Frame | None) -> "Place":
        return Place(
            self.container, formats, self.heading, self.right_to_left, self.cell, self.keeps_lines
        )


class Places(dict[int, Place]):
    """Each node's place, worked out when first asked for."""

    def __init__(
        self,
        document: Document,
        outline: Outline,
        *,
        tables: Mapping[int, int],
        roles: Mapping[int, str],
        span: int,
    ) -> None:
        """`span` is how many pieces the body stretches over."""
        self._document = document
        self._outline = outline
        self._tables = tables
        self._roles = roles
        self._largest_callout = min(span, max(span / 2, _SMALL_CALLOUT))
        self._formats: dict[tuple[Frame, str], Frame] = {}
        self._grids = Grids(outline)
        self.plain = Frame()
        """No container, and no format."""
        self.callouts: set[int] = set()
        root = document.tree.root
        self[0] = Place(
            self.plain, self.plain, 0, root is not None and root.attr("dir") == "rtl", 0
        )

    def __missing__(self, node: int) -> Place:
        outline = self._outline
        place = self.get(outline.parents[node]) or self._of_parent(node)
        source = outline.tags[node]
        names = outline.classes[node]
        declarations = outline.elements[node].attr("style") or ""
        if style := (names or declarations) and style_of(declarations[:1000], names[:1000]):
            place = self._with_style(node, style, place)
            source = "span" if _FORMATS.get(source) in style.undone else source
        if source in BLOCK_TAGS:
            place = self._of_box(node, source, place)
        else:
            if source == "span" and names.partition(" ")[0] in _CODE_NAMES:
                source = "code"
            elif names and place.formats and place.formats.is_within("code") and is_popup(names):
                place = replace(place, formats=None)
            if source in _FORMATTING and (outer := place.formats):
                formats = self._with_format(outer, node, source)
                if formats is not outer:
                    place = place.with_formats(formats)
            if node in self._roles:
                place = self._in_container(node, self._roles[node], place)
        self[node] = place
        return place

    def _of_parent(self, node: int) -> Place:
        """Works down from the nearest known node, since a page may be too deep for recursion."""
        parents, unknown = self._outline.parents, []
        while (node := parents[node]) not in self:
            unknown.append(node)
        for node in reversed(unknown):
            place = self.__missing__(node)
        return place

    def _with_style(self, node: int, style: Style, place: Place) -> Place:
        if style.keeps_lines is not None:
            place = replace(place, keeps_lines=style.keeps_lines)
        # The weight and slant of a whole box or heading are the page's design, and no emphasis.
        is_design = place.heading or self._outline.tags[node] in _DESIGNED
        for tag in style.formats:
            if place.formats and (tag == "s" or not is_design):
                place = place.with_formats(self._with_format(place.formats, node, tag))
        return place

    def _of_box(self, node: int, source: str, place: Place) -> Place:
        outline = self._outline
        if direction := outline.elements[node].attr("dir"):
            place = replace(place, right_to_left=direction.lower() == "rtl")
        if source == "div":
            if (container := self._grids.frame(node, place.container)) is not place.container:
                place = replace(place, container=container)
        elif source in _HEADINGS or (source == "p" and place.heading):
            place = place.with_formats(place.formats)
            place.heading = 0 if source == "p" else node
        names = outline.classes[node]
        if names and is_callout(source, names) and self._opens_callout(node, place.container):
            self.callouts.add(node)
            return self._in_container(node, "blockquote", place)
        if source in _FRAMED:
            return self._in_container(node, source, place)
        return self._in_container(node, self._roles[node], place) if node in self._roles else place

    def _in_container(self, node: int, source: str, place: Place) -> Place:
        container = self._with_container(place.container, node, source)
        cell = node if container is place.container and source in ("td", "th") else 0
        return Place(container, place.formats, 0, place.right_to_left, cell, place.keeps_lines)

    def heading_tag(self, heading: int) -> str:
        return _HEADINGS[self._outline.tags[heading]]

    def _opens_callout(self, node: int, container: Frame) -> bool:
        starts, stops, outer = self._outline.starts, self._outline.stops, container.node
        # A callout's inner wrapper may be named like it, and so may the whole of a short post.
        size = stops[node] - starts[node]
        is_inner = outer in self.callouts and stops[outer] - starts[outer] <= size + 2
        return size < self._largest_callout and not is_inner

    def _with_container(self, outer: Frame, node: int, source: str) -> Frame:
        """The node's own frame, or `outer` if it may not stand there."""
        if source in _OF_TABLES and node not in self._tables:
            return outer
        if source in _PARTS:
            tag = source
            if outer.tag not in _PARTS[tag]:
                return outer
        else:
            tag = _CONTAINERS[source]
            if outer.depth >= _DEEPEST or tag == outer.tag == "figure":
                return outer
            if not (outer.tag in ("ul", "ol") and tag in ("ul", "ol")):
                while outer.tag in HOLD_PARTS_ONLY:
                    outer = outer.outer
        return Frame(outer, tag, copied_start_tag(tag, self._outline.elements[node]), node)

    def _with_format(self, outer: Frame, node: int, source: str) -> Frame | None:
        document, outline = self._document, self._outline
        if source in ("a", "button") and is_page_control(outline, node):
            return None
        tag = _FORMATS.get(source)
        if not tag or (outer.depth and outer.is_within(tag)):
            return outer
        if tag != "a":
            start = copied_start_tag(tag, outline.elements[node])
        elif not leads_to_own_page(document, outline, node) and (
            url := safe_url(document, outline.elements[node].attr("href"))
        ):
            start = f'<a href="{escape(url)}">'
        else:
            return outer
        if tag in ("code", "kbd"):
            return Frame(outer, tag, start)
        # Other equal neighbours share a frame, and so are written as one element.
        if (frame := self._formats.get((outer, start))) is None:
            frame = self._formats[outer, start] = Frame(outer, tag, start)
        return frame
