"""Reading a sitemap, or an RSS or Atom feed."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from html.entities import html5
from io import BytesIO

from lxml import etree

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.extraction.page.urls import resolve

MAX_INDEX_BYTES = 50 * 1024 * 1024  # the sitemap protocol's own limit
_ENTRY_OF_ROOT = {
    "urlset": "url",
    "sitemapindex": "sitemap",
    "rss": "item",
    "RDF": "item",
    "feed": "entry",
}
_DATES = ("lastmod", "updated", "pubDate", "published", "date")
_NEEDS_MENDING = re.compile(
    rb"<!\[CDATA\[(?P<raw>.*?)(?:]]>|\Z)"
    rb"|&(?:#?\w{1,32};)?|<(?![\w/?!])|[\0-\x08\x0b\x0c\x0e-\x1f]",
    re.DOTALL,
)
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_XML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|urlset|sitemapindex|rss|feed|rdf:RDF)\b", re.IGNORECASE
)


@dataclass
class Entry:
    is_sitemap: bool = False
    link: str = ""
    permalink: str = ""
    latest: datetime | None = None

    @property
    def url(self) -> str:
        return self.link or self.permalink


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
        yield from (Entry(link=line) for line in body.decode(errors="replace").split())
        return
    for entry in _entries(_NEEDS_MENDING.sub(_mended, body), url):
        if entry.url and not (since and entry.latest and entry.latest < since):
            yield entry


def _mended(found: re.Match[bytes]) -> bytes:
    """After any error, lxml's recovery drops every named entity. Numbered ones survive."""
    if found["raw"] is not None:
        return re.sub(rb"[&<>\0-\x1f]", lambda each: _numbered(each[0].decode()), found["raw"])
    text = found[0].decode()
    if text.startswith("&#"):
        return _numbered(html.unescape(text))
    return _numbered(html5.get(text[1:], text))


def _numbered(text: str) -> bytes:
    return b"".join(b"&#%d;" % max(ord(character), 32) for character in text)


def _entries(body: bytes, url: str | None) -> Iterator[Entry]:
    """An entry lasts until the next one starts: an unclosed tag can put it at any depth."""
    events = etree.iterparse(
        BytesIO(body), ("start", "end"), recover=True, resolve_entities=False, huge_tree=True
    )
    try:
        _, root = next(events)
    except (etree.XMLSyntaxError, StopIteration):
        root = None
    if not (kind := _ENTRY_OF_ROOT.get(_name(root))):
        raise ValueError("is not a sitemap, or an RSS or Atom feed")
    entry, space, started = None, None, 0
    for event, element in events:
        name = _name(element)
        if name == kind and space in (None, element.tag.removesuffix(name)):
            yield from [entry] if entry else ()
            entry, space = None, element.tag.removesuffix(name)
            if event == "start":
                entry, started = Entry(is_sitemap=kind == "sitemap"), started + 1
            else:
                element.clear()
        elif entry and event == "end" and _name(element.getparent()) != "source":
            _note(entry, element, element.tag == f"{space}{name}", url)
    yield from [entry] if entry else ()
    unread = started < len(re.findall(rb"<%s[\s>]" % kind.encode(), _COMMENT.sub(b"", body)))
    if unread or not re.search(rb"</(?:\w+:)?%s\s*>" % _name(root).encode(), body):
        raise ValueError("is cut short or broken, so entries may be missing")


def _name(element: etree._Element | None) -> str:
    tag = None if element is None else element.tag
    return tag.rpartition("}")[2].rpartition(":")[2] if isinstance(tag, str) else ""


def _note(entry: Entry, part: etree._Element, is_own: bool, url: str | None) -> None:
    """`is_own` is false for an extension's element, such as a picture's `image:loc`."""
    name, text = _name(part), (part.text or "").strip()
    if name in _DATES and (moment := _moment(text)) and moment.year < 9999:
        if len(text) == 10:  # a day with no time could be that day's last moment
            moment += timedelta(days=1, microseconds=-1)
        entry.latest = max(moment, entry.latest or moment)
    elif is_own and name in ("loc", "link") and part.get("rel", "alternate") == "alternate":
        if link := text or part.get("href"):
            base = resolve(url, part.base) if part.base else url
            entry.link = entry.link or resolve(base, link)
    elif name == "guid" and part.get("isPermaLink") != "false" and text.startswith("http"):
        entry.permalink = text


def _moment(text: str) -> datetime | None:
    try:
        is_iso = text[:4].isdigit()
        moment = datetime.fromisoformat(text) if is_iso else parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
