"""What an unrestricted page holds: an error, frames, nothing, an index or a piece."""

import re

from htmlparse_spiders.extraction.fields.authors.author import AUTHOR
from htmlparse_spiders.extraction.fields.next_page import NEXT_PAGE, may_go_on
from htmlparse_spiders.extraction.fields.title import TITLE
from htmlparse_spiders.extraction.fields.video import VIDEO_URL
from htmlparse_spiders.extraction.links.page_numbers import page_number
from htmlparse_spiders.extraction.page.document import UNREAD
from htmlparse_spiders.extraction.page.sites import web_url
from htmlparse_spiders.extraction.page.strings import shortened
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.verdicts.digest import IS_DIGEST
from htmlparse_spiders.extraction.verdicts.evidence import Verdict

_MAIN_FRAME = re.compile(r"main|content|body|haupt|inhalt", re.I)
_INDEXES = {"listing": "an index of other pages", "collection": "a category of products"}
_KINDS = {
    "article": "an article",
    "document": "a document",
    "documentation": "a page of documentation",
    "forum": "a discussion",
    "product": "a product description",
    "service": "a description of a service",
}


def http_error(page: ParsedPage) -> Verdict | None:
    if not page.document.is_error:
        return None
    name = page.layout.headline.text if page.layout.headline else page.document.title
    return Verdict(f"The server answered with an error page (HTTP {page.document.status})", name)


def frameset(page: ParsedPage) -> Verdict | None:
    """A page that only frames others. The reason names the frame that likely has the content."""
    if page.layout.visible_chars > 200:
        return None
    tree = page.document.tree
    frames = tree.select("frame[src]")
    if not frames and not page.layout.visible_chars and not VIDEO_URL.of(page):
        frames = tree.select("iframe[src]:not(noscript *, [hidden], [width='0'], [height='0'])")
    frames = [frame for frame in frames[:20] if web_url(page.document, frame.attr("src") or "")]
    if not frames:
        return None
    named = (f for f in frames if _MAIN_FRAME.search(f"{f.attr('name')} {f.attr('src')}"[:300]))
    url = web_url(page.document, next(named, frames[-1]).attr("src") or "")
    return Verdict(f"The page only holds frames; its content is likely at {url}")


def video_page(page: ParsedPage) -> Verdict | None:
    headline = page.layout.headline.text if page.layout.headline else ""
    if page.body.text not in ("", headline) or not VIDEO_URL.of(page):
        return None
    finding = "The page holds a video, and no text"
    return Verdict(finding, _title(page), has_content=True, is_consumable=True)


def no_text(page: ParsedPage) -> Verdict | None:
    if page.body.text:
        return None
    if page.document.file_kind == "PDF":
        return Verdict("The PDF has no text layer, as a scan has none, and there is no OCR")
    if page.layout.visible_chars:
        return Verdict("The page has only navigation and other furniture, and no text of its own")
    return Verdict("The page has no visible text")


def index_page(page: ParsedPage) -> Verdict | None:
    if page.page_type not in _INDEXES or IS_DIGEST.of(page):
        return None
    return Verdict(f"The page is {_INDEXES[page.page_type]}", _title(page), has_content=True)


def whole_piece(page: ParsedPage) -> Verdict:
    kind = "a digest" if IS_DIGEST.of(page) else _KINDS.get(page.page_type, "an article")
    finding = f"The page holds {kind} of {len(page.body.text):,} characters"
    if author := AUTHOR.of(page):
        finding += f" by {shortened(author, 60)}"
    if may_go_on(page) and (following := NEXT_PAGE.of(page)):
        finding += f", and is page {max(page_number(following) - 1, 1)} of several"
    if page.document.file_kind and UNREAD in page.document.meta:
        finding += f", but {page.document.meta[UNREAD][0][:200]}"
    return Verdict(finding, _title(page), has_content=True, is_consumable=True)


def _title(page: ParsedPage) -> str:
    return TITLE.of(page) or ""
