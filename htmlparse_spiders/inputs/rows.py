"""From one row of a list to a `Page`."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.inputs.stored_rows import is_our_row, page_from_our_row
from htmlparse_spiders.items import Page

MAX_TITLE_LENGTH = 1000
MAX_JOB_ID_LENGTH = 256
UNDECODED = re.compile("[\udc80-\udcff]")


@lru_cache(maxsize=1024)
def plain_name(column: str) -> str:
    """A column's name without its case, spaces and punctuation: "Job ID" is "jobid"."""
    return re.sub(r"[\W_]+", "", column.casefold())


def page_from_row(
    url: object, columns: Mapping[str, Any], place: str, *, needs_html: bool = False
) -> Page:
    """`columns` are the row's other cells. A bad row is a page with an error."""
    rest = dict(columns)
    listed = "" if url is None else str(url).strip().strip("\ufeff\u200b")
    if rest and is_our_row(rest):
        return page_from_our_row(listed or None, rest, may_fetch=not needs_html)
    page = Page(url=listed, columns=rest)
    html = None
    if rest:
        html = _pop(rest, "html")
        page.job_id = _take(rest, "jobid") or _take(rest, "id")
        page.title_hint = _take(rest, "title")
        page.base_url = _take(rest, "baseurl")
    if isinstance(html, str | bytes) and html and not html.isspace():
        page.url, page.html, page.is_stored = listed or None, html, True
    if not listed:
        # Rows without a URL are still distinct inputs.
        page.job_id = page.job_id or place
    if needs_html and page.html is None:
        page.url, page.error = listed or None, Problem(Code.NOT_HTML, "The row has no html.")
        return page
    if not isinstance(html, str | bytes | None):
        fault = "has an html value that is not text"
    elif not listed and page.html is None:
        fault = "has no URL"
    elif UNDECODED.search(listed):
        page.url = listed.encode(errors="backslashreplace").decode()
        fault = "has a URL with a broken character"
    elif len(page.title_hint or "") > MAX_TITLE_LENGTH:
        fault = f"has a title of over {MAX_TITLE_LENGTH:,} characters"
    elif len(page.job_id or "") > MAX_JOB_ID_LENGTH:
        fault = f"has an id of over {MAX_JOB_ID_LENGTH} characters"
    else:
        return page
    page.error = Problem(Code.INVALID_URL, f"{place[:1].upper()}{place[1:]} {fault}.")
    return page


def _take(columns: dict[str, Any], name: str) -> str | None:
    value = _pop(columns, name)
    return None if value is None else str(value).strip() or None


def _pop(columns: dict[str, Any], name: str) -> Any:
    key = next((key for key in columns if plain_name(key) == name), None)
    return None if key is None else columns.pop(key)
