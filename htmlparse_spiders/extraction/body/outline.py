"""One walk of the tree, which cuts it into text blocks and leaves flat lists for later steps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from htmlparse_spiders.extraction.body.visibility import (
    HIDDEN,
    NEVER_TEXT,
    class_visibility,
    hidden_elements,
)
from htmlparse_spiders.extraction.tree import BLOCK_TAGS, Element, Node, Text

IMAGE_TAGS = frozenset({"img", "amp-img"})
EMBED_TAGS = frozenset({"iframe", "video", "audio", "embed", "lite-youtube", "amp-youtube"})
CODE_TAGS = frozenset({"pre", "xmp", "listing", "plaintext"})
_SKIPPED_TAGS = """head title style template svg canvas select datalist textarea input meta link
    source track map noframes noembed rp wbr col colgroup""".split()  # noqa: SIM905

_INLINE, _BOX, _LINK, _BUTTON, _CODE, _SKIP, _BREAK, _MEDIA, _MATH, _SCRIPT, _NOSCRIPT = range(11)
_KINDS = {
    **dict.fromkeys(BLOCK_TAGS, _BOX),
    **dict.fromkeys(CODE_TAGS, _CODE),
    **dict.fromkeys(_SKIPPED_TAGS, _SKIP),
    **dict.fromkeys(IMAGE_TAGS | EMBED_TAGS, _MEDIA),
    "a": _LINK,
    "button": _BUTTON,
    "br": _BREAK,
    "math": _MATH,
    "script": _SCRIPT,
    "noscript": _NOSCRIPT,
}
_MARKED_WHEN_EMPTY = frozenset({"td", "th", "hr"})


@dataclass(slots=True)
class Block:
    """A stretch of text that a browser sets apart from its neighbours."""

    element: Element
    """The nearest block-level element around it."""
    text: str
    """With its white space collapsed."""
    link_chars: int
    """How many characters of `text` are in links and buttons."""
    box: int
    """The node of `element` in the outline."""
    start: int
    stop: int
    """Its range in the outline's pieces."""
    kept: bool = False
    """Whether it is part of the body."""


@dataclass(slots=True)
class Outline:
    """Nodes are the visible elements, numbered in document order; node 0 is above them all."""

    elements: list[Element] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    """For each node, the first node that is not inside it."""
    pieces: list[str] = field(default_factory=list)
    """The text nodes, with a stand-in for each line break, image, embed and formula."""
    owners: list[int] = field(default_factory=list)
    """For each piece, its node."""
    blocks: list[Block] = field(default_factory=list)
    textless: list[Block] = field(default_factory=list)
    """Images, embeds, rules and empty cells that stand between the blocks."""


def outline_of(roots: Sequence[Element], *, reveal: bool = False) -> Outline:
    """Walk `roots` in order. `reveal` also reads what is hidden or in `<noscript>`."""
    outline = Outline([Element("body")], ["body"], [""], [0], [1])
    elements, tags, classes, parents = (
        outline.elements,
        outline.tags,
        outline.classes,
        outline.parents,
    )
    ends, pieces, owners = outline.ends, outline.pieces, outline.owners
    hidden = set() if reveal else set().union(*map(hidden_elements, roots))
    unseen = NEVER_TEXT if reveal else HIDDEN
    visibilities = {"": 0}
    node = box = start = link_chars = 0
    in_link = in_code = after_break = False

    def cut() -> None:
        nonlocal start, link_chars
        text = " ".join("".join(pieces[start:]).split())
        if len(text) < 4 and not text.strip("\u200b\u200c\u200d\ufeff\u2060 "):
            text = ""
        block = Block(elements[box], text, min(link_chars, len(text)), box, start, len(pieces))
        (outline.blocks if text else outline.textless).append(block)
        start, link_chars = len(pieces), 0

    # The loop is the hottest code in the project, so it calls as little as it can.
    stack: list[tuple[Iterator[Node], int, int, bool, bool, int]] = []
    children: Iterator[Node] = iter(roots)
    while True:
        for child in children:
            if type(child) is Text:
                text = child.data
                if not text.isspace():
                    after_break = False
                    if in_link:
                        link_chars += len(text.strip())
                elif start == len(pieces) and not in_code:
                    continue
                pieces.append(text)
                owners.append(node)
                continue
            if type(child) is not Element:
                continue
            tag = child.tag
            kind = _KINDS.get(tag, _INLINE)
            if kind == _SKIP or (kind == _SCRIPT and not _is_tex(child)):
                continue
            names = child.attr("class") or ""
            visibility = visibilities.get(names)
            if visibility is None:
                visibility = visibilities[names] = class_visibility(names)
            if node and (visibility >= unseen or child in hidden):
                if kind == _BOX and start < len(pieces):
                    pieces.append(" ")
                    owners.append(node)
                continue
            if kind == _BUTTON and in_code:
                continue
            if kind == _NOSCRIPT and not reveal:
                picture = child.find("img")
                if picture is None:
                    continue
                child, tag, kind = picture, "img", _MEDIA
            index = len(tags)
            elements.append(child)
            tags.append(tag)
            classes.append(names)
            parents.append(node)
            ends.append(index + 1)
            if kind > _SKIP and kind != _NOSCRIPT:
                if kind != _BREAK:
                    pieces.append("" if kind == _MEDIA else _formula_text(child))
                    after_break = False
                elif in_code or (start < len(pieces) and not after_break):
                    pieces.append("\n")
                    after_break = True
                else:
                    if start < len(pieces):
                        cut()
                    continue
                owners.append(index)
                continue
            stack.append((children, node, box, in_link, in_code, len(pieces)))
            if kind == _LINK:
                in_link = in_link or child.attr("href") is not None
            elif kind == _BUTTON:
                in_link = True
                if start < len(pieces):
                    pieces.append(" ")
                    owners.append(node)
            elif kind or not node:
                if not in_code:
                    if start < len(pieces):
                        cut()
                    box, in_code = index, kind == _CODE
                elif start < len(pieces) and tag not in ("td", "th") and pieces[-1][-1:] != "\n":
                    pieces.append("\n")
                    owners.append(node)
            node, children = index, iter(child.children)
            break
        else:
            ends[node] = len(tags)
            if not stack:
                break
            children, parent, outer_box, in_link, in_code, first_piece = stack.pop()
            if box == node:
                if first_piece == len(pieces) and tags[node] in _MARKED_WHEN_EMPTY:
                    pieces.append("")
                    owners.append(node)
                if start < len(pieces):
                    cut()
            node, box = parent, outer_box
    if start < len(pieces):
        cut()
    return outline


def _is_tex(script: Element) -> bool:
    return (script.attr("type") or "").startswith("math/tex")


def _formula_text(formula: Element) -> str:
    if formula.tag == "script":
        return formula.text
    return "".join(token.text for token in formula.iter_elements(("mi", "mn", "mo", "mtext")))
