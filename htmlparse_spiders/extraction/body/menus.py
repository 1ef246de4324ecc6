"""Menus, footers and sidebars, which are half of a typical page's elements: each is one block."""

from operator import attrgetter
from typing import NamedTuple

from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.strings import add_up_to
from htmlparse_spiders.extraction.page.tree import Element, Node, collapse

FRAME_TAGS = ("nav", "header", "footer", "aside")
# Each try reads all that is inside, so a page of nested near-menus must not get many.
_MOST_TRIES, _MOST_CHARS_READ = 150, 2_000_000
_USUAL_LINK = 22
_LEAST_PROSE = 1500
_LONGEST_TEXT = 140
_TEXT = attrgetter("text")


class Limits(NamedTuple):
    """What an element must be like to be folded."""

    never_holds: tuple[str, ...]
    least_links: int
    most_chars_a_link: int
    least_link_share: float


_OWN, _MAYBE_OWN = ("h1", "main"), ("h1", "main", "article", "time")
# The more surely the markup sets an element apart from the content, the less is asked of it.
_OUTSIDE = Limits(_OWN, 3, 100, 0)
_ASIDE = Limits(_OWN, 7, 150, 0.6)
_FOOTER = Limits(_MAYBE_OWN, 12, 45, 0.4)
_HEADER = Limits(_MAYBE_OWN, 12, 45, 0.7)
_NAMED = Limits(_MAYBE_OWN, 7, 45, 0.7)


def is_menu_name(classes: str) -> bool:
    names = classes.lower()
    return "nav" in names or "menu" in names or "footer" in names


class Menus:
    """One page's."""

    def __init__(self, page: Document | None) -> None:
        self.outside_main = _outside(page.tree.select_one("main") if page else None)
        self._tries_left, self._chars_left = _MOST_TRIES, _MOST_CHARS_READ

    def text(self, element: Element, classes: str) -> str:
        """A line to stand for the element if it is little but links, or else ""."""
        self._tries_left -= 1
        if self._tries_left < 0 or self._chars_left < 0 or "footnote" in classes:
            return ""
        limits = self._limits_for(element, classes)
        links = list(element.iter_elements("a"))
        if len(links) < limits.least_links or any(element.iter_elements(limits.never_holds)):
            return ""
        # A stray end tag may close `<main>` in the middle of the story.
        if limits is _OUTSIDE and element.tag not in FRAME_TAGS and _has_content(element):
            return ""
        # A box named "body-and-footer" has the article's text, or its footer as just one part.
        is_named = limits is _FOOTER and element.tag != "footer" and element.closest("article")
        if is_named and (_has_content(element) or element.find("footer") is not None):
            return ""
        text = " ".join(element.stripped_strings)
        self._chars_left -= len(text) + 2 * _USUAL_LINK * len(links)
        if len(text) > limits.most_chars_a_link * len(links):
            return ""
        # A mere name may be on a wrapper of the whole page.
        is_sure = element.tag in FRAME_TAGS and len(text) <= _USUAL_LINK * len(links)
        least = 0 if is_sure else limits.least_link_share * len(text)
        if least and len(collapse(" ".join(map(_TEXT, links)))) < least:
            return ""
        # A notice of copyright may be all that names the publisher.
        start = max(text.rfind("©"), text.rfind("Copyright"), 0)
        return collapse(text[start : start + _LONGEST_TEXT])

    def _limits_for(self, element: Element, classes: str) -> Limits:
        tag = element.tag
        if tag == "nav" or element in self.outside_main:
            return _OUTSIDE
        if tag == "aside":
            return _ASIDE
        if tag == "footer" or "ooter" in classes:
            return _FOOTER
        return _HEADER if tag == "header" else _NAMED


def _has_content(element: Element) -> bool:
    """Whether it has code, a table with headings, or a paragraph of prose."""
    parts = element.iter_elements(("p", "pre", "th"))
    return any(part.tag != "p" or len(collapse(part.text)) > _LONGEST_TEXT for part in parts)


def _outside(main: Element | None) -> set[Node]:
    """The outermost nodes outside `<main>`, if that has the headline and some prose."""
    if main is None or not any(main.iter_elements("h1")):
        return set()
    if not add_up_to(map(_TEXT, main.iter_elements("p")), _LEAST_PROSE):
        return set()
    around = [main, *main.ancestors]
    return {child for outer in around[1:] for child in outer.children}.difference(around)
