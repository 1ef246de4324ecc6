"""Code blocks: their lines as written, their language, and no line numbers."""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache

from htmlparse_spiders.extraction.body.outline import CODE_TAGS, Block, Outline
from htmlparse_spiders.extraction.page.tree import BLOCK_TAGS, Element, Node, Text, collapse
from htmlparse_spiders.extraction.writing.labels import CODE_TITLE

MAY_BE_CODE = CODE_TAGS | {"div", "p"}
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-source-|(?:mw-)?highlight-(?:lang-)?|brush:\s?"
    r"|sourceCode\s|src-)([\w+#.-]+)"
)
_BARE_LANGUAGE = re.compile(
    r"(?<!\S)(?:bash|cpp|csharp|css|erlang|go|haskell|java(?:script)?|json|kotlin|lisp|lua|perl|php"
    r"|python|qml|ruby|rust|scala|sh|sql|swift|toml|typescript|xml|yaml)(?!\S)"
)
_NO_LANGUAGE = ("none", "default", "plain", "plaintext", "undefined", "wrapper", "container")
_LINE = re.compile(r"(?<!\S)(?:[\w-]{1,40}[-_]|code)?line(?!\S)", re.I)
_GUTTER = re.compile(r"(?<!\S)(?:gutter|lnt?|[\w-]*line[-_]?n(?:o|um)[\w-]*)(?!\S)", re.I)
_SOURCE_BREAK = re.compile(r"\n[ \t\n]*")
_POPUP = re.compile(
    r"(?:tooltip|popup|popover|hover)-?(?:text|content|container|info|card)|notable-traits"
)
_LINE_TAGS = BLOCK_TAGS - {"td", "th"}
_TABLE_PARTS = frozenset({"table", "tbody", "tr"})
_MOST_WRAPPERS = 7
_LONGEST_TOOLBAR = 60


def is_code(outline: Outline, block: Block, *, in_cell: bool) -> bool:
    """Whether the block is preformatted, or is nothing but one `<code>` of several lines."""
    tags = outline.tags
    if tags[block.box] in CODE_TAGS or in_cell:
        return tags[block.box] in CODE_TAGS
    node = outline.owners[block.start]
    while node > block.box and tags[node] != "code":
        node = outline.parents[node]
    if tags[node] != "code" or outline.stops[node] < block.stop:
        return False
    if tags[block.box] == "p":
        return len(_lines_by_breaks(outline, block)) > 1
    return "\n" in "".join(outline.pieces[block.start : block.stop]).strip()


def _lines_by_breaks(outline: Outline, block: Block) -> list[str]:
    """The lines as a browser shows them outside a `<pre>`, where only `<br>` ends one."""
    lines: list[list[str]] = [[]]
    for at in range(block.start, block.stop):
        if outline.tags[outline.owners[at]] == "br":
            lines.append([])
        else:
            lines[-1].append(outline.pieces[at])
    return [_SOURCE_BREAK.sub(" ", "".join(line)).strip(" ") for line in lines]


def is_gutter(outline: Outline, block: Block) -> bool:
    """Whether the block is a column of line numbers, just before the code's."""
    if not _count_up(block.text.split()):
        return False
    column = block.element.closest("td") or block.element
    following = next((node for node in column.next_siblings if isinstance(node, Element)), None)
    if following is None or not (following.tag == "pre" or following.select_one("pre, code")):
        return False
    # Outside a table, it may be the output of one example before the code of the next.
    return column.tag == "td" or bool(_GUTTER.search(outline.classes[block.box]))


def popups_in(outline: Outline, block: Block) -> set[int]:
    """The nodes within code that show only under the pointer, such as a name's type."""
    if block.stop - block.start < 2:
        return set()
    # Its box may hold other blocks too, so only the nodes that start in this one are read.
    nodes = range(bisect_left(outline.starts, block.start), bisect_left(outline.starts, block.stop))
    nodes = nodes[bisect_right(nodes, block.box) :]
    names = set(filter(is_popup, set(outline.classes[nodes.start : nodes.stop])))
    found: set[int] = set()
    for node in nodes if names else ():
        if outline.parents[node] in found or outline.classes[node] in names:
            found.add(node)
    return found


@lru_cache(maxsize=1024)
def is_popup(classes: str) -> bool:
    return bool(_POPUP.search(classes))


def code_text(outline: Outline, block: Block) -> tuple[str, str]:
    """The title that the listing holds, if any, and its code."""
    popups, title = popups_in(outline, block), ""
    pieces = outline.pieces[block.start : block.stop]
    if popups:
        owners = outline.owners[block.start : block.stop]
        pieces = [text for text, node in zip(pieces, owners, strict=True) if node not in popups]
    if outline.tags[block.box] not in CODE_TAGS:
        if len(lines := _lines_by_breaks(outline, block)) > 1:
            pieces = ["\n".join(lines)]
    elif len(pieces) > 1:
        nodes = outline.inside(block.box)[1:]
        names = " ".join(set(outline.classes[nodes.start : nodes.stop]))
        if (
            not _LINE_TAGS.isdisjoint(outline.tags[nodes.start : nodes.stop])
            or any(pattern.search(names) for pattern in (_LINE, _GUTTER, CODE_TITLE))
            or block.element.select_one("[data-line]")
        ):
            shown = {outline.elements[node] for node in nodes if node not in popups}
            label, listing = _under_toolbar(outline, block, nodes)
            title, pieces = _laid_out(listing, shown)
            title = title or label
            pieces = _without_number_lines(pieces)
    _drop_line_numbers(pieces)
    text = "".join(pieces).replace("\xa0", " ").replace("\u200b", "").rstrip()
    return title, text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]


