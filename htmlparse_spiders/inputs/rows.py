"""From one row of a list to a `Page`."""

import re
from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from typing import Any

from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.fetching.urls import looks_like_url
from htmlparse_spiders.inputs.stored_rows import is_our_row, page_from_our_row
from htmlparse_spiders.items import Page
from htmlparse_spiders.userinfo import url_without_user, without_users

MAX_TITLE_LENGTH = 1000
MAX_JOB_ID_LENGTH = 256
UNDECODED = re.compile("[\udc80-\udcff]")


@lru_cache(maxsize=20_000)  # a worksheet has 16,384 columns
def plain_name(column: str) -> str:
    """A column's name without its case, spaces and punctuation: "Job ID" is "jobid"."""
    return re.sub(r"[\W_]+", "", column.casefold())


def page_from_row(
    url: object, columns: Mapping[str, Any], place: str, *, in_batch: bool = False
) -> Page:
    """`columns` are the row's other cells. A bad row is a page with an error.

    A row `in_batch` is never fetched, and needs no id to keep it apart from the others.
    """
    listed = "" if url is None else str(url).strip().strip("\ufeff\u200b")
    rest = {name: _without_users(name, cell, listed) for name, cell in columns.items()}
    if rest and is_our_row(rest):
        return page_from_our_row(listed or None, rest, may_fetch=not in_batch)
    page = Page(url=listed, columns=rest)
    html = None
    if rest:
        key_of = _keys_by_name(tuple(rest)).get
        html = _take_html(rest, key_of("html"))
        page.job_id = _take(rest, key_of("jobid")) or _take(rest, key_of("id"))
        page.title_hint = _take(rest, key_of("title"))
        page.base_url = _take(rest, key_of("baseurl"))
    if isinstance(html, str | bytes) and html and not html.isspace():
        page.url, page.html, page.is_stored = page.url or None, html, True
    elif in_batch:
        page.url, page.error = page.url or None, Problem(Code.NOT_HTML, "The row has no html.")
        return page
    if not (listed or page.job_id or in_batch):
        # Rows without a URL are still distinct inputs, even in two files of one name.
        page.job_id = f"{place} ({html_digest(page.html)[:8]})" if page.html else place
    if not isinstance(html, str | bytes | None):
        fault = "has an html value that is not text"
    elif not listed and page.html is None:
        fault = "has no URL"
    elif UNDECODED.search(listed):
        page.url = (page.url or "").encode(errors="backslashreplace").decode()
        fault = "has a URL with a broken character"
    elif len(page.title_hint or "") > MAX_TITLE_LENGTH:
        fault = f"has a title of over {MAX_TITLE_LENGTH:,} characters"
    elif len(page.job_id or "") > MAX_JOB_ID_LENGTH:
        fault = f"has an id of over {MAX_JOB_ID_LENGTH} characters"
    else:
        return page
    page.error = Problem(Code.INVALID_URL, f"{place[:1].upper()}{place[1:]} {fault}.")
    return page


def html_digest(html: str | bytes) -> str:
    """Stores hold the ids made from this, so the recipe must not change."""
    return sha256(html if isinstance(html, bytes) else html.encode(errors="replace")).hexdigest()


def _without_users(name: str, cell: Any, url: str) -> Any:
    """Another column may repeat the URL. Markup stays as it is."""
    if not isinstance(cell, str):
        return without_users(cell)
    if "@" not in cell or (plain_name(name) == "html" and "<" in cell):
        return cell
    return without_users(cell.replace(url, url_without_user(url)) if "@" in url else cell)


def _take_html(columns: dict[str, Any], key: str | None) -> Any:
    """A column of that name may also hold the address of an HTML version."""
    cell = None if key is None else columns[key]
    is_address = isinstance(cell, str) and "<" not in cell and looks_like_url(cell)
    return None if key is None or is_address else columns.pop(key)


def _take(columns: dict[str, Any], key: str | None) -> str | None:
    value = None if key is None else columns.pop(key)
    return None if value is None else str(value).strip() or None


@lru_cache(maxsize=64)  # the rows of a list mostly have the same columns
def _keys_by_name(keys: tuple[str, ...]) -> dict[str, str]:
    """Of two with one plain name, the first."""
    return {plain_name(key): key for key in reversed(keys)}
