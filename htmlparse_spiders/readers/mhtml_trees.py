"""The page in an MHTML file."""

from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect

from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.tree import Element, Tree
from htmlparse_spiders.extraction.page.urls import resolve
from htmlparse_spiders.readers.document import unreadable


def mhtml_tree(content: bytes) -> Tree:
    content = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    message = message_from_bytes(content)
    if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects):
        raise unreadable("MHTML file", "is cut short")
    parts = [part for part in message.walk() if "html" in part.get_content_subtype()]
    named = (part for part in parts if part["Content-ID"] == message.get_param("start", ""))
    main = next(named, parts[0] if parts else None)
    if main is None or not isinstance(markup := main.get_payload(decode=True), bytes):
        raise unreadable("MHTML file", "holds no page")
    tree = parse_page(markup, main.get_content_charset())
    location = "".join(str(main["Content-Location"] or "").split())
    if location.startswith(("http://", "https://")):
        base = tree.select_one("base[href]")
        href = resolve(location, base.attr("href") or "") if base is not None else location
        tree.select("head")[0].insert(0, Element("base", {"href": href}))
    return tree
