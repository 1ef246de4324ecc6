"""Questions about one followed page: where it led, and the keys by which it is known."""

from copy import copy
from functools import lru_cache
from mimetypes import guess_type

from htmlparse_spiders.errors import Code
from htmlparse_spiders.extraction.links.addresses import address, bare, identity
from htmlparse_spiders.extraction.links.context import FollowContext, TrapEvidence
from htmlparse_spiders.extraction.links.fingerprint import steady_address
from htmlparse_spiders.extraction.links.page_numbers import piece_address
from htmlparse_spiders.fetching.requests import url_to_fetch
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Answer, Wholeness
from htmlparse_spiders.items.results import Results
from htmlparse_spiders.support.digests import digest


def context_of(page: Page) -> FollowContext:
    assert page.following
    return page.following


def start_key_of(page: Page) -> str:
    """Empty for a feed's entry whose links are not followed."""
    return page.following.start_key or page.key.hex() if page.following else ""


def link_group(page: Page) -> str:
    """Start URLs with one scope share their links, unless each was listed with its own limits."""
    if not page.following:
        return ""
    options, start_key, scope, *_ = page.following
    is_apart = options.is_limited and not options.is_entry
    shared = (start_key,) if is_apart else (scope, *options.include, "", *options.exclude)
    return _group_name(*shared, page.job_id or "")


@lru_cache(maxsize=256)
def _group_name(*parts: str) -> str:
    return digest(parts).hex()[:12]


def linked_page(row: Page, url: str, parent: str, depth: int, evidence: TrapEvidence) -> Page:
    """`row` is any page found from the same start URL: they all have its id and columns."""
    options, start_key, scope, *_ = context_of(row)
    return Page(
        url=url,
        job_id=row.job_id,
        columns=copy(row.columns),
        formats=row.formats,
        html_only=row.html_only,
        joins_pages=row.joins_pages,
        origin={"via": "link", "from": parent, "depth": depth},
        following=FollowContext(options, start_key, scope, depth, evidence),
    )


def is_piece(page: Page) -> bool:
    """Whether it goes on over more pages. Any error that it has is then a later page's."""
    return bool(page.fetch and page.fetch.pages)


def has_own_error(page: Page) -> bool:
    return bool(page.error) and not is_piece(page)


def is_down(page: Page) -> bool:
    """Whether an error or a notice came in its place, which does not say that it is gone."""
    return (has_own_error(page) or page.wholeness is Wholeness.NOTICE) and not page.is_not_found


def reason_to_leave(page: Page) -> str | None:
    """Why a link turned out to be no page of its site. A start URL always is one."""
    if not page.is_link or is_walled_off(page):
        return None
    url, context = final_url(page), context_of(page)
    if url.endswith(("/robots.txt", "/sitemap.txt")):  # plain text, but for programs
        return Code.NOT_HTML.value
    if page.error and not is_piece(page):
        is_no_page = page.error.code in (Code.ROBOTS_DISALLOWED, Code.NOT_HTML)
        if is_no_page and not page.error.is_outage:
            return page.error.code.value
        if page.is_not_found and _names_a_file(url):
            return Code.NOT_HTML.value
        # A link to the site's other name is tried only in case it leads back.
        is_inside = any(address(each).startswith(context.scope) for each in (page.url or "", url))
    else:
        is_inside = f"{address(url)}/".startswith(context.scope) and context.options.allows(url)
    return None if is_inside else "out_of_scope"


def _names_a_file(url: str) -> bool:
    kind, _ = guess_type(url.partition("?")[0])
    return bool(kind and kind.startswith(("image/", "audio/", "video/", "application/zip")))


def leads_elsewhere(page: Page) -> bool:
    """Whether a link was redirected to another page."""
    has_answered = page.is_link and not has_own_error(page)
    return has_answered and identity(final_url(page)) != identity(page.url or "")


def is_walled_off(page: Page) -> bool:
    """Whether a link led to a log-in form or the like. It keeps its own URL, and gets a record."""
    return page.wholeness is Wholeness.NOTICE and leads_elsewhere(page)


def final_url(page: Page) -> str:
    return bare(page.fetch.final_url if page.fetch else page.url or "")


@lru_cache(maxsize=256)
def identity_key(url: str, job_id: str | None) -> bytes:
    """State files hold these, so the recipe must not change."""
    return digest([identity(url), job_id or ""])


def visit_key(page: Page) -> bytes:
    """Names one fetch of a URL, whether or not it ends in a record. Queues hold these."""
    if not page.is_link:
        return page.key
    # Only in the entry of an earlier release has a link credentials.
    return digest([page.former_key.hex(), start_key_of(page), str(context_of(page).depth)])


def reserved_key(page: Page) -> bytes | None:
    """With this and its own, a listed URL keeps its record from a link that answers first."""
    url = None if page.origin else url_to_fetch(page)
    return identity_key(url, page.job_id) if url else None


def fingerprint_keys(page: Page) -> list[bytes]:
    """Those that only its content gives. State files and link stores hold them."""
    prints = page.results.fingerprints
    if not prints or (page.has_failed and not is_piece(page)):
        return []
    content, job = bytes.fromhex(prints.content), page.job_id
    if page.wholeness is Wholeness.NOTICE:
        if _hides_the_page(page):
            return []
        # One wall may stand in for many pages, and each of them must show it.
        content = digest([prints.content, steady_address(final_url(page))])
    keys = [content, bytes.fromhex(prints.loose)] if prints.loose else [content]
    return [digest([key.hex(), job]) for key in keys] if job else keys


def kin_key(page: Page) -> bytes | None:
    prints = page.results.fingerprints
    return digest([prints.kin, page.job_id or ""]) if prints else None


def url_keys(page: Page) -> list[bytes]:
    if has_own_error(page) or _hides_the_page(page):
        return [page.key]
    return [page.key, identity_key(final_url(page), page.job_id)]


def page_keys(page: Page) -> list[bytes]:
    """A page that has any of these in common with another is the same page. Its own is first."""
    return url_keys(page) + fingerprint_keys(page)


def _hides_the_page(page: Page) -> bool:
    """Whether it was redirected to a wall, which is no spelling of it."""
    is_notice = page.wholeness is Wholeness.NOTICE
    return is_notice and bool(page.origin) and identity(final_url(page)) != identity(page.url or "")


def piece_key(first_url: str, job_id: str | None) -> bytes:
    """It is claimed once the piece that starts there is sure of a record."""
    return digest(["piece", piece_address(first_url), job_id or ""])


def gap_key(url: str, job_id: str | None) -> bytes:
    """It is claimed once a piece's record says that this page of it failed."""
    return digest(["gap", identity(url), job_id or ""])


def unanswered(page: Page) -> Page:
    """A copy that is to be fetched again."""
    bare = copy(page)
    bare.answer, bare.results, bare.ticket = Answer(), Results(), 0
    return bare
