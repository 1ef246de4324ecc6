"""Knowing one page under URLs that differ by `index.php`, or by a token with an unknown name."""

import re
from collections.abc import Iterable
from hashlib import blake2b

from htmlparse_spiders.extraction.links.context import Link
from htmlparse_spiders.extraction.page.document import Document

_FOLDER_PAGE = re.compile(r"^([^?]*/)(?:(?i:index|default)\.\w+)?(?=\?|$)")
_TOKEN = re.compile(r"[?&][^=&?]*=(?=[^&]{0,200}\d)[^&]{8,}")


def fingerprint(document: Document, own: str, links: list[Link]) -> str | None:
    """The same only where the text, the pictures and the links are. `own` is the page's address."""
    page, is_folder = _FOLDER_PAGE.subn(r"\1", own)
    if any("?" in link.address and _TOKEN.search(link.address) for link in links):
        page = _without_tokens(page)
    elif not is_folder:
        return None
    targets = {_FOLDER_PAGE.sub(r"\1", _without_tokens(link.address)) for link in links} - {page}
    parts = (page, document.tree.to_text(), *pictures(document), *sorted(targets))
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=16).hexdigest()


def pictures(document: Document) -> Iterable[str]:
    return (image.attr("src") or "" for image in document.tree.select("img"))


def _without_tokens(address: str) -> str:
    path, mark, query = address.partition("?")
    return path + _TOKEN.sub("", mark + query) if mark else path
