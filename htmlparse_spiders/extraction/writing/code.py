"""Code blocks: their lines as written, their language, and no line numbers."""

import re

from htmlparse_spiders.extraction.body.outline import CODE_TAGS, Block, Outline

_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-source-|highlight-|brush:\s?|sourceCode\s)([\w+#.-]+)"
)
_NO_LANGUAGE = ("none", "default", "plain", "plaintext", "undefined", "wrapper", "container")
_MOST_WRAPPERS = 7


def is_code(outline: Outline, block: Block) -> bool:
    """Whether the block is preformatted, or is a `<div>` with one `<code>` of several lines."""
    if outline.tags[block.box] != "div":
        return outline.tags[block.box] in CODE_TAGS
    node = outline.owners[block.start]
    while node > block.box and outline.tags[node] != "code":
        node = outline.parents[node]
    is_all_code = outline.tags[node] == "code" and outline.stops[node] >= block.stop
    return is_all_code and "\n" in "".join(outline.pieces[block.start : block.stop]).strip()


def is_gutter(outline: Outline, block: Block) -> bool:
    """Whether the block is a column of line numbers, in the cell before the code's."""
    numbers = block.text.split()
    if numbers != [str(line) for line in range(1, len(numbers) + 1)]:
        return False
    cell = block.element.closest("td")
    return cell is not None and any(sibling.select_one("pre") for sibling in cell.next_siblings)


def code_text(outline: Outline, block: Block) -> str:
    pieces = outline.pieces[block.start : block.stop]
    line_starts = [0, *(n for n in range(1, len(pieces)) if pieces[n - 1].endswith("\n"))]
    # Every line starts with its own number, in an element of its own.
    if len(line_starts) > 1 and all(
        pieces[at].strip(" ") == str(line) for line, at in enumerate(line_starts, 1)
    ):
        for at in line_starts:
            pieces[at] = ""
    return "".join(pieces).replace("\xa0", " ").strip("\n").rstrip()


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
    return None
