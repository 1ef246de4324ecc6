"""A page as a queue entry: JSON, so that what is in Redis can never run as code."""

import json
from dataclasses import asdict
from datetime import datetime
from typing import Any

from htmlparse_spiders.errors import Code, Problem, RunError
from htmlparse_spiders.extraction.links.trail import Reach, Signs, Trail
from htmlparse_spiders.items import Page
from htmlparse_spiders.support.digests import digest

_FIELDS = (
    *("url", "path", "job_id", "title_hint", "base_url"),
    *("columns", "origin", "formats", "index_depth"),
)


def entry_key(page: Page) -> bytes:
    """A link's is not its record's: whether it gets one is known only once it has answered."""
    if not (page.trail and page.trail.depth):
        return page.key
    return digest([page.key.hex(), page.trail.site, str(page.trail.depth)])


def to_entry(page: Page) -> str:
    if page.path and not page.error:
        raise RunError(f"{page.path} is a saved page, and a queue holds only URLs")
    if page.is_stored:
        raise RunError("an archive or an html column has its pages, and a queue holds only URLs")
    entry = {name: value for name in _FIELDS if (value := getattr(page, name)) not in (None, {}, 0)}
    if page.error:
        entry["error"] = [page.error.code, page.error.message]
    if page.since:
        entry["since"] = page.since.isoformat()
    if page.trail:
        entry["trail"] = page.trail._asdict() | {"reach": asdict(page.trail.reach)}
    return json.dumps(entry)


def from_entry(text: bytes) -> Page:
    entry = json.loads(text)
    page = Page(**{name: entry[name] for name in _FIELDS if name in entry})
    page.formats = tuple(page.formats)
    if page.path or "error" in entry:
        code, message = entry.get("error", (Code.INVALID_URL, "A queue holds only URLs."))
        page.error = Problem(Code(code), message)
    if "since" in entry:
        page.since = datetime.fromisoformat(entry["since"])
    if "trail" in entry:
        page.trail = _trail(**entry["trail"])
    return page


def _trail(reach: dict[str, Any], signs: list[Any], **others: Any) -> Trail:
    patterns: dict[str, Any] = {name: tuple(reach[name]) for name in ("include", "exclude")}
    return Trail(Reach(**reach | patterns), signs=Signs.from_json(signs), **others)
