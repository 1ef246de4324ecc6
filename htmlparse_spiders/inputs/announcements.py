"""Where a site says that its feeds and sitemaps are, and where they usually are."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scrapy.http import Response

from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import collapse, parse_markup
from htmlparse_spiders.extraction.page.urls import resolve
from htmlparse_spiders.fetching.responses import charset, header_text

USUAL_FEEDS = ("feed", "rss", "feed.xml", "rss.xml", "atom.xml", "index.xml", "feed.json")
USUAL_SITEMAPS = (
    *("sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "wp-sitemap.xml"),
    *("sitemap.xml.gz", "sitemap.txt"),
)

_MOST_FEEDS = 50
_MOST_PLAIN_LINKS = 10
_HEAD_BYTES = 1024 * 1024
_FEED_TYPE = re.compile(r"\w+/(?:(?:rss|atom|rdf)\+xml|feed\+json)")
_VAGUE_TYPE = re.compile(r"(?:\w+/(?:xml|json))?")
_FEED_WORD = re.compile(r"feed|\brss|\batom\b", re.IGNORECASE)
_FEED_LABEL = re.compile(r"(?:\S+ ){0,3}\W*(?:rss|atom|feed)\d?\b\S*(?: \S+){0,2}", re.IGNORECASE)
_LABELS = ("aria-label", "title", "alt")
_FEED_PATH = re.compile(r"[/.](?:rss|atom|feed)(?:/|\.xml|\.json)?$", re.IGNORECASE)
_COMMENTS_URL = re.compile(r"(?<![^/=_.-])comments?(?:[/_.-]?(?:feed|rss|atom|default|xml)|/?$)")
# A blog's name comes before the "»", and may be anything.
_COMMENTS_TITLE = re.compile(
    r"\b(?:comments|comment feed|kommentar-?feed|commentaires|comentarios|comentários|commenti"
    r"|reacties|komentarz\w+|комментари\w+)\b|コメント|评论|댓글",
    re.IGNORECASE,
)
_HEADER_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_PARAMETER = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|([^\s;,]+))""")
_SITEMAP_LINE = re.compile(r"^[ \t]*site-?map[ \t]*:[ \t]*([^\s#]+)", re.IGNORECASE | re.MULTILINE)


class Announced(NamedTuple):
    feeds: list[str]
    """Without those of comments."""
    sitemaps: list[str]
    plain_links: list[str]
    """Ordinary links that look like a feed's. They may lead to any page."""


def announced(home: Response) -> Announced:
    document = Document(parse_markup(home.body[:_HEAD_BYTES], charset(home.headers)), home.url)
    feeds, sitemaps = [], []
    for url, about in _links(home, document):
        relations = about.get("rel", "").lower().split()
        kind = about.get("type", "").partition(";")[0].strip().lower()
        title = about.get("title", "").rpartition("»")[2]
        is_feed = _FEED_TYPE.fullmatch(kind) or (
            _VAGUE_TYPE.fullmatch(kind) and (kind or title) and _FEED_WORD.search(f"{url} {title}")
        )
        if "sitemap" in relations and "html" not in kind:
            sitemaps.append(url)
        elif is_feed and {"alternate", "feed"}.intersection(relations):
            feeds += [] if _is_of_comments(url, title) else [url]
    plain_links = list(dict.fromkeys(_plain_links(document)))[:_MOST_PLAIN_LINKS]
    return Announced(feeds[:_MOST_FEEDS], sitemaps[:_MOST_FEEDS], plain_links)


def sitemaps_in_robots(robots: Response) -> list[str]:
    text = robots.body.decode("utf-8-sig", "replace").replace("\r", "\n")
    return [resolve(robots.url, url) for url in _SITEMAP_LINE.findall(text)]


def _is_of_comments(url: str, title: str) -> bool:
    return bool(_COMMENTS_URL.search(url.lower()) or _COMMENTS_TITLE.search(title))


def _plain_links(document: Document) -> Iterator[str]:
    """A feed on another host must be labelled "RSS" or the like, and be the only such one."""
    elsewhere = set()
    for link in document.tree.select("a[href]"):
        names = (each.attr(name) for each in (link, *link.select("img")) for name in _LABELS)
        label = collapse(link.text) or next(filter(None, names), "")
        url = document.absolute(link.attr("href") or "").partition("#")[0]
        if not url.startswith(("http://", "https://")) or _is_of_comments(url, label):
            continue
        is_labelled = _FEED_LABEL.fullmatch(label[:100])
        if _host(url) != _host(document.url or ""):
            elsewhere |= {url} if is_labelled else set()
        elif is_labelled or _FEED_PATH.search(url):
            yield url
    yield from elsewhere if len(elsewhere) == 1 else ()  # several are a list of others' blogs


def _host(url: str) -> str:
    return url.split("/")[2].lower().removeprefix("www.")


def _links(home: Response, document: Document) -> Iterator[tuple[str, dict[str, str]]]:
    for target, rest in _HEADER_LINK.findall(header_text(home.headers).get("link", "")):
        about = {name.lower(): quoted or plain for name, quoted, plain in _PARAMETER.findall(rest)}
        yield resolve(home.url, target), about
    for link in document.tree.select("link[rel][href], a[rel][href]"):
        about = {name: link.attr(name) or "" for name in ("rel", "type", "title", "href")}
        if about["href"].strip():
            yield document.absolute(about["href"]), about
