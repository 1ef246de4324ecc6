"""A body stored as data, turned into HTML: markup, Markdown, or an editor's tree of nodes."""

import re
from functools import cache
from typing import Any

from htmlparse_spiders.extraction.page.tree import escape, unescape

_MARKUP = re.compile(r"</(?:p|div|a|strong|em|b|i|span|h\d|li|section)>|<br\s?/?>|<p>", re.I)
_BLOCK_MARKUP = re.compile(r"\s*+<(?:p|div|h\d|ul|ol|section|figure|table|blockquote|pre)\b", re.I)
_TYPE_KEYS = ("style", "nodeType", "type", "_type", "tag", "__typename")
_CONTENT_KEYS = """children content blocks items nodes content_elements widgets root json document
    data rendered html __html innerHTML htmlText markup text value code""".split()  # noqa: SIM905
# What editors call each kind of node, in lower case and without signs.
_TAG_NAMES = {
    "p": "p paragraph normal unstyled block",
    "h2": "h1 h2 heading header heading1 heading2 headerone headertwo subheading subhead",
    "h3": "h3 heading3 headerthree",
    "h4": "h4 h5 h6 heading4 heading5 heading6 headerfour",
    "ul": "ul list unorderedlist bulletlist bulletedlist unordered",
    "ol": "ol orderedlist numberedlist ordered",
    "li": "li listitem unorderedlistitem orderedlistitem",
    "blockquote": "blockquote quote",
    "pre": "pre code codeblock",
    "table": "table",
    "tr": "tr tablerow",
    "td": "td tablecell",
    "th": "th tableheader tableheadercell",
}
_TAGS = {name: tag for tag, names in _TAG_NAMES.items() for name in names.split()}
_HOLD_INLINE = ("p", "h2", "h3", "h4", "pre", "a")
_SIGN = re.compile(r"[^a-z0-9]")
_DEEPEST = 20
_MOST_CHARS = 4_000_000


def rich_text_html(value: Any) -> str:
    """
    >>> rich_text_html([{"type": "paragraph", "children": [{"text": "High "}, {"text": "tide"}]}])
    '<p>High tide</p>'
    """
    return _Renderer().html(value, "", 0)


class _Renderer:
    def __init__(self) -> None:
        # Values may be shared, so a small state can stand for a huge text.
        self._seen: set[int] = set()
        self._chars_left = _MOST_CHARS

    def html(self, value: Any, within: str, depth: int) -> str:
        if isinstance(value, str):
            self._chars_left -= len(value)
            return _string(value, within) if self._chars_left > 0 else ""
        if not isinstance(value, (dict, list)) or depth > _DEEPEST or id(value) in self._seen:
            return ""
        self._seen.add(id(value))
        if isinstance(value, dict):
            return self._node(value, within, depth)
        parts = [self.html(item, within, depth + 1) for item in value]
        if within in ("ul", "ol"):
            parts = [part if part.startswith("<li>") else f"<li>{part}</li>" for part in parts]
        return "".join(parts)

    def _node(self, node: dict[str, Any], within: str, depth: int) -> str:
        # A list of titled things is an index of other pieces.
        if depth and "title" in node and ("slug" in node or "url" in node or "date" in node):
            return ""
        names = [_SIGN.sub("", name.lower()) for name in _strings(node, _TYPE_KEYS)]
        data = node.get("data") or node.get("attrs") or node.get("file")
        places = (node, data) if isinstance(data, dict) else (node,)
        url = next((u for at in places for u in _strings(at, ("url", "uri", "href", "src"))), "")
        if url and "image" in names:
            return f'<img src="{escape(url)}">'
        tag = "li" if node.get("listItem") else next((_TAGS[n] for n in names if n in _TAGS), "")
        if url and ("link" in names or "hyperlink" in names):
            tag = "a"
        elif within in _HOLD_INLINE:
            tag = ""
        for key in _CONTENT_KEYS:
            if key in node and (inner := self.html(node[key], tag or within, depth + 1)):
                start = f'a href="{escape(url)}"' if tag == "a" else tag
                return f"<{start}>{inner}</{tag}>" if tag else inner
        return ""


def _strings(node: dict[str, Any], keys: tuple[str, ...]) -> list[str]:
    return [value for key in keys if isinstance(value := node.get(key), str)]


def _string(text: str, within: str) -> str:
    if within == "pre":
        return escape(text)
    if "&lt;/" in text and "<" not in text:
        text = unescape(text)
    if _BLOCK_MARKUP.match(text):
        return text
    if within:
        return text if _MARKUP.search(text) else escape(text)
    if _MARKUP.search(text) and "\n\n" not in text:
        return f"<div>{text}</div>"
    # Plain text reads the same as Markdown, once each of its lines is a paragraph.
    source = text if "\n\n" in text else text.replace("\n", "\n\n")
    return str(_markdown().render(source))


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table")
