"""Reading a JSON Feed."""

import json
from collections.abc import Iterator
from typing import Any

from htmlparse_spiders.extraction.page.urls import resolve
from htmlparse_spiders.inputs.entries import Entry


def json_feed_entries(text: bytes, url: str | None) -> Iterator[Entry]:
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        raise ValueError("is cut short or broken, so entries may be missing") from None
    if not isinstance(items := feed.get("items"), list):
        raise ValueError("is a JSON Feed without a list of items")
    for item in items:
        item = item if isinstance(item, dict) else {}
        entry = Entry(title=_text(item, "title"), authors=_authors(item) or _authors(feed))
        entry.tags = [tag for tag in _list(item, "tags") if isinstance(tag, str)]
        if link := _text(item, "url") or _text(item, "external_url"):
            entry.url = resolve(url, link)
        elif _text(item, "id").startswith(("http://", "https://")):
            entry.url = _text(item, "id")
        entry.note_date(_text(item, "date_published"), is_publication=True, is_modification=False)
        entry.note_date(_text(item, "date_modified"), is_publication=False, is_modification=True)
        yield entry
    if link := _text(feed, "next_url"):
        yield Entry(url=resolve(url, link), is_next=True)


def _authors(owner: dict[str, Any]) -> list[str]:
    """Version 1 has `author`, and 1.1 has `authors`."""
    people = _list(owner, "authors") or [owner.get("author")]
    return [_text(each, "name") for each in people if isinstance(each, dict)]


def _text(owner: dict[str, Any], key: str) -> str:
    return value.strip() if isinstance(value := owner.get(key), str) else ""


def _list(owner: dict[str, Any], key: str) -> list[Any]:
    return value if isinstance(value := owner.get(key), list) else []
