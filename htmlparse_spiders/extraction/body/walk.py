"""One walk of the tree, which cuts it into text blocks and leaves flat lists for later steps."""

from collections.abc import Iterator, Sequence
from itertools import chain
from sys import intern

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.extraction.body.menus import FRAME_TAGS, Menus, is_menu_name
from htmlparse_spiders.extraction.body.notes import Notes
from htmlparse_spiders.extraction.body.outline import (
    CODE_TAGS,
    IMAGE_TAGS,
    TITLE_TAGS,
    Block,
    Outline,
)
from htmlparse_spiders.extraction.body.signatures import is_signature_name
from htmlparse_spiders.extraction.body.visibility import (
    View,
    Viewer,
    class_view,
    holds_prose,
    is_formula_source,
)
from htmlparse_spiders.extraction.page.document import DESCRIBING_ATTRIBUTES, Document
from htmlparse_spiders.extraction.page.embeds import EMBED_TAGS, embed_url, is_picture
from htmlparse_spiders.extraction.page.tree import BLOCK_TAGS, Element, Node, Text

_SKIPPED_TAGS = """head title style template svg canvas select datalist textarea input meta link
    source track map noframes noembed rp wbr col colgroup""".split()  # noqa: SIM905
_COMMON_INLINE_TAGS = ("span", "strong", "b", "em", "i", "code", "sup", "label", "picture")

# The walk compares these by order: containers, then leaves, then what it skips.
_INLINE, _LINK, _BUTTON, _BOX, _FRAME, _CODE, _NOSCRIPT = range(7)
_BREAK, _MEDIA, _OBJECT, _MATH, _SKIP, _SCRIPT = range(7, 13)
_KINDS = {
    **dict.fromkeys(_COMMON_INLINE_TAGS, _INLINE),
    **dict.fromkeys(BLOCK_TAGS, _BOX),
    **dict.fromkeys(FRAME_TAGS, _FRAME),
    **dict.fromkeys(CODE_TAGS, _CODE),
    **dict.fromkeys(_SKIPPED_TAGS, _SKIP),
    **dict.fromkeys(IMAGE_TAGS | EMBED_TAGS, _MEDIA),
    "a": _LINK,
    "button": _BUTTON,
    "br": _BREAK,
    "object": _OBJECT,
    "embed": _OBJECT,
    "math": _MATH,
    "mjx-container": _MATH,
    "amp-mathml": _MATH,
    "script": _SCRIPT,
    "noscript": _NOSCRIPT,
}
# The parser makes a new string for each tag. A shared one is quicker in every later lookup.
_TAGS = {tag: (intern(tag), kind) for tag, kind in _KINDS.items()}
_SEEN_AS = {
    View.CODE: ("pre", _CODE),
    View.SIGNATURE: ("div", _CODE),
    View.POST: ("embed", _MEDIA),
    View.FORMULA: ("math", _MATH),
    View.LABEL: ("legend", _BOX),
}
_HEADINGS = frozenset({"h2", "h3", "h4"})
_CODE_LIKE = frozenset({"code", "tt", "samp", "kbd"})
_NAMING_ATTRIBUTES = ("id", *DESCRIBING_ATTRIBUTES)
_MOST_BLOCKS = 300_000
_LONGEST_FALLBACK = 300
_DEEPEST_HIDDEN = 3
_INVISIBLE = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff "
_MARKED_WHEN_EMPTY = frozenset({"td", "th", "hr"})


