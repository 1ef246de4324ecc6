"""A page as a queue entry: JSON, so that what is in Redis can never run as code."""

import json

from htmlparse_spiders.errors import Code, Problem, RunError
from htmlparse_spiders.items import Page

_FIELDS = ("url", "path", "job_id", "title_hint", "base_url", "columns", "origin", "formats")


def to_entry(page: Page) -> str:
    if page.path and not page.error:
        raise RunError(f"{page.path} is a saved page, and a queue holds only URLs")
    entry = {name: value for name in _FIELDS if (value := getattr(page, name)) not in (None, {})}
    if page.error:
        entry["error"] = [page.error.code, page.error.message]
    return json.dumps(entry)


def from_entry(text: bytes) -> Page:
    entry = json.loads(text)
    page = Page(**{name: entry[name] for name in _FIELDS if name in entry})
    page.formats = tuple(page.formats)
    if page.path or "error" in entry:
        code, message = entry.get("error", (Code.INVALID_URL, "A queue holds only URLs."))
        page.error = Problem(Code(code), message)
    return page
