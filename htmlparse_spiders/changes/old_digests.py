"""Comparing a page with a row that version 1 or 2 of the state file wrote."""

import re
from html import unescape

from htmlparse_spiders.changes.impressions import text_of
from htmlparse_spiders.changes.state_file import ANY_TARGETS
from htmlparse_spiders.extraction.page.tracking import lasting_part
from htmlparse_spiders.formats import FORMATS
from htmlparse_spiders.items import Page
from htmlparse_spiders.support.digests import digest

_TARGET = re.compile(r'<\w+ [^<>]*?\b(?:href|src)="([^"]*)"')


def has_old_digests(page: Page, text: bytes, targets: bytes | None) -> bool:
    """Those versions read the body where a format did. Version 1 kept no targets."""
    content, metadata = page.content, page.metadata
    if not (content and (targets or any(FORMATS[name].content_fields for name in page.formats))):
        return text == _of_words(*((metadata.title, metadata.text) if metadata else ()))
    urls = map(unescape, _TARGET.findall(content.simplified_html or ""))
    lead = content.image_url or "", content.video_url or ""
    found = digest(part for url in (*lead, *urls) for part in lasting_part(url))
    return targets in (None, ANY_TARGETS, found) and text == _of_words(
        content.title, content.author, text_of(page)
    )


def is_beyond_old_digests(page: Page) -> bool:
    """Whether its record has values that those versions did not compare."""
    return bool(page.fields or page.results.values)


def _of_words(*texts: str | None) -> bytes:
    return digest(" ".join((text or "").split()) for text in texts)
