"""A sitemap or feed as an input: its limits, its body, and the pages that come from it."""

import re
from dataclasses import replace

from scrapy.http import Response

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.extraction.links.context import FollowContext
from htmlparse_spiders.fetching.codings import GZIP_MAGIC, BodyTooLarge, DamagedBody, decode_body
from htmlparse_spiders.inputs.entries import Entry
from htmlparse_spiders.inputs.indexes import MAX_INDEX_BYTES
from htmlparse_spiders.items import Page

MAX_DEPTH = 4
MAX_SITEMAPS = 50_000
INDEX_SECONDS = 60

_INDEX_URL = re.compile(
    r"[^/]/(?:[^?#]*\.(?:xml|rss|atom)(?:\.gz)?|(?:[^?#]*/)?(?:(?:feed|rss|atom)(?:/|\.json)?"
    r"|sitemap[^/?#]{0,100}\.(?:txt|gz)))(?:\?|$)",
    re.IGNORECASE,
)


def suggests_index(url: str) -> bool:
    """Whether a URL is worth asking for with a sitemap's limits. It may still be a page."""
    after_scheme = url.partition("://")[2] or url
    return "/" in after_scheme and bool(_INDEX_URL.match(after_scheme, after_scheme.index("/") - 1))


def index_body(response: Response) -> bytes:
    if not response.body.startswith(GZIP_MAGIC):
        return response.body
    try:
        return decode_body(response.body, "gzip", MAX_INDEX_BYTES)
    except BodyTooLarge:
        raise PageError(Code.TOO_LARGE, "The sitemap expands to over 50 MiB.") from None
    except DamagedBody as error:
        raise PageError(Code.CONNECTION, f"The sitemap is not valid gzip. {error}") from error


def page_from(row: Page, url: str) -> Page:
    """A page that comes from a list's row, and so has its id, its columns and its options."""
    # The row's title is that of the feed or the site, and no hint for any one page.
    title = {"title": row.title_hint} if row.title_hint else {}
    return Page(
        url=url,
        job_id=row.job_id,
        columns=title | row.columns,
        formats=row.formats,
        html_only=row.html_only,
        joins_pages=row.joins_pages,
        following=row.following,
        since=row.since,
        entry_patterns=row.entry_patterns,
        has_state=row.has_state,
    )


def entry_page(index: Page, entry: Entry, *, is_discovered: bool = False) -> Page:
    """A sitemap that the user did not choose may list all that a site has ever had, undated."""
    page = page_from(index, entry.url)
    page.origin = entry.origin(index.url or index.path or "")
    if entry.is_sitemap:
        page.index_depth = max(index.index_depth, 1) + 1
    elif entry.is_next:
        page.index_depth = max(index.index_depth, 2)
    else:
        page.entry_patterns, page.entry_date = None, entry.modified
        if entry.latest or page.following or not (is_discovered and entry.via == "sitemap"):
            page.since = None
        if context := page.following:  # afresh: the site's own page may have begun its crawl
            page.following = FollowContext(replace(context.options, is_entry=True))
    return page
