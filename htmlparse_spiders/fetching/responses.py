"""From a Scrapy response to a `Page`."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from http.client import responses as status_phrases
from typing import Any

from scrapy.http import Headers, Response, TextResponse

from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.fetching.codings import starts_as_markup
from htmlparse_spiders.fetching.cookies import SET_COOKIES
from htmlparse_spiders.formats import DEFAULT_FORMATS, read_formats
from htmlparse_spiders.items import Fetch, Page

ANSWERS = "htmlparse_answers"
"""The `meta` key of a list that gets each hop's (URL, status), even if its body then fails."""

HTML_TYPES = ("text/html", "application/xhtml+xml")
_WAY_OF_ASKING = ("proxy", "cookiejar", "dont_merge_cookies", "dont_obey_robotstxt", SET_COOKIES)
_UNKNOWN_TYPES = ("application/unknown", "unknown/unknown")
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)


def page_from_response(response: Response, formats: str | Iterable[str] = DEFAULT_FORMATS) -> Page:
    """The item to yield from a callback, for the add-on's pipelines to turn into a record.

    def parse(self, response):
        yield page_from_response(response, formats="parse,markdown")
    """
    earlier = response.request.meta.get("redirect_urls") if response.request else None
    page = Page(url=earlier[0] if earlier else response.url, formats=read_formats(formats))
    read_response(page, response)
    return page


def read_response(page: Page, response: Response) -> None:
    """Set the page's `fetch`, and its markup or its error or, for an HTML error page, both."""
    headers = header_text(response.headers)
    rendered = "playwright" in response.flags
    page.fetch = Fetch(response.url, response.status, datetime.now(UTC), headers, rendered)
    page.fetch.asked_with = _asked_with(response)
    kind = media_type(response.headers)
    page.html = page.error = None
    if kind in HTML_TYPES or (not kind and starts_as_markup(response.body)):
        page.html = response.body
        page.encoding = charset(response.headers)
        # scrapy-playwright encodes the browser's text anew, whatever the site's header says.
        if rendered and isinstance(response, TextResponse):
            page.encoding = response.encoding
    if not 200 <= response.status < 300:
        status = f"{response.status} {status_phrases.get(response.status, '')}".strip()
        page.error = Problem(Code.HTTP_STATUS, f"The server answered {status}.")
    elif page.html is None:
        page.error = Problem(
            Code.NOT_HTML, f"The answer is not HTML: its type is {kind or 'none'}."
        )


def _asked_with(response: Response) -> dict[str, Any]:
    if not (request := response.request):
        return {}
    meta = {name: request.meta[name] for name in _WAY_OF_ASKING if name in request.meta}
    # Only the cookies that led here: with this answer's own, a site may give another page.
    if "Set-Cookie" in response.headers and SET_COOKIES in meta:
        meta[SET_COOKIES] = meta[SET_COOKIES][:-1]
    return {"headers": dict(request.headers.items()), "meta": meta}


def header_text(headers: Headers) -> dict[str, str]:
    return {
        name.decode("latin-1").lower(): b", ".join(values).decode("latin-1")
        for name, values in headers.items()
    }


def media_type(headers: Headers) -> str:
    """The last one that says anything, or "" where a browser would look at the body instead."""
    kinds = (each.partition(";")[0].strip() for each in _content_type(headers).lower().split(","))
    kind = next((each for each in reversed(list(kinds)) if "/" in each and each != "*/*"), "")
    return "" if kind in _UNKNOWN_TYPES else kind.split(" ")[0]


def may_be_html(headers: Headers) -> bool:
    return media_type(headers) in (*HTML_TYPES, "")


def charset(headers: Headers) -> str | None:
    found = _CHARSET.findall(_content_type(headers))
    return found[-1] if found else None


def _content_type(headers: Headers) -> str:
    return b",".join(headers.getlist("Content-Type")).decode("latin-1")