def outline_of(roots: Sequence[Element], page: Document | None = None) -> Outline:
    """Walk `roots` in order. On a whole `page`, hidden prose is read and menus are folded."""
    outline = Outline.empty()
    elements, tags, classes = outline.elements, outline.tags, outline.classes
    parents, starts, stops = outline.parents, outline.starts, outline.stops
    pieces, owners, images, blocks = outline.pieces, outline.owners, outline.images, outline.blocks
    class_numbers, namings = outline.class_numbers, outline.namings
    viewer = Viewer(list(roots))
    marked, menus = viewer.marked, Menus(page)
    outside_main, notes = menus.outside_main, Notes(roots)
    is_page, described = page is not None, set(page.described if page else ())
    # For each class attribute: itself, its number, its view, and whether it names a menu.
    known = {"": ("", 0, View.SHOWN, False)}
    label: list[Element] = []
    open_hidden: set[int] = set()
    node = box = start = link_chars = 0
    count = 0  # len(pieces)
    in_link = in_code = after_break = False

    def cut(box: int, start: int, stop: int, link_chars: int) -> int:
        last = stop
        while last - start > 1 and pieces[last - 1].isspace():
            last -= 1
        if last - start == 1:
            text = pieces[start].strip()
        else:
            if tags[box] not in CODE_TAGS:
                _part_labels(outline, start, last)
            text = "".join(pieces[start:last]).strip()
        if "  " in text or not text.isprintable():
            text = " ".join(text.split())
        size = len(text)
        if size > 3 or text.strip(_INVISIBLE):
            link_chars = link_chars if link_chars < size else size
            blocks.append(Block(elements[box], text, link_chars, box, start, last))
            if len(blocks) > _MOST_BLOCKS:
                raise PageError(
                    Code.TOO_LARGE, f"The page has over {_MOST_BLOCKS:,} blocks of text."
                )
        else:
            outline.textless.append(Block(elements[box], "", 0, box, start, last))
        return stop

    def is_worth_reading(element: Element) -> bool:
        # Each answer reads the element's whole text, so hidden prose may not nest far.
        open_hidden.update(outline.hidden_prose[-1:])
        open_hidden.difference_update([each for each in open_hidden if stops[each] >= 0])
        is_near = len(open_hidden) < _DEEPEST_HIDDEN
        return is_near and (holds_prose(element) or notes.is_note(element))

    # This is the hottest loop in the project, so it calls as little as it can.
    stack: list[tuple[Iterator[Node], int, bool, bool]] = []
    children: Iterator[Node] = iter(roots)
    while True:
        for child in children:
            if type(child) is Text:
                text = child.data
                if not text.isspace():
                    after_break = False
                    if in_link:
                        link_chars += len(text.strip())
                elif start == count and not in_code:
                    continue
                pieces.append(text)
                owners.append(node)
                count += 1
                continue
            if type(child) is not Element:
                continue
            tag, kind = _TAGS.get(child.tag) or (child.tag, _INLINE)
            if kind >= _SKIP and (kind == _SKIP or not is_formula_source(child)):
                if kind == _SKIP or not embed_url(child):
                    continue
                tag, kind = "embed", _MEDIA
            names = child.attr("class") or ""
            facts = known.get(names)
            if facts is None:
                facts = known[names] = names, len(known), class_view(names), is_menu_name(names)
            names, class_number, view, is_menu = facts
            index = len(tags)
            if (view or kind == _NOSCRIPT or child in marked) and node:
                view = View.HIDDEN if kind == _NOSCRIPT else viewer.view(child, view)
                if view in _SEEN_AS:
                    if not (in_code and _SEEN_AS[view][1] == _CODE):
                        tag, kind = _SEEN_AS[view]
                elif view == View.PANEL:
                    outline.panels.append(index)
                    label = viewer.label_of(child) if kind < _BREAK else []
                elif not view:
                    pass
                elif is_page and view == View.HIDDEN and is_worth_reading(child):
                    outline.hidden_prose.append(index)
                    kind = _BOX if kind == _NOSCRIPT else kind
                elif kind == _NOSCRIPT and (picture := child.find("img")) is not None:
                    child, tag, kind = picture, "img", _MEDIA
                else:
                    if tag in BLOCK_TAGS and start < count and not in_code:
                        pieces.append(" ")
                        owners.append(node)
                        count += 1
                    continue
            if kind == _OBJECT:
                tag, kind = _object_as(child)
            if in_code and kind == _BUTTON:
                continue
            elements.append(child)
            tags.append(tag)
            classes.append(names)
            class_numbers.append(class_number)
            parents.append(node)
            starts.append(count)
            stops.append(-1)
            if kind >= _BREAK:
                if kind != _BREAK:
                    if tag in IMAGE_TAGS:
                        images.append(count)
                    pieces.append("" if kind == _MEDIA else _formula_text(child))
                    after_break = False
                elif in_code or (start < count and not after_break):
                    pieces.append("\n")
                    after_break = True
                else:
                    if start < count:
                        start, link_chars = cut(box, start, count, link_chars), 0
                    stops[index] = count
                    continue
                owners.append(index)
                stops[index] = count = count + 1
                continue
            stack.append((children, box, in_link, in_code))
            if kind >= _BOX or not node:
                if child in described:
                    namings[index] = " ".join(filter(None, map(child.attr, _NAMING_ATTRIBUTES)))
                elif name := child.attr("id"):
                    namings[index] = name
                if in_code:
                    if start < count and pieces[-1][-1:] != "\n":
                        pieces.append("\n")
                        owners.append(node)
                        count += 1
                else:
                    if start < count:
                        start, link_chars = cut(box, start, count, link_chars), 0
                    if (
                        (
                            kind == _FRAME
                            or (is_menu and kind == _BOX and tag != "li")
                            or child in outside_main
                        )
                        and (is_page and node and not label and not viewer.holds_tabs(child))
                        and (text := menus.text(child, names))
                    ):
                        stack.pop()
                        pieces.append(text)
                        owners.append(index)
                        outline.menus.append(len(blocks))
                        blocks.append(Block(child, text, len(text), index, count, count + 1))
                        stops[index] = start = count = count + 1
                        continue
                    box, in_code = index, kind == _CODE
            elif kind == _LINK:
                if (target := child.attr("href")) is not None:
                    # A heading may link to its own place, and is no less the author's for that.
                    in_link = in_link or not (target[:1] == "#" and tags[box] in _HEADINGS)
            elif kind == _BUTTON:
                # The button in an accordion's heading is the heading's text.
                in_link = in_link or tags[box] not in TITLE_TAGS
                if start < count:
                    pieces.append(" ")
                    owners.append(node)
                    count += 1
            node, children = index, iter(child)
            if label:
                children, label = chain(label, children), []
            break
        else:
            if not node:
                break
            children, outer_box, in_link, in_code = stack.pop()
            if box == node:
                if starts[node] == count and tags[node] in _MARKED_WHEN_EMPTY:
                    pieces.append("")
                    owners.append(node)
                    count += 1
                if start < count:
                    start, link_chars = cut(box, start, count, link_chars), 0
            stops[node] = count
            node, box = parents[node], outer_box
    if start < count:
        cut(box, start, count, link_chars)
    stops[0] = count
    outline.distinct_classes.extend(known)
    if "rt" in tags:
        _leave_out_readings(outline)
    return outline


