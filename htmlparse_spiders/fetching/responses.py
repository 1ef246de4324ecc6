"""From a Scrapy response to a `Page`."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from http.client import responses as status_phrases
from typing import Any

from scrapy.http import Headers, Response, TextResponse

from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.fetching.cookies import SET_COOKIES
from htmlparse_spiders.formats import DEFAULT_FORMATS, read_formats
from htmlparse_spiders.items import Fetch, Page
from htmlparse_spiders.readers.reader import content_of
from htmlparse_spiders.readers.table import is_readable, read_media_type
from htmlparse_spiders.runs.meta import USERS
from htmlparse_spiders.userinfo import url_without_user

ANSWERS = "htmlparse_answers"
"""The `meta` key of a list that gets each hop's (URL, status), even if its body then fails."""
FETCHED_AT = "htmlparse_fetched_at"
"""The `meta` key of the answer's time, where a stored copy answers with no request made."""

_WAY_OF_ASKING = (
    *("proxy", "cookiejar", "dont_merge_cookies", "dont_obey_robotstxt"),
    *(SET_COOKIES, USERS),
)
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)


def page_from_response(response: Response, formats: str | Iterable[str] = DEFAULT_FORMATS) -> Page:
    """The item to yield from a callback, for the add-on's pipelines to turn into a record.

    >>> from scrapy.http import HtmlResponse
    >>> def parse(response):
    ...     yield page_from_response(response, formats="parse,markdown")
    >>> [page] = parse(HtmlResponse("https://example.com/tides", body=b"<p>High water at six."))
    >>> page.url, page.formats
    ('https://example.com/tides', ('parse', 'markdown'))
    """
    earlier = response.request.meta.get("redirect_urls") if response.request else None
    page = Page(url=earlier[0] if earlier else response.url, formats=read_formats(formats))
    read_response(page, response)
    return page


def read_response(page: Page, response: Response) -> None:
    """Set the page's `fetch`, and its markup or its error or, for an HTML error page, both."""
    rendered = "playwright" in response.flags
    is_taken = is_read(page, response.status, response.headers, response.body)
    page.html = response.body if is_taken else None
    page.answer.body = None if page.html is None else response.body
    time = response.request and response.request.meta.get(FETCHED_AT)
    fetch = Fetch(response.url, response.status, time or datetime.now(UTC), rendered=rendered)
    fetch.asked_with = _asked_with(response)
    read_answer(page, fetch, response.headers)
    # scrapy-playwright encodes the browser's text anew, whatever the site's header says.
    if rendered and isinstance(response, TextResponse):
        page.encoding = response.encoding


def is_read(page: Page, status: int, headers: Headers, body: bytes) -> bool:
    """An error's body is read only if it is HTML, which may be a wall."""
    html_only = page.html_only or not 200 <= status < 300
    return is_readable(media_type(headers), body, html_only=html_only)


def read_stored_answer(
    page: Page,
    url: str,
    status: int | None,
    headers: Mapping[str, str | bytes] | Iterable[tuple[str, str]] | None,
    fetched_at: datetime | str | None,
) -> None:
    """The same, for a page that has its markup, from what its owner knows of the answer."""
    if not 100 <= (status := 200 if status is None else int(status)) <= 999:
        raise ValueError(f"status must be an HTTP status, not {status}")
    given = Headers()
    pairs: Any = headers or ()
    for name, value in pairs.items() if hasattr(pairs, "items") else pairs:
        given.appendlist(name, value)
    if media_type(given) and not is_read(page, status, given, content_of(page)):
        page.html = None
    page.is_stored = True
    read_answer(page, Fetch(url, status, utc_time(fetched_at)), given)


def utc_time(time: datetime | str | None) -> datetime | None:
    """A text is ISO 8601. No zone means UTC."""
    if time is None:
        return None
    time = time if isinstance(time, datetime) else datetime.fromisoformat(time)
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def read_answer(page: Page, fetch: Fetch, headers: Headers) -> None:
    """For a page whose `html` is the answer's body, or None where no reader takes that."""
    fetch.final_url, fetch.headers = url_without_user(fetch.final_url), header_text(headers)
    page.fetch, page.encoding, page.error = fetch, charset(headers), None
    if not 200 <= fetch.status < 300:
        status = f"{fetch.status} {status_phrases.get(fetch.status, '')}".strip()
        page.error = Problem(Code.HTTP_STATUS, f"The server answered {status}.")
    elif page.html is None:
        kind = media_type(headers) or "none"
        page.error = Problem(Code.NOT_HTML, f"The answer is not HTML: its type is {kind}.")


def _asked_with(response: Response) -> dict[str, Any]:
    if not (request := response.request):
        return {}
    meta = {name: request.meta[name] for name in _WAY_OF_ASKING if name in request.meta}
    # Only the cookies that led here: with this answer's own, a site may give another page.
    if "Set-Cookie" in response.headers and SET_COOKIES in meta:
        meta[SET_COOKIES] = meta[SET_COOKIES][:-1]
    return {"headers": dict(request.headers.items()), "meta": meta}


def header_text(headers: Headers) -> dict[str, str]:
    """Each `X-Robots-Tag` keeps a line of its own, since it may address one crawler."""
    texts = {}
    for name, values in dict.items(headers):  # its own method looks each name up again
        joint = b"\n" if name.lower() == b"x-robots-tag" else b", "
        texts[name.decode("latin-1").lower()] = joint.join(values).decode("latin-1")
    return texts


def media_type(headers: Headers) -> str:
    return read_media_type(_content_type(headers))


def charset(headers: Headers) -> str | None:
    found = _CHARSET.findall(_content_type(headers))
    return found[-1] if found else None


def _content_type(headers: Headers) -> str:
    return b",".join(headers.getlist("Content-Type")).decode("latin-1")
