"""What our requests carry in `meta`."""

from scrapy import Request
from scrapy.utils.httpobj import urlparse_cached

from htmlparse_spiders.items import Page

PAGES = "htmlparse_pages"
"""The inputs that the request is for: more than one where rows share a URL."""
LOCAL = "htmlparse_local"
"""True where nothing is fetched: for a saved page, given markup, or a bad row."""
WAIT = "htmlparse_wait"
"""Seconds for the frontier to hold the request back."""
BROWSER = "htmlparse_browser"
"""On a request to render a page: the browser's path."""
USERS = "htmlparse_users"
"""By origin, the `user:password@` that the request's URL had, or that of a redirect on its way."""
SENT = "htmlparse_sent"
"""The values of the headers that a log-in added, for whatever must keep them out of a file."""

NO_HOST = ""
NO_URL = "about:blank"

_OWN_SLOT = "htmlparse_slot"


def pages_of(request: Request) -> list[Page]:
    pages: list[Page] = request.meta.get(PAGES, [])
    return pages


def takes_html_only(request: Request) -> bool:
    return any(page.html_only for page in pages_of(request)[:1])


def slot_of(request: Request) -> str:
    """The name under which the request's limits count: its host, unless the user chose another.

    Scrapy would leave a redirected request in the slot of the host that redirected it.
    """
    meta = request.meta
    if meta.get(LOCAL):
        return NO_HOST
    if meta.get("download_slot") == meta.get(_OWN_SLOT):
        meta["download_slot"] = meta[_OWN_SLOT] = urlparse_cached(request).hostname or NO_HOST
    return str(meta["download_slot"])
