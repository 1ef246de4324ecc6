"""Links and buttons that are only controls: permalinks, toggles, and links in headings."""

import re

from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import HEADING_TAGS, Element, Text

_SIGN = re.compile(r"[\s\u200b\ufe0f]*+[#¶§◆🔗⚓][\s\ufe0f]*+")
# Not "[T]" or "[u8]", which are types.
_ASIDE = re.compile(r"\s*+(?:\[(?:[^\W\d]{2,10}|\d+)\]|[Ss]ource)\s*+")
_CONTENTS = re.compile(r"#(?:.{0,20}[-_])?(?:toc|contents)(?![a-z])", re.I)
_HEADINGS = frozenset({*HEADING_TAGS, "legend", "summary"})
_TOGGLES = ("show", "hide", "expand", "collapse", "copy")


def is_page_control(outline: Outline, node: int) -> bool:
    """Whether the link or button is left out, with its text."""
    start, stop = outline.starts[node], outline.stops[node]
    if stop - start > 3 or len(text := "".join(outline.pieces[start:stop]).strip()) > 12:
        return False
    element = outline.elements[node]
    if outline.tags[node] == "button":
        is_control = text.lower() in _TOGGLES
    else:
        is_in_heading = _is_in_heading(outline, node)
        is_control = _is_permalink(element, text) or (is_in_heading and is_aside(element))
    return is_control and not _is_between_words(element)


def _is_between_words(element: Element) -> bool:
    """As in "Press <button>Copy</button> twice"."""
    sides = element.previous_sibling, element.next_sibling
    return all(isinstance(side, Text) and any(map(str.isalnum, side.data)) for side in sides)


def leads_to_own_page(document: Document, outline: Outline, link: int) -> bool:
    """Whether it is a heading's link to this page, or to the table of contents that lists it."""
    if not _is_in_heading(outline, link):
        return False
    reference = (outline.elements[link].attr("href") or "").strip()
    if reference.startswith("#") or _CONTENTS.search(reference):
        return True
    page = (document.url or "").partition("#")[0]
    return document.absolute(reference).partition("#")[0] == page


def _is_in_heading(outline: Outline, link: int) -> bool:
    """Or around one."""
    tags, parents, inner = outline.tags, outline.parents, link + 1
    if inner < len(tags) and tags[inner] in _HEADINGS and parents[inner] == link:
        return True
    above = parents[link]
    higher = parents[above]
    return not _HEADINGS.isdisjoint((tags[above], tags[higher], tags[parents[higher]]))


def _is_permalink(link: Element, text: str) -> bool:
    """Whether the link is only a sign for its own place, or an arrow to the top."""
    if "#" not in (link.attr("href") or ""):
        return False
    if not text and (picture := link.find("img")) is not None:
        return (picture.attr("alt") or "").lower() == "top"
    return bool(_SIGN.fullmatch(text))


def is_aside(link: Element) -> bool:
    """Whether a link in a heading or a signature is no part of it, as "[source]" is not."""
    if not _ASIDE.fullmatch(link.text):
        return False
    parent, following = link.parent, link.next_sibling
    if isinstance(following, Text) and following.data[:1] in ",)>;":
        return False  # a type, as in "sort(items: &[Self])"
    return "[" in link.text or parent is None or parent.text.strip() != link.text.strip()