def _under_toolbar(outline: Outline, block: Block, nodes: range) -> tuple[str, Element]:
    """The label and the code of a `<pre>` that holds a whole editor; or else the `<pre>`."""
    tags, classes = outline.tags, outline.classes
    inner = [node for node in nodes if tags[node] == "code" or "cm-content" in classes[node]]
    if len(inner) == 1 and outline.stops[inner[0]] >= block.stop:
        [code] = inner
        label = collapse("".join(outline.pieces[block.start : outline.starts[code]]))
        if tags[outline.parents[code]] == "div" and len(label) <= _LONGEST_TOOLBAR:
            return label if any(map(str.isalpha, label)) else "", outline.elements[code]
    return "", block.element


def is_language(title: str) -> bool:
    return bool(_BARE_LANGUAGE.fullmatch(title.lower()))


def _laid_out(listing: Element, shown: set[Element]) -> tuple[str, list[str]]:
    """The text of code whose lines are elements, with one line break after each."""
    title, pieces = "", ["\n"]
    has_added_break = False
    # A number stands for the end of a line, and says how many pieces there were at its start.
    pending: list[Node | int] = list(reversed(listing.children))
    while pending:
        node = pending.pop()
        if isinstance(node, int):
            if node == len(pieces) or not pieces[-1].endswith("\n"):
                pieces.append("\n")
                has_added_break = True
        elif isinstance(node, Text):
            text = node.data
            if text.isspace() and (
                _is_line(node.parent, _TABLE_PARTS)
                or ("\n" in text and _is_line(node.next_sibling, _LINE_TAGS))
            ):
                continue
            if text := text.removeprefix("\n") if has_added_break else text:
                pieces.append(text)
            has_added_break = False
        elif isinstance(node, Element) and node in shown:
            names = node.attr("class") or ""
            if node.tag == "br":
                pieces.append("\n")
            elif names and len(pieces) < 3 and not title and _is_title(node, names):
                title = collapse(node.text)
            elif not (names and _GUTTER.search(names) and "".join(node.text.split()).isdigit()):
                if _is_line(node, _LINE_TAGS) or _LINE.search(names) or "data-line" in node.attrs:
                    pieces += [] if pieces[-1].endswith("\n") else ["\n"]
                    pending.append(len(pieces))
                    has_added_break = False
                pending += reversed(node.children)
    return title, pieces[1:]


def _is_line(node: Node | None, tags: frozenset[str]) -> bool:
    return isinstance(node, Element) and node.tag in tags


def _is_title(element: Element, names: str) -> bool:
    # DocBook marks a file's name within the code in the same way, but with <code>.
    is_named = element.tag in ("div", "span") and CODE_TITLE.search(names[:300])
    following = element.next_sibling
    return bool(is_named) and (element.tag == "div" or _is_line(following, frozenset({"code"})))


def _without_number_lines(pieces: list[str]) -> list[str]:
    """A number in a block of its own stands beside its line only by a style sheet."""
    lines = "".join(pieces).rstrip("\n").split("\n")
    if len(lines) > 3 and not len(lines) % 2 and _count_up([line.strip() for line in lines[::2]]):
        return ["\n".join(lines[1::2])]
    return pieces


def _drop_line_numbers(pieces: list[str]) -> None:
    """Where every line starts with its own number, in an element of its own."""
    starts = [0, *(at for at in range(1, len(pieces)) if pieces[at - 1].endswith("\n"))]
    if len(starts) < 2 or not _count_up([pieces[at].strip(" ") for at in starts]):
        return
    if len([piece for piece in pieces if not piece.isspace()]) > len(starts):
        for at in starts:
            pieces[at] = ""


def _count_up(words: list[str]) -> bool:
    if not (words and words[0].isascii() and words[0].isdigit() and len(words[0]) < 7):
        return False
    return all(word == str(number) for number, word in enumerate(words, int(words[0])))


def code_language(outline: Outline, block: Block) -> str | None:
    """The language that the `<code>` inside names, or the block, or a wrapper."""
    nodes = [node for node in outline.inside(block.box)[:4] if outline.tags[node] == "code"]
    node = block.box
    for _ in range(_MOST_WRAPPERS):
        nodes.append(node)
        node = outline.parents[node]
        if outline.tags[node] not in ("div", "figure", "table", "tbody", "tr", "td", "code"):
            break
    for node in nodes:
        element, named = outline.elements[node], _LANGUAGE.search(outline.classes[node])
        language = named[1] if named else element.attr("data-language") or element.attr("data-lang")
        if language and language.lower() not in _NO_LANGUAGE:
            return language.lower()
        if outline.tags[node] != "div" and (bare := _BARE_LANGUAGE.search(outline.classes[node])):
            return bare[0]
    return None
