"""Short hashes that tell whether a page has changed. State files hold them: keep the recipes."""

import re
from collections.abc import Iterable
from hashlib import blake2b
from html import unescape

from htmlparse_spiders.extraction.page.tracking import lasting_part
from htmlparse_spiders.extraction.writing.plain_text import plain_text
from htmlparse_spiders.items import Page

_TARGET = re.compile(r'<\w+ [^<>]*?\b(?:href|src)="([^"]*)"')


def text_digest(page: Page) -> bytes:
    """Of what a reader reads: adverts and "3 hours ago" are no change."""
    if content := page.content:
        parts = [content.title, content.author, plain_text(content.simplified_html or "")]
    else:
        parts = [page.metadata.title, page.metadata.text] if page.metadata else []
    return digest(" ".join((part or "").split()) for part in parts)


def targets_digest(page: Page) -> bytes | None:
    """Of where the body's links lead and which pictures it shows. None if no body was read."""
    if not (content := page.content):
        return None
    urls = map(unescape, _TARGET.findall(content.simplified_html or ""))
    lead = content.image_url or "", content.video_url or ""
    return digest(part for url in (*lead, *urls) for part in lasting_part(url))


def digest(parts: Iterable[str]) -> bytes:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=16).digest()
