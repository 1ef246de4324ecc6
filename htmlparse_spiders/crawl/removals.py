"""Telling a page that its site has taken down from one that merely fails."""

from htmlparse_spiders.crawl.found_pages import final_url, reason_to_leave
from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.extraction.links.addresses import address, identity
from htmlparse_spiders.extraction.links.trail import Link
from htmlparse_spiders.items import Page

_GONE = (404, 410)


def is_gone(page: Page) -> bool:
    """Whether the server says that it is no more, or has moved for good to another page."""
    if page.error:
        is_status = page.error.code is Code.HTTP_STATUS
        return is_status and page.fetch is not None and page.fetch.status in _GONE
    return page.has_moved and identity(final_url(page)) != identity(page.url or "")


def mark_removed(page: Page) -> list[Link]:
    """Gives the link to where it has moved, if that is a page of the site."""
    page.change, page.links = "removed", None
    if page.error:
        return []
    target, is_outside = final_url(page), reason_to_leave(page)
    page.error = Problem(Code.HTTP_STATUS, f"The page has moved for good, to {target}")
    page.content = page.metadata = page.structured = None
    page.fields = {}
    return [] if is_outside else [Link(target, address(target))]