def _leave_out_readings(outline: Outline) -> None:
    """Ruby text stands above its word. It is written there, but is no part of the block's text."""
    pieces, owners, tags = outline.pieces, outline.owners, outline.tags
    for block in outline.blocks:
        own = [pieces[at] for at in range(block.start, block.stop) if tags[owners[at]] != "rt"]
        if len(own) < block.stop - block.start:
            block.text = " ".join("".join(own).split()) or block.text
            block.link_chars = min(block.link_chars, len(block.text))


def _part_labels(outline: Outline, start: int, stop: int) -> None:
    """Put a space between styled elements side by side, where "PierOpen" is surely two words."""
    pieces, owners, tags = outline.pieces, outline.owners, outline.tags
    for at in range(start + 1, stop):
        if not pieces[at][:1].isupper():
            continue
        before, left, right = pieces[at - 1], owners[at - 1], owners[at]
        if (
            len(before) > 1
            and (before[-1].islower() or before[-1] in "0123456789.:!?)")
            and outline.stops[left] == at == outline.starts[right]
            and all(outline.classes[node] or tags[node] in ("a", "time") for node in (left, right))
            and not (before.endswith((".", "::")) and " " not in before and before[0].islower())
            and not _is_in_code(outline, right)
        ):
            pieces[at] = " " + pieces[at]


def _is_in_code(outline: Outline, node: int) -> bool:
    for _ in range(6):
        node = outline.parents[node]
        if outline.tags[node] in _CODE_LIKE or is_signature_name(outline.classes[node]):
            return True
    return False


def _object_as(element: Element) -> tuple[str, int]:
    """An image or an embed; or only what it holds, where that says more."""
    if element.tag == "object" and (
        not element.attr("data")
        or len(element.text.strip()) > _LONGEST_FALLBACK
        or (element.find("img") is not None and not is_picture(element))
    ):
        return "span", _INLINE
    return "img" if is_picture(element) else "embed", _MEDIA


def _formula_text(formula: Element) -> str:
    if formula.tag == "script":
        return formula.text
    tokens = [token.text for token in formula.iter_elements(("mi", "mn", "mo", "mtext"))]
    return "".join(tokens) or formula.attr("data-formula") or formula.text.strip()
