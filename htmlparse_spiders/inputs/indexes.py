"""Reading a sitemap, or an RSS, Atom or JSON feed."""

import re
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO

from lxml import etree
from w3lib.encoding import html_body_declared_encoding

from htmlparse_spiders.extraction.page.decoding import decoded
from htmlparse_spiders.extraction.page.urls import resolve
from htmlparse_spiders.inputs.entries import Entry
from htmlparse_spiders.inputs.json_feeds import json_feed_entries
from htmlparse_spiders.inputs.xml_mending import mended

MAX_INDEX_BYTES = 50 * 1024 * 1024  # the sitemap protocol's own limit
HEAD_BYTES = 8192
"""Enough to tell an index by."""
_SITEMAP_ROOTS = ("urlset", "sitemapindex")
_FEED_ROOTS = ("rss", "RDF", "feed")
_ENTRY_TAGS = {"sitemap": ["url", "sitemap"], "feed": ["item", "entry"]}
_SITEMAP_URL = re.compile(r"//[^/]+/.*(?:sitemap|\.xml(?:\.gz)?(?:\?|$))", re.IGNORECASE)
_LOC = re.compile(rb"[<:]loc[\s>]", re.IGNORECASE)
_PUBLISHED = ("pubDate", "published", "date", "issued", "publication_date")
_UPDATED = ("lastmod", "updated", "modified")
_ALTERNATE = ("alternate", "http://www.iana.org/assignments/relation/alternate")
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_DECLARATION = re.compile(rb"\s*(<\?xml\s[^>]*>)?\s*")
_ROOT = re.compile(
    rb"(?:\s|<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^>[]*(?:\[.*?])?\s*>)*+"
    rb"<(?:\w+:)?(?:urlset|sitemapindex|rss|feed|RDF)[\s/>]",
    re.DOTALL,
)
_JSON_FEED = re.compile(rb'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')
_URL_STARTS = (b"http://", b"https://")


def is_index(body: bytes) -> bool:
    """Whether it says that it is a sitemap or a feed. Its first `HEAD_BYTES` will mostly do."""
    head = _as_utf8(body[:HEAD_BYTES], None)
    return bool(_ROOT.match(head) or (head.startswith(b"{") and _JSON_FEED.search(body)))


def is_text_sitemap(body: bytes) -> bool:
    return _as_utf8(body[:HEAD_BYTES], None).startswith(_URL_STARTS)


def index_entries(body: bytes, url: str | None, charset: str | None = None) -> Iterator[Entry]:
    """Those that have a link. A ValueError says why there are no more."""
    body = _as_utf8(body, charset)
    if body.startswith(_URL_STARTS):
        entries: Iterator[Entry] = (Entry("sitemap", url=line) for line in body.decode().split())
    elif body.startswith(b"{") and _JSON_FEED.search(body):
        entries = json_feed_entries(body, url)
    else:
        entries = _entries(mended(body), url)
    count = linked = 0
    for entry in entries:
        if not entry.is_next:
            count, linked = count + 1, linked + bool(entry.url)
        if entry.url:
            yield entry
    if count and not linked:
        raise ValueError(f"has {count:,} entr{'ies' if count > 1 else 'y'}, but no link to a page")


def _as_utf8(body: bytes, charset: str | None) -> bytes:
    """Without its declaration, which outranks the charset that servers add to any text/xml."""
    declared = html_body_declared_encoding(_opening(body).strip())
    body = decoded(body, declared or charset or "utf-8").encode()
    return body.removeprefix(_opening(body))


def _opening(body: bytes) -> bytes:
    return found[0] if (found := _DECLARATION.match(body)) else b""


