"""Telling a page that its site has taken down from one that merely fails."""

from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.extraction.links.addresses import address, identity
from htmlparse_spiders.extraction.links.trail import Link
from htmlparse_spiders.items import Page
from htmlparse_spiders.runs.found_pages import final_url, reason_to_leave

_GONE = (404, 410)


def shows_site_is_up(start: Page, known_pages: int) -> bool:
    """A start page that has lost every link is likelier a placeholder than all that is left."""
    if not start.results.links:
        return False
    own = identity(start.url or "")
    return known_pages <= 1 or any(identity(link.url) != own for link in start.results.links.found)


def is_broken_link(page: Page) -> bool:
    """Whether a link led to it, and the server says that there is no such page."""
    is_status = page.error and page.error.code is Code.HTTP_STATUS
    is_link = page.trail and page.trail.depth
    return bool(is_link and is_status and page.fetch and page.fetch.status in _GONE)


def is_gone(page: Page) -> bool:
    """Whether it is no more, or has moved for good to another page."""
    if page.error:
        return is_broken_link(page)
    return bool(page.fetch and page.fetch.has_moved) and identity(final_url(page)) != identity(
        page.url or ""
    )


def mark_removed(page: Page) -> list[Link]:
    """Gives the link to where it has moved, if that is a page of the site."""
    page.change = "removed"
    if page.error:
        return []
    target, is_outside = final_url(page), reason_to_leave(page)
    page.fail(Problem(Code.HTTP_STATUS, f"The page has moved for good, to {target}"))
    return [] if is_outside else [Link(target, address(target))]
