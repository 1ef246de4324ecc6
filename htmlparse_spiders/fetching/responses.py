"""From a Scrapy response to a `Page`."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from http.client import responses as status_phrases

from scrapy.http import Headers, Response

from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.fetching.codings import starts_as_markup
from htmlparse_spiders.formats import DEFAULT_FORMATS, read_formats
from htmlparse_spiders.items import Fetch, Page

ANSWERS = "htmlparse_answers"
"""The `meta` key of a list that gets each hop's (URL, status), even if its body then fails."""

HTML_TYPES = ("text/html", "application/xhtml+xml")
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
    kind = media_type(response.headers)
    page.html = page.error = None
    if kind in HTML_TYPES or (not kind and starts_as_markup(response.body)):
        page.html = response.body
        page.encoding = charset(response.headers)
    if not 200 <= response.status < 300:
        status = f"{response.status} {status_phrases.get(response.status, '')}".strip()
        page.error = Problem(Code.HTTP_STATUS, f"The server answered {status}.")
    elif page.html is None:
        page.error = Problem(
            Code.NOT_HTML, f"The answer is not HTML: its type is {kind or 'none'}."
        )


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
