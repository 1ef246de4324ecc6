"""One paragraph, heading or cell of simplified HTML as Markdown."""

import re
from collections.abc import Iterable

from htmlparse_spiders.extraction.page.tree import Element, Node, Text, collapse, is_one_text
from htmlparse_spiders.extraction.writing.allowlist import MATH_TAGS
from htmlparse_spiders.extraction.writing.markdown_emphasis import SIGNS, Mark, with_emphasis
from htmlparse_spiders.extraction.writing.markdown_text import (
    before_link,
    code_span,
    destination,
    escaped,
    formula,
    line_start_escaped,
)

# Markdown has no signs for these, so they stay HTML.
_KEPT_AS_HTML = MATH_TAGS | {"sub", "sup", "ruby", "rt"}
_AUTOLINK = re.compile(r"https?://[^\s<>&|]+")
_HARD_BREAK = "  \n"


_Token = tuple[str, str]
"""A kind and a value: `text` or `link text`, yet to be escaped; `code`; `break`; or `written`."""

_END = ("written", "")
_JOINABLE = frozenset({"text", "link text", "code", "break"})


def inline_markdown(nodes: Iterable[Node], *, tex: bool, line_break: str = _HARD_BREAK) -> str:
    """With any other `line_break`, the result is for the middle of a line."""
    nodes = tuple(nodes)
    starts_line = line_break == _HARD_BREAK
    if is_one_text(nodes):
        text = nodes[0].text.replace("\n", " ")
        return _text(text, tex=tex, starts_line=starts_line).strip(" ")
    tokens = _joined(_tokens(nodes))
    parts: list[str | Mark] = []
    for position, token in enumerate(tokens, 1):
        if isinstance(token, Mark):
            parts.append(token)
            starts_line = False
            continue
        kind, value = token
        if kind == "break":
            value = line_break
        elif kind == "code":
            value = value and code_span(value)
        elif kind != "written":
            in_link, is_last = kind == "link text", position == len(tokens)
            value = _text(value, tex=tex, starts_line=starts_line, in_link=in_link, is_last=is_last)
        elif value[0] == "[" and parts and isinstance(parts[-1], str):
            parts[-1] = before_link(parts[-1])
        if value:
            parts.append(value)
            starts_line = kind == "break" and line_break == _HARD_BREAK
    return with_emphasis(parts).strip(" \n")


def _text(
    text: str, *, tex: bool, starts_line: bool, in_link: bool = False, is_last: bool = True
) -> str:
    text = text.lstrip(" ") if starts_line else text
    written = escaped(text, in_link=in_link, is_last=is_last, tex=tex)
    # A bare "www." may have become a link, whose bracket must stay.
    return line_start_escaped(written) if starts_line and text[:1] not in "wW" else written


def _tokens(nodes: Iterable[Node]) -> list[_Token | Mark]:
    tokens: list[_Token | Mark] = []
    pending: list[Node | _Token | Mark] = [*nodes]
    pending.reverse()
    link_end = None
    while pending:
        node = pending.pop()
        if type(node) is Text:
            tokens.append(("link text" if link_end else "text", node.data.replace("\n", " ")))
        elif isinstance(node, tuple):
            tokens.append(node)
            link_end = None if node is link_end else link_end
        elif isinstance(node, Element):
            if leaf := _leaf(node, in_link=link_end is not None):
                tokens += leaf
                continue
            if edges := _edges(node, len(tokens), in_link=link_end is not None):
                tokens.append(edges[0])
                pending.append(edges[1])
                link_end = edges[1] if node.tag == "a" else link_end
            pending += reversed(node.children)
    return tokens


def _leaf(element: Element, *, in_link: bool) -> list[_Token]:
    """The element as a whole, if nothing in it needs a look."""
    tag = element.tag
    if tag == "br":
        return [("break", "")]
    if tag == "img":
        alt = escaped(element.attr("alt") or "", in_link=True)
        return [("written", f"![{alt}]({destination(element.attr('src') or '')})")]
    if tag == "math" and (tex := collapse(element.attr("alttext") or "")):
        written = formula(tex, is_display=bool(element.attr("display")))
        return [("link text", written) if in_link else ("written", written)]
    if tag == "a" and _AUTOLINK.fullmatch(url := element.text) and url == element.attr("href"):
        return [("written", f"<{url}>")]
    if tag in ("code", "kbd"):
        return _code(element, in_link=in_link)
    return []


def _code(element: Element, *, in_link: bool) -> list[_Token]:
    if is_one_text(element):
        lines, link = [element.text], None
    else:
        pieces = (
            node.data if isinstance(node, Text) else "\n"
            for node in element.descendants
            if isinstance(node, Text) or node.matches("br")
        )
        lines, link = "".join(pieces).split("\n"), element.find("a")
    if link is not None and not in_link and link.text == element.text:
        start, end = _link_edges(link)
        return [start, _linked_code(" ".join(lines)), end]
    if in_link:
        return [_linked_code(" ".join(lines))]
    return [token for line in lines for token in (("break", ""), ("code", line))][1:]


def _linked_code(code: str) -> _Token:
    # At the head of a paragraph, "[`a]: b`" would open a link's definition.
    return ("link text" if "]:" in code else "code", code)


def _link_edges(link: Element) -> tuple[_Token, _Token]:
    return ("written", "["), ("written", f"]({destination(link.attr('href') or '')})")


def _edges(
    element: Element, number: int, *, in_link: bool
) -> tuple[_Token | Mark, _Token | Mark] | None:
    tag = element.tag
    if tag in SIGNS:
        return Mark(number, tag, opens=True), Mark(number, tag, opens=False)
    if tag == "a" and not in_link:
        return _link_edges(element)
    if tag == "q":
        return ("written", "“"), ("written", "”")
    if tag in _KEPT_AS_HTML:
        return ("written", f"<{tag}>"), ("written", f"</{tag}>")
    return None


def _joined(tokens: list[_Token | Mark]) -> list[_Token | Mark]:
    """Neighbours of one kind as one, since what must be escaped depends on what is beside it."""
    joined: list[_Token | Mark] = []
    run: list[str] = []
    kind: object = None
    for token in (*tokens, _END):
        if run and token[0] != kind:
            joined.append((str(kind), "".join(run)))
            run = []
        kind = token[0]
        if kind in _JOINABLE:
            run.append(token[1])
        else:
            joined.append(token)
    del joined[-1]
    return joined
