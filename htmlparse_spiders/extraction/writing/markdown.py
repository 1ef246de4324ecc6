"""The body as GitHub-flavoured Markdown."""

import re
from collections.abc import Sequence
from itertools import groupby

from htmlparse_spiders.extraction.page.tree import (
    HEADING_TAGS,
    Element,
    Node,
    child_elements,
    is_block,
    is_one_text,
    parse_fragment,
)
from htmlparse_spiders.extraction.writing.markdown_inline import inline_markdown
from htmlparse_spiders.extraction.writing.markdown_tables import TableWriter
from htmlparse_spiders.extraction.writing.markdown_text import (
    longest_run_of_ticks,
    uses_tex,
)
from htmlparse_spiders.extraction.writing.tasks import DONE, OPEN

_BOXES = {f"{DONE} ": "[x] ", f"{OPEN} ": "[ ] "}
_ITEM = re.compile(r"(?:[-*]|1[.)]) ")
_CLOSING_HASHES = re.compile(r"(?<![^ ])#+$")
_DISPLAYED_TEX = re.compile(r"\\\[.*\\\]|\$\$[^$]*\$\$|\\begin\{.*\\end\{[\w*]+\}")
_INDENT = ":has(> pre, > blockquote > p:first-child > strong:only-child)"


def to_markdown(simplified_html: str) -> str:
    """Text from the page is escaped, so none of it turns into an image, HTML or a hidden link.

    >>> to_markdown("<h2>Tides</h2><p>H<sub>2</sub>O, <em>not</em> *salt*</p>")
    '## Tides\\n\\nH<sub>2</sub>O, *not* \\\\*salt\\\\*'
    """
    writer = _Writer(tex=uses_tex(simplified_html))
    return "\n\n".join(writer.blocks(parse_fragment(simplified_html).children))


def _indented(text: str, first: str, rest: str) -> str:
    if "\n" not in text:
        return first + text
    head, *lines = text.split("\n")
    return "\n".join([first + head, *(rest + line if line else rest.rstrip() for line in lines)])


class _Writer:
    def __init__(self, *, tex: bool) -> None:
        self._tex = tex

    def blocks(self, nodes: Sequence[Node]) -> list[str]:
        if is_one_text(nodes):
            return [text] if (text := inline_markdown(nodes, tex=self._tex)) else []
        written: list[str] = []
        for are_blocks, group in groupby(nodes, is_block):
            if not are_blocks:
                written += filter(None, [inline_markdown(group, tex=self._tex)])
                continue
            for element in group:
                assert isinstance(element, Element)
                written += filter(None, self._block(element, written[-1] if written else ""))
        return written

    def _block(self, element: Element, previous: str) -> list[str]:
        tag = element.tag
        if tag == "p":
            # An editor puts a line break for each line of TeX.
            if len(element) > 2 and _DISPLAYED_TEX.fullmatch(element.text):
                element.set_text(" ".join(element.strings))
            return [inline_markdown(element.children, tex=self._tex)]
        if tag in HEADING_TAGS:
            text = inline_markdown(element.children, tex=self._tex, line_break=" ")
            text = _CLOSING_HASHES.sub(r"\\\g<0>", text) if text.endswith("#") else text
            return [text and f"{'#' * int(tag[1])} {text}"]
        if tag == "pre":
            return [_fenced(element)]
        if tag == "hr":
            return ["---"]
        if tag in ("ul", "ol"):
            return self._list(element, previous)
        if tag == "dl" and _is_only_terms(element):
            return self._list(_as_list(element), previous)
        if tag == "table":
            return TableWriter(self.blocks, tex=self._tex).write(element)
        if tag == "dt" and not element.select_one("code, strong, p, pre, img, math, h2, h3, h4"):
            element.wrap_children(Element("strong"))
        inner = self.blocks(element.children)
        # Older manuals indent a listing or a note with a quote.
        if tag == "blockquote" and inner and not (len(inner) == 1 and element.matches(_INDENT)):
            return [_indented("\n\n".join(inner), "> ", "> ")]
        return inner

    def _list(self, element: Element, previous: str) -> list[str]:
        items: list[tuple[Element, list[str]]] = []
        for child in child_elements(element):
            if child.tag == "li" or not items:
                items.append((child, []))
            blocks = items[-1][1]
            blocks += self.blocks(child.children if child.tag == "li" else [child])
        items = [(item, blocks) for item, blocks in items if blocks]
        # Sections that a list only lays out: their headings must start a line to be found.
        if element.tag == "ul" and any(_is_section(blocks) for _, blocks in items):
            return [block for _, blocks in items for block in blocks]
        # Two lists in a row would be read as one, unless their markers differ.
        follows = re.match(r"(-)|\d+(\.)", previous.partition(" ")[0])
        is_second = bool(follows and follows[1 if element.tag == "ul" else 2])
        markers = _markers(element, [item for item, _ in items], is_second=is_second)
        texts = [_item(blocks, marker) for (_, blocks), marker in zip(items, markers, strict=True)]
        return [("\n\n" if any("\n\n" in text for text in texts) else "\n").join(texts)]


def _fenced(pre: Element) -> str:
    code, inner = pre.text, pre.find("code")
    language = (inner.attr("class") or "" if inner is not None else "").removeprefix("language-")
    fence = "`" * max(3, longest_run_of_ticks(code) + 1)
    return f"{fence}{language}\n{code}\n{fence}"


def _is_only_terms(definitions: Element) -> bool:
    """Whether it is a list of links that defines nothing, as a table of contents may be."""
    if len(definitions) < 2:
        return False
    return all(
        len(part) > 0 and _is_tag(part[0], "a")
        if part.tag == "dt"
        else len(part) == 1 and _is_tag(part[0], "dl")
        for part in definitions.iter_elements(("dt", "dd"))
    )


def _is_tag(node: Node, tag: str) -> bool:
    return isinstance(node, Element) and node.tag == tag


def _as_list(definitions: Element) -> Element:
    for part in [*definitions.iter_elements(("dl", "dt"), include_self=True)]:
        part.tag = "ul" if part.tag == "dl" else "li"
    return definitions.strip_tags("dd")


def _is_section(blocks: list[str]) -> bool:
    return blocks[0].startswith("##") and len(blocks) > 1 and blocks[0].lstrip("#")[:1] == " "


def _markers(element: Element, items: list[Element], *, is_second: bool) -> list[str]:
    if element.tag == "ul":
        return ["* " if is_second else "- "] * len(items)
    step = -1 if "reversed" in element.attrs else 1
    number = int(element.attr("start") or (len(items) if step < 0 else 1))
    markers = []
    for item in items:
        number = int(item.attr("value") or number)
        markers.append(f"{max(number, 0)}{')' if is_second else '.'} ")
        number += step
    return markers


def _item(blocks: list[str], marker: str) -> str:
    first = blocks[0]
    parts = [_BOXES.get(first[:2], first[:2]) + first[2:] if first != "---" else "___"]
    for block in blocks[1:]:
        # A list can start right below a paragraph, but not below a table or a quote.
        is_tight = len(blocks) == 2 and _ITEM.match(block) and first[0] not in "|<>-*"
        parts += "\n" if is_tight else "\n\n", block
    return _indented("".join(parts), marker, " " * len(marker))
