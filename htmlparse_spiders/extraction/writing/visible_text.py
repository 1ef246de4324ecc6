"""The text that a reader sees, as the html_parser format reports it."""

import re
from copy import deepcopy

from htmlparse_spiders.extraction.page.stored_body import STORED_BODY
from htmlparse_spiders.extraction.page.tree import BLOCK_TAGS, Element, Text, Tree

_SPACED_TAGS = tuple(BLOCK_TAGS | {"br", "button", "select"})
_NEVER_TEXT = f"script, style, template, svg title, svg desc, [{STORED_BODY}]"
_NOT_SHOWN = (
    "noscript, svg, title, iframe, noembed, noframes, video, audio, canvas, datalist, rp, "
    "annotation, [hidden]:not([hidden=until-found]), dialog:not([open]), nav, [role=navigation]"
)
_HIDING_STYLE = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))", re.IGNORECASE
)
_EDGES = "header, footer, aside, [role=banner], [role=contentinfo], [role=complementary]"
_SECTIONS = "article, main, section, blockquote, figure, [role=main], [role=article]"


def readable_copy(tree: Tree) -> Tree:
    """A copy in which any element's `text` has its blocks set apart, and no code."""
    copy = deepcopy(tree).remove(_NEVER_TEXT)
    for element in list(copy.iter_elements(_SPACED_TAGS)):
        element.insert_before(Text(" "))
        element.insert_after(Text(" "))
    return copy


def visible_text(readable: Tree) -> str:
    """The body's text, white space uncollapsed. It cuts the rest out of the readable copy."""
    body = readable.select_one("body")
    if body is None:
        return ""
    body.remove(_NOT_SHOWN)
    for element in body.select("[style*=none i], [style*=hidden i], [style*=collapse i]"):
        if _HIDING_STYLE.search(element.attr("style") or ""):
            element.extract()
    for element in body.select(_EDGES):
        if _is_chrome(element):
            element.extract()
    return body.text


def _is_chrome(edge: Element) -> bool:
    if edge.closest(_SECTIONS):
        return False
    is_header = edge.tag == "header" or edge.attr("role") == "banner"
    # A tag that was never closed swallows the page's main part.
    return not edge.select_one("h1, main" if is_header else "main")
