"""A page as a queue entry: JSON, so that what is in Redis can never run as code."""

import json
from dataclasses import asdict
from datetime import datetime
from typing import Any

from htmlparse_spiders.errors import Code, Problem, RunError
from htmlparse_spiders.extraction.links.context import FollowContext, FollowOptions, TrapEvidence
from htmlparse_spiders.items import Page
from htmlparse_spiders.userinfo import without_users

_FIELDS = (
    *("url", "path", "job_id", "title_hint", "base_url"),
    *("columns", "origin", "formats", "index_depth", "html_only", "joins_pages", "waited_for"),
)
_CONTEXT = ("reach", "site", "scope", "depth", "signs")
"""The stored names of a `FollowContext`'s fields."""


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
    if patterns := page.entry_patterns:
        entry["patterns"] = [patterns.include, patterns.exclude]
    if page.following:
        entry["trail"] = dict(zip(_CONTEXT, page.following, strict=True))
        entry["trail"]["reach"] = asdict(page.following.options)
    return json.dumps(entry)


def from_entry(text: bytes) -> Page:
    entry = json.loads(text)
    if b"@" in text:  # earlier releases kept credentials, and the URL's are still needed
        entry = without_users(entry) | {"url": entry.get("url")}
    page = Page(**{name: entry[name] for name in _FIELDS if name in entry})
    page.formats = tuple(page.formats)
    if page.path or "error" in entry:
        code, message = entry.get("error", (Code.INVALID_URL, "A queue holds only URLs."))
        page.error = Problem(Code(code), message)
    if "since" in entry:
        page.since = datetime.fromisoformat(entry["since"])
    if "patterns" in entry:
        include, exclude = entry["patterns"]
        page.entry_patterns = FollowOptions(tuple(include), tuple(exclude))
    if "trail" in entry:
        page.following = _context(*(entry["trail"][name] for name in _CONTEXT))
    return page


def _context(
    options: dict[str, Any], start_key: str, scope: str, depth: int, evidence: list[Any]
) -> FollowContext:
    options |= {name: tuple(options[name]) for name in ("include", "exclude")}
    return FollowContext(
        FollowOptions(**options), start_key, scope, depth, TrapEvidence.from_json(evidence)
    )
