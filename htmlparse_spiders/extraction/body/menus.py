"""Menus, which are a third of a typical page's elements, and are each read as one block."""

from htmlparse_spiders.extraction.page.tree import Element, collapse

MENU_TAGS = frozenset({"nav", "ul"})
# Each try reads all that is inside, so a page of nested near-menus must not get many.
MOST_TRIES = 60
_LEAST_LINKS = 7
_LONGEST_LINK = 40
_LEAST_LINK_SHARE = 0.7


def is_named_menu(tag: str, classes: str, parent_classes: str) -> bool:
    names = f"{classes} {parent_classes}".lower()
    return tag == "nav" or "nav" in names or "menu" in names or "footer" in names


def menu_text(element: Element) -> str:
    """The text of the element's links, if it is little but many short links; otherwise ""."""
    links = [link.text for link in element.iter_elements("a")]
    if len(links) < _LEAST_LINKS or any(element.iter_elements(("h1", "article", "time"))):
        return ""
    text = collapse(" ".join(links))
    if len(text) > _LONGEST_LINK * len(links):
        return ""
    return text if len(text) >= _LEAST_LINK_SHARE * len(collapse(element.text)) else ""
