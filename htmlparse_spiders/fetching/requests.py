"""From a `Page` to the request for it."""

from pathlib import Path
from typing import Any

from ada_url import URL
from scrapy import Request

from htmlparse_spiders.errors import PageError
from htmlparse_spiders.fetching.logins import users_in
from htmlparse_spiders.fetching.responses import ANSWERS
from htmlparse_spiders.fetching.retries import GUESSED_SCHEME
from htmlparse_spiders.fetching.size_limit import HTML_ONLY
from htmlparse_spiders.fetching.urls import fetchable, has_scheme
from htmlparse_spiders.items import Page
from htmlparse_spiders.runs.meta import LOCAL, NO_HOST, NO_URL, PAGES, USERS

# Another project's middleware has no business with a request that goes nowhere.
_LOCAL_META = dict.fromkeys((LOCAL, "dont_cache", "dont_merge_cookies", "dont_retry"), True)


def host_of(page: Page) -> str:
    """The host that the page's request will wait for, as the frontier names it."""
    return url.hostname.strip("[]") if (url := _remote_url(page)) else NO_HOST


def url_to_fetch(page: Page) -> str | None:
    return url.href if (url := _remote_url(page)) else None


def request_for(pages: list[Page], meta: dict[str, Any], **arguments: Any) -> Request:
    """One request for pages that share a URL. A bad URL becomes their error."""
    first = pages[0]
    url = Path(first.path).absolute().as_uri() if first.path else NO_URL
    own: dict[str, Any] = _LOCAL_META
    if _is_remote(first):
        listed = first.answer.later_url or first.url or ""
        try:
            url = fetchable(listed).href
            own = {HTML_ONLY: True, ANSWERS: [], GUESSED_SCHEME: not has_scheme(listed)}
            if first.secret_url:
                own[USERS] = users_in(fetchable(first.secret_url).href)
        except PageError as error:
            first.error = error.problem
    # The URL is already spelled as a browser would send it.
    meta = {"verbatim_url": True} | own | meta | {PAGES: pages}
    return Request(url, meta=meta, dont_filter=True, **arguments)


def _remote_url(page: Page) -> URL | None:
    try:
        return fetchable(page.url or "") if _is_remote(page) else None
    except PageError:
        return None


def _is_remote(page: Page) -> bool:
    return not (page.error or page.path) and page.html is None
