"""Lists and quotes as Markdown.

turbohtml's own joins two quotes in a row, and loses a table that opens an item from its list.
"""

import re

from htmlparse_spiders.extraction.page.tree import Element, child_elements
from htmlparse_spiders.extraction.writing.markdown_text import LINE_BREAK, without_placeholders
from htmlparse_spiders.extraction.writing.tasks import DONE, OPEN

_NEXT_ITEM = "\0i"  # no parsed text holds a NUL
_BOXES = {f"{DONE} ": "[x] ", f"{OPEN} ": "[ ] "}
_SECTION = re.compile(r"#{2,6} [^\n]*\n")
# A list can start right below a paragraph, but not below a fence, a table, a quote or a list.
_ABOVE_SUBLIST = re.compile(r"(?!```|[|<>]|[-*] |\d+[.)] )[^\n]*(?=\n\n(?:[-*]|1[.)]) )")
# Older manuals indent a listing or a note with a quote.
_INDENT = ":has(> pre, > blockquote > p:first-child > strong:only-child)"


def set_apart(body: Element) -> None:
    """Two lists in a row would be read as one, unless their markers differ."""
    for second in body.select("ul + ul, ol + ol"):
        first = second.previous_sibling
        if isinstance(first, Element) and not first.has_class("second"):
            second.add_class("second")


def _list(element: Element, content: str) -> str:
    loose, *texts = map(str.strip, content.split(_NEXT_ITEM))
    markers = _markers(element)
    # What stands before the first item, such as another list, is an item too.
    items = zip([markers[0], *markers], [loose, *texts], strict=False)
    # Sections that a list only lays out: their headings must start a line to be found.
    if element.tag == "ul" and any(map(_SECTION.match, texts)):
        return "\n\n".join(text for _, text in items if text)
    written = [_item(marker, text) for marker, text in items if text]
    return ("\n\n" if any("\n\n" in item for item in written) else "\n").join(written)


def _markers(element: Element) -> list[str]:
    """One for each item, and some to spare."""
    is_second = element.has_class("second")
    if element.tag == "ul":
        return ["* " if is_second else "- "] * (len(element) + 1)
    items = [child for child in child_elements(element) if child.tag == "li"]
    step = -1 if "reversed" in element.attrs else 1
    number = int(element.attr("start") or (len(items) if step < 0 else 1))
    markers = []
    for item in (*items, element):
        number = int(item.attr("value") or number)
        markers.append(f"{max(number, 0)}{')' if is_second else '.'} ")
        number += step
    return markers


def _item(marker: str, text: str) -> str:
    if box := _BOXES.get(text[:2]):
        text = box + text[2:]
    elif text[:4] in ("---", "---\n"):
        text = "___" + text[3:]  # "- ---" would be one rule
    if "\n" not in text and LINE_BREAK not in text:
        return marker + text
    if above := _ABOVE_SUBLIST.match(text):
        text = above[0] + text[above.end() + 1 :]
    return _indented(text, marker, " " * len(marker))


def _quote(quote: Element, content: str) -> str:
    if not content or (len(quote) == 1 and quote.matches(_INDENT)):
        return content
    return _indented(content, "> ", "> ")


def _indented(text: str, first: str, rest: str) -> str:
    head, *lines = without_placeholders(text).split("\n")
    return "\n".join([first + head, *(rest + line if line else rest.rstrip() for line in lines)])


CONVERTERS = {
    "ul": _list,
    "ol": _list,
    "li": lambda item, content: _NEXT_ITEM + content,
    "blockquote": _quote,
}
