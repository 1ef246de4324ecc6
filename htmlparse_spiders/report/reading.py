"""From an output's records to the few facts that a report needs of each."""

import json
from typing import NamedTuple

from htmlparse_spiders.extraction.page.strings import shortened
from htmlparse_spiders.extraction.writing.plain_text import count_words, plain_text
from htmlparse_spiders.fetching.urls import written_host
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.report.causes import diagnose, walls_of

FIELDS = {
    "Body": "text",
    "Title": "title",
    "Description": "description",
    "Author": "author",
    "Publisher": "publisher",
    "Published": "publishedAt",
    "Updated": "updatedAt",
    "Image": "primaryImage",
    "Video": "video",
}
PAGE_FIELDS = {"Language": "lang", "Canonical URL": "canonical", "Open Graph": "opengraph"}


class Row(NamedTuple):
    """What the record's formats do not tell is None."""

    key: bytes
    source: str
    """Its URL, or else its file; "" for a row that had neither."""
    host: str
    outcome: str
    cause: str | None
    message: str
    walls: str | None
    """A JSON list."""
    is_readable: bool | None
    change: str | None
    via: str | None
    found_on: str | None
    title: str
    words: int | None
    confidence: float | None
    fields: str
    """A JSON object: whether each field has a value."""


def row_of(record: Record) -> Row:
    data, page = record.parse_data, record.get("html_parser") or {}
    content, origin = data.get("primaryContent") or {}, record.get("origin") or {}
    host = written_host(record["url"] or "") if record.outcome != "invalid_url" else ""
    confidence = (record.get("details") or {}).get("confidence")
    words = None if record["error"] else _words(record)
    cause, message = diagnose(record, words)
    fields = {name: bool(content.get(key)) for name, key in FIELDS.items() if data}
    fields |= {name: bool(page.get(key)) for name, key in PAGE_FIELDS.items() if page}
    is_readable = bool(data) and data["consumability"]["isConsumable"] and not record["error"]
    return Row(
        key=record.key,
        source=_storable(record["url"] or record.get("path") or ""),
        host=_storable(host[:200]) or ("(saved pages)" if record.get("path") else "(no host)"),
        outcome=record.outcome,
        cause=cause,
        message=shortened(message, 300),
        walls=json.dumps(walls_of(record)) if "parse" in record else None,
        is_readable=is_readable if "parse" in record else None,
        change=(record["change"] or "") if "change" in record else None,
        via=origin.get("via"),
        found_on=origin.get("from") and _storable(origin["from"]),
        title=shortened(content.get("title") or page.get("title") or "", 200),
        words=words,
        confidence=None if confidence is None or record["error"] else float(confidence),
        fields=json.dumps({} if record["error"] else fields),
    )


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _words(record: Record) -> int | None:
    if details := record.get("details"):
        return int(details["word_count"])
    if data := record.parse_data:
        text = (data["primaryContent"] or {}).get("text")
        return count_words(plain_text(text["simplifiedHtml"])) if text else 0
    if "markdown" in record:
        return count_words(record["markdown"] or "")
    return int(record["html_parser"]["word_count"]) if record.get("html_parser") else None
