"""Links and buttons that are only a manual's furniture: permalinks, and a heading's way back."""

import re

from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import Element

_SIGN = re.compile(r"[\s\u200b\ufe0f]*+[#¶§◆🔗⚓][\s\ufe0f]*+")
_ASIDE = re.compile(r"\s*+(?:\[\w{1,10}\]|[Ss]ource)\s*+")
_CONTENTS = re.compile(r"#(?:.{0,20}[-_])?(?:toc|contents)(?![a-z])", re.I)


def is_permalink(link: Element, text: str) -> bool:
    """Whether the link is only a sign for its own place, or an arrow to the top."""
    if "#" not in (link.attr("href") or ""):
        return False
    if not text and (picture := link.find("img")) is not None:
        return (picture.attr("alt") or "").lower() == "top"
    return bool(_SIGN.fullmatch(text))


def is_switch(button_text: str) -> bool:
    return button_text.lower() in ("show", "hide", "expand", "collapse", "copy")


def is_aside(link: Element) -> bool:
    """Whether a link in a heading or a signature is no part of it, as "[source]" is not."""
    parent = link.parent
    is_alone = parent is not None and parent.text.strip() == link.text.strip()
    return bool(_ASIDE.fullmatch(link.text)) and (not is_alone or "[" in link.text)


def stays_on_page(document: Document, link: Element) -> bool:
    """Whether the link leads to this page, or to the table of contents that lists it."""
    reference = (link.attr("href") or "").strip()
    if reference.startswith("#") or _CONTENTS.search(reference):
        return True
    page = (document.url or "").partition("#")[0]
    return document.absolute(reference).partition("#")[0] == page
