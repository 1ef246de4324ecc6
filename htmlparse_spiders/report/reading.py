"""From an output's records to the few facts that a report needs of each."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from htmlparse_spiders.extraction.page.strings import shortened
from htmlparse_spiders.extraction.writing.plain_text import count_words, plain_text
from htmlparse_spiders.fetching.urls import written_host
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.page_files import PageFiles
from htmlparse_spiders.report.causes import diagnose, walls_of

DOUBTFUL_BELOW = 0.8
_EDGE = 160
_LINKED = ("link", "feed", "sitemap")
_SAYS_MISSING = re.compile("not exist|not found")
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
    is_broken: bool
    """It is a link, or an entry, that leads to no page."""
    is_fetched: bool
    is_document: bool
    excerpt: str
    """For a doubtful body, its start and its end."""
    file: str
    """For the same, its file in `--output-dir`."""


def row_of(record: Record, files: PageFiles | None) -> Row:
    data, page = record.parse_data, record.get("html_parser") or {}
    content, origin = data.get("primaryContent") or {}, record.get("origin") or {}
    host = written_host(record["url"] or "") if record.outcome != "invalid_url" else ""
    confidence = (record.get("details") or {}).get("confidence")
    words = None if record["error"] else _words(record)
    cause, message = diagnose(record, words)
    fields = {name: bool(content.get(key)) for name, key in FIELDS.items() if data}
    fields |= {name: bool(page.get(key)) for name, key in PAGE_FIELDS.items() if page}
    is_readable = bool(data) and data["consumability"]["isConsumable"] and not record["error"]
    fetch = record.get("fetch") or {}
    is_doubtful = bool(words) and confidence is not None and confidence < DOUBTFUL_BELOW
    paths = filter(Path.exists, files.paths_of(record) if files and is_doubtful else ())
    is_missing = cause in ("no_content", "stand_in") and _SAYS_MISSING.search(message)
    is_failed = record["error"] and cause != "not_html" and not fetch.get("pages")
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
        is_broken=origin.get("via") in _LINKED and bool(is_failed or is_missing),
        is_fetched=bool(fetch) and origin.get("via") != "warc",
        is_document=(record.get("details") or {}).get("page_type") == "document",
        excerpt=_excerpt(record["details"]["text"] or "") if is_doubtful else "",
        file=next((path.absolute().as_uri() for path in paths), ""),
    )


def _excerpt(text: str) -> str:
    text = _storable(" ".join(text.split()))
    return text if len(text) < 3 * _EDGE else f"{text[:_EDGE]} […] {text[-_EDGE:]}"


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
