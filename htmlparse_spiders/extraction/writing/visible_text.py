"""The text that a reader sees, as the html_parser format reports it."""

import re
from copy import deepcopy

from htmlparse_spiders.extraction.page.stored_body import STORED_BODY
from htmlparse_spiders.extraction.page.tree import BLOCK_TAGS, Element, Text, Tree, is_one_text

_SPACED_TAGS = BLOCK_TAGS | {"br", "button", "select"}
_NEVER_TEXT = f"script, style, template, title, desc, [{STORED_BODY}]"
_NOT_SHOWN = (
    "noscript, svg, iframe, noembed, noframes, video, audio, canvas, datalist, rp, "
    "annotation, [hidden]:not([hidden=until-found]), dialog:not([open]), nav, [role=navigation]"
)
_HIDING_STYLE = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))", re.IGNORECASE
)
_EDGES = "header, footer, aside, [role=banner], [role=contentinfo], [role=complementary]"
_SECTIONS = "article, main, section, blockquote, figure, [role=main], [role=article]"


class ReadableBody:
    """A copy of a page's body, without scripts, styles and templates."""

    def __init__(self, tree: Tree) -> None:
        body = tree.select_one("body")
        self.root = Element("body") if body is None else deepcopy(body).remove(_NEVER_TEXT)
        self._spaced: set[Element] = set()

    def text_of(self, element: Element) -> str:
        """The text of a link or a heading, with a space around each block in it."""
        if not is_one_text(element) and element not in self._spaced:
            inside = [*element.iter_elements()]
            self._spaced.update(inside)
            for inner in inside:
                if inner.tag in _SPACED_TAGS:
                    inner.insert_before(Text(" "))
                    inner.insert_after(Text(" "))
        return element.text

    def visible_text(self) -> str:
        """White space is left uncollapsed. This takes the copy apart, so it must come last."""
        body = self.root
        _remove_unseen(body)
        # The library sets blocks apart reliably only in a tree that holds nothing else.
        for block in [*body.iter_elements(_SPACED_TAGS)]:
            block.tag = "div"
        return body.strip_tags(":not(div)").to_text()


def _remove_unseen(body: Element) -> None:
    body.remove(_NOT_SHOWN)
    for element in body.select("[style*=none i], [style*=hidden i], [style*=collapse i]"):
        if _HIDING_STYLE.search(element.attr("style") or ""):
            element.extract()
    for element in body.select(_EDGES):
        if _is_chrome(element):
            element.extract()


def _is_chrome(edge: Element) -> bool:
    if edge.closest(_SECTIONS):
        return False
    is_header = edge.tag == "header" or edge.attr("role") == "banner"
    # A tag that was never closed swallows the page's main part.
    return not edge.select_one("h1, main" if is_header else "main")
