"""Menus and footers, which are half of a typical page's elements, and are each one block."""

from operator import attrgetter

from htmlparse_spiders.extraction.page.tree import Element, collapse

FRAME_TAGS = ("nav", "header", "footer", "aside")
# Each try reads all that is inside, so a page of nested near-menus must not get many.
_MOST_TRIES, _MOST_CHARS_READ = 150, 2_000_000
_LEAST_LINKS, _LEAST_LINK_SHARE = 7, 0.7
# With this many links, a footer may also have its headings, address and small print.
_MANY_LINKS, _LEAST_FOOTER_SHARE = 12, 0.4
_USUAL_LINK, _LONGEST_LINK = 22, 45
_LONGEST_TEXT = 140
_CONTENT = ("h1", "article", "main", "time")
_TEXT = attrgetter("text")


def is_menu_name(classes: str) -> bool:
    names = classes.lower()
    return "nav" in names or "menu" in names or "footer" in names


class Menus:
    """One page's."""

    def __init__(self) -> None:
        self._tries_left, self._chars_left = _MOST_TRIES, _MOST_CHARS_READ

    def text(self, element: Element, classes: str) -> str:
        """A line to stand for the element if it is little but many short links, or else ""."""
        self._tries_left -= 1
        if self._tries_left < 0 or self._chars_left < 0 or any(element.iter_elements(_CONTENT)):
            return ""
        tag, links = element.tag, list(element.iter_elements("a"))
        if len(links) < (_MANY_LINKS if tag in ("header", "aside") else _LEAST_LINKS):
            return ""
        text = " ".join(element.stripped_strings)
        self._chars_left -= len(text) + _LONGEST_LINK * len(links)
        if len(text) > _LONGEST_LINK * len(links):
            return ""
        # A mere name may be on a wrapper of the whole page.
        if tag not in FRAME_TAGS or len(text) > _USUAL_LINK * len(links):
            is_footer = len(links) >= _MANY_LINKS and (tag == "footer" or "ooter" in classes)
            least = _LEAST_FOOTER_SHARE if is_footer else _LEAST_LINK_SHARE
            if len(collapse(" ".join(map(_TEXT, links)))) < least * len(text):
                return ""
        # A notice of copyright may be all that names the publisher.
        return collapse(text[max(text.rfind("©"), 0) :][:_LONGEST_TEXT])
