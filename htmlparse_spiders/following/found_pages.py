"""What becomes of a followed page once it has answered, on one machine or in a queue."""

from copy import copy
from typing import Protocol

from htmlparse_spiders.errors import Code
from htmlparse_spiders.extraction.links.addresses import address, bare, identity
from htmlparse_spiders.extraction.links.context import FollowContext, TrapEvidence
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Wholeness
from htmlparse_spiders.support.digests import digest
from htmlparse_spiders.support.parts import Part


class Follower(Protocol):
    async def take_in(self, page: Page) -> str | None:
        """Store the page's links. Gives the reason, if it is to have no record."""


FOLLOWER = Part[Follower]("follower")


def start_key_of(page: Page) -> str:
    assert page.following
    return page.following.start_key or page.key.hex()


def territory_of(page: Page, following: FollowContext) -> str:
    """Start URLs with one scope share their links, unless each has limits of its own to count."""
    reach = following.options
    shared = (
        (following.start_key,)
        if reach.is_limited
        else (following.scope, *reach.include, "", *reach.exclude)
    )
    return digest([*shared, page.job_id or ""]).hex()[:12]


def linked_page(
    row: Page, following: FollowContext, url: str, parent: str, depth: int, signs: TrapEvidence
) -> Page:
    """`row` is any page of the same site: they all have their start URL's id and columns."""
    return Page(
        url=url,
        job_id=row.job_id,
        columns=copy(row.columns),
        formats=row.formats,
        origin={"via": "link", "from": parent, "depth": depth},
        following=FollowContext(
            following.options, following.start_key, following.scope, depth, signs
        ),
    )


def reason_to_leave(page: Page) -> str | None:
    """Why a link turned out to be no page of its site. A start URL always is one."""
    assert page.following
    if not page.following.depth:
        return None
    if page.error:
        is_no_page = page.error.code in (Code.ROBOTS_DISALLOWED, Code.NOT_HTML)
        return page.error.code.value if is_no_page and not page.error.is_outage else None
    if is_walled_off(page):
        return None
    url = final_url(page)
    is_inside = f"{address(url)}/".startswith(
        page.following.scope
    ) and page.following.options.allows(url)
    return None if is_inside else "out_of_scope"


def leads_elsewhere(page: Page) -> bool:
    """Whether a link was redirected to another page."""
    return page.is_link and not page.error and identity(final_url(page)) != identity(page.url or "")


def is_walled_off(page: Page) -> bool:
    """Whether a link led to a log-in form or the like. It keeps its own URL, and gets a record."""
    return page.wholeness is Wholeness.NOTICE and leads_elsewhere(page)


def final_url(page: Page) -> str:
    return bare(page.fetch.final_url if page.fetch else page.url or "")


def identity_key(url: str, job_id: str | None) -> bytes:
    """State files hold these, so the recipe must not change."""
    return digest([identity(url), job_id or ""])


def likeness_key(page: Page) -> bytes | None:
    likeness = page.results.links and page.results.links.fingerprint
    return digest([likeness, page.job_id or ""]) if likeness else None


def page_keys(page: Page) -> list[bytes]:
    """A page that has any of these in common with another is the same page."""
    if page.error or is_walled_off(page):
        return [page.key]
    keys = page.key, identity_key(final_url(page), page.job_id), likeness_key(page)
    return [key for key in keys if key]