def _entries(body: bytes, url: str | None) -> Iterator[Entry]:
    """An entry lasts until the next one starts: an unclosed tag can put it at any depth."""
    events = etree.iterparse(
        BytesIO(body), ("start", "end"), recover=True, resolve_entities=False, huge_tree=True
    )
    try:
        _, root = next(events)
    except (etree.XMLSyntaxError, StopIteration):
        root = etree.Element("nothing")
    if (root_name := _name(root)) not in (*_SITEMAP_ROOTS, *_FEED_ROOTS):
        raise ValueError("is not a sitemap, or an RSS, Atom or JSON feed")
    via = "sitemap" if root_name in _SITEMAP_ROOTS else "feed"
    entry, space, kinds, started = None, None, _ENTRY_TAGS[via], 0
    whole_feed = Entry(is_next=True)  # in Atom, its author is that of any entry without one
    for event, element in events:
        name = _local_name(tag := element.tag)
        if name in kinds and space in (None, tag.removesuffix(name)):
            if entry:
                yield _finished(entry, whole_feed, root_name)
            entry, space = None, tag.removesuffix(name)
            kinds = kinds if via == "sitemap" else [name]
            if event == "start":
                entry, started = Entry(via, is_sitemap=name == "sitemap"), started + 1
            else:
                element.clear()
        elif event == "end" and (parent := _name(element.getparent())) != "source":
            if entry:
                _note(entry, element, parent, tag == f"{space}{name}", url)
            elif name == "author" and root_name == "feed":
                _note(whole_feed, element, parent, True, url)
            elif name == "link" and element.get("rel", "").strip().lower() == "next":
                whole_feed.url = _resolved(element.get("href", "").strip(), element, url)
            elif name.lower() == "loc" and via == "sitemap":  # under a tag of the site's own
                link = _resolved((element.text or "").strip(), element, url)
                yield Entry(via, is_sitemap=bool(_SITEMAP_URL.search(link)), url=link)
    if entry:
        yield _finished(entry, whole_feed, root_name)
    if whole_feed.url:
        yield whole_feed
    starts = rb"<(?:%s)[\s>]" % "|".join(kinds).encode()
    unread = started < len(re.findall(starts, _COMMENT.sub(b"", body)))
    ending = rb"</(?:\w+:)?%s\s*>|<(?:\w+:)?%s(?:\s[^<>]*)?/>" % ((root_name.encode(),) * 2)
    if unread or not re.search(ending, body):
        raise ValueError("is cut short or broken, so entries may be missing")
    if via == "sitemap" and not (started or _LOC.search(body)) and "".join(root.itertext()).strip():
        raise ValueError("has text, but no <loc> with a link to a page")


def _finished(entry: Entry, whole_feed: Entry, root_name: str) -> Entry:
    entry.authors = entry.authors or whole_feed.authors
    if entry.is_sitemap != (root_name == "sitemapindex"):  # one of the two tags is wrong
        entry.is_sitemap = bool(_SITEMAP_URL.search(entry.url))
    return entry


def _resolved(link: str, part: etree._Element, url: str | None) -> str:
    return link and resolve(resolve(url, part.base) if part.base else url, link)


def _name(element: etree._Element | None) -> str:
    return "" if element is None else _local_name(element.tag)


@lru_cache(maxsize=256)
def _local_name(tag: object) -> str:
    """A prefix that was never declared goes too. A comment or an entity has no name."""
    return tag.rpartition("}")[2].rpartition(":")[2] if isinstance(tag, str) else ""


def _note(entry: Entry, part: etree._Element, parent: str, is_own: bool, url: str | None) -> None:
    """`is_own` is false for an extension's element, such as a picture's `image:loc`."""
    name, text = _name(part), (part.text or "").strip()
    is_news = parent == "news"
    if name in _PUBLISHED or name in _UPDATED:
        is_publication = name in _PUBLISHED and parent != "video"
        entry.note_date(text, is_publication=is_publication, is_modification=name in _UPDATED)
    elif name == "title" and (is_own or is_news) and parent != "image":
        entry.title = entry.title or "".join(part.itertext())
    elif name == "creator" or (name == "author" and is_own):
        entry.authors += [each.text or "" for each in part if _name(each) == "name"] or [text]
    elif name == "subject" or (name == "category" and is_own):
        entry.tags.append(part.get("label") or part.get("term") or text)
    elif name == "keywords" and is_news:
        entry.tags += text.split(",")
    elif name == "guid" and part.get("isPermaLink") != "false" and text.startswith("http"):
        entry.note_link(text, 2)
    elif name == "origLink":  # a feed service's own links count clicks
        entry.note_link(text, 7)
    elif name in ("loc", "link") and (link := text or part.get("href", "").strip()):
        is_alternate = part.get("rel", "alternate").strip().lower() in _ALTERNATE
        if is_alternate and (is_own or entry.via == "feed"):
            kind = part.get("type", "").lower()
            rank = 3 if kind and "html" not in kind else 4 + is_own + (is_own and bool(kind))
            # Deeper down it is a picture's or an author's, unless a tag was left open.
            is_child = parent in _ENTRY_TAGS[entry.via]
            entry.note_link(_resolved(link, part, url), rank if is_child else 1)
