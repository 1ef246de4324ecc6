"""Reading a sitemap, or an RSS or Atom feed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from io import BytesIO

from lxml import etree

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.extraction.urls import resolve

MAX_INDEX_BYTES = 50 * 1024 * 1024  # the sitemap protocol's own limit
_ROOTS = ("urlset", "sitemapindex", "rss", "RDF", "feed")
_ENTRIES = ("url", "sitemap", "item", "entry")
_DATES = ("lastmod", "updated", "pubDate", "published", "date")
_XML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|urlset|sitemapindex|rss|feed|rdf:RDF)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Entry:
    url: str
    is_sitemap: bool


def starts_as_index(head: bytes) -> bool:
    return _XML_START.match(head) is not None


def read_since(text: str) -> datetime:
    """From `2026-01-31`, an ISO 8601 time, or an age such as `36h` or `7d`."""
    if age := re.fullmatch(r"(\d{1,5})\s*([hd])", text.strip().lower()):
        return datetime.now(UTC) - timedelta(hours=int(age[1]) * (24 if age[2] == "d" else 1))
    if moment := _moment(text):
        return moment
    raise RunError(f"since takes a date such as 2026-01-31, or an age such as 7d, not {text!r}")


def index_entries(body: bytes, url: str | None, since: datetime | None) -> Iterator[Entry]:
    """The entries not known to be older than `since`. A ValueError says why there are no more."""
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith((b"http://", b"https://")):  # the protocol's plain-text form
        yield from (Entry(line, False) for line in body.decode(errors="replace").split())
        return
    # Browsers forgive a bare "&"; lxml's recovery would cut it out of the URL.
    if b"<![CDATA[" not in body:
        body = re.sub(rb"&(?!#?\w{1,8};)", b"&amp;", body)
    events = etree.iterparse(
        BytesIO(body), ("start", "end"), recover=True, resolve_entities=False, no_network=True
    )
    try:
        _, root = next(events)
    except (etree.XMLSyntaxError, StopIteration):
        root = None
    if root is None or _name(root) not in _ROOTS:
        raise ValueError("is not a sitemap, or an RSS or Atom feed")
    for event, element in events:
        parent = element.getparent()
        if event == "end" and _name(element) in _ENTRIES and _name(parent) in (*_ROOTS, "channel"):
            link = _link(element)
            if link and not (since and _is_older(element, since)):
                base = resolve(url, element.base) if element.base else url
                yield Entry(resolve(base, link), _name(element) == "sitemap")
            parent.remove(element)
    if not re.search(rb"</(?:\w+:)?" + _name(root).encode() + rb"\s*>", body):
        raise ValueError("is cut short, so entries may be missing")


def _name(element: etree._Element | None) -> str:
    tag = None if element is None else element.tag
    return tag.rpartition("}")[2].rpartition(":")[2] if isinstance(tag, str) else ""


def _link(entry: etree._Element) -> str:
    permalink = ""
    for child in entry:
        name, text = _name(child), (child.text or "").strip()
        if name in ("loc", "link") and text:
            return text
        if (
            name == "link"
            and child.get("rel", "alternate") == "alternate"
            and _name(entry) != "url"
        ):
            return str(child.get("href", ""))
        if name == "guid" and child.get("isPermaLink") != "false" and text.startswith("http"):
            permalink = text
    return permalink


def _is_older(entry: etree._Element, since: datetime) -> bool:
    texts = [(child.text or "").strip() for child in entry if _name(child) in _DATES]
    # A day with no time could be that day's last moment.
    moments = [
        moment + timedelta(days=len(text) == 10, microseconds=-(len(text) == 10))
        for text in texts
        if (moment := _moment(text)) and moment.year < 9999
    ]
    return bool(moments) and max(moments) < since


def _moment(text: str) -> datetime | None:
    try:
        is_iso = text[:4].isdigit()
        moment = datetime.fromisoformat(text) if is_iso else parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
