"""From one row of a list to a `Page`."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.items import Page

MAX_TITLE_LENGTH = 1000
MAX_JOB_ID_LENGTH = 256
UNDECODED = re.compile("[\udc80-\udcff]")


@lru_cache(maxsize=1024)
def plain_name(column: str) -> str:
    """A column's name without its case, spaces and punctuation: "Job ID" is "jobid"."""
    return re.sub(r"[\W_]+", "", column.casefold())


def page_from_row(url: object, columns: Mapping[str, Any], place: str) -> Page:
    """`columns` are the row's other cells. A bad row is a page with an error."""
    rest = dict(columns)
    listed = "" if url is None else str(url).strip().strip("\ufeff\u200b")
    page = Page(url=listed, columns=rest)
    if rest:
        page.job_id = _take(rest, "jobid") or _take(rest, "id")
        page.title_hint = _take(rest, "title")
        page.base_url = _take(rest, "baseurl")
    if not listed:
        # Rows without a URL are still distinct inputs.
        page.job_id = page.job_id or place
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
    key = next((key for key in columns if plain_name(key) == name), None)
    value = None if key is None else columns.pop(key)
    return None if value is None else str(value).strip() or None
