"""Emphasis as asterisks wherever CommonMark would read them back as meant, and else as HTML.

turbohtml's own writes all of a page's emphasis as HTML once it meets one such as "a <em>café</em>".
"""

from unicodedata import category

from htmlparse_spiders.extraction.page.tree import Element, Node, Text
from htmlparse_spiders.extraction.writing.markdown_text import as_html

_SIGNS = {"em": "*", "strong": "**", "s": "~~"}


def _emphasis(element: Element, content: str) -> str:
    if not content:
        return ""
    if _signs_hold(element, content):
        return f"{_SIGNS[element.tag]}{content}{_SIGNS[element.tag]}"
    return as_html(element.tag, content)


def _signs_hold(element: Element, content: str) -> bool:
    before, after = element.previous_sibling, element.next_sibling
    # Its signs would run into those of the stretch before it.
    if isinstance(before, Element) and before.tag in _SIGNS:
        return False
    inner = content
    if content[0] in "*~" or content[-1] in "*~":
        # Parsers differ on tildes beside other signs.
        if element.tag == "s" or "~" in (content[0], content[-1]):
            return False
        # In "***a* b*c* d**", the sign after b would close the first ones.
        later = element.select("em, strong")[1:] if content[0] == "*" else []
        if any(_character(each.previous_sibling, -1) != " " for each in later):
            return False
        inner = content.strip("*") or "*"
    return _flanks(inner[0], _character(before, -1)) and _flanks(inner[-1], _character(after, 0))


def _character(neighbour: Node | None, position: int) -> str:
    """What is written beside an element. Any other element starts and ends with punctuation."""
    return neighbour.data[position] if isinstance(neighbour, Text) else "."


def _flanks(inner: str, outer: str) -> bool:
    """Whether signs may stand between these: not with punctuation inside and a letter outside."""
    if inner.isspace():
        return False
    # Symbols such as © are punctuation to some parsers and letters to others.
    outer_stops = "PSZ" if outer.isascii() else "P"
    return category(inner)[0] not in "PS" or category(outer)[0] in outer_stops


CONVERTERS = dict.fromkeys(_SIGNS, _emphasis)
