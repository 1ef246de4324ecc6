"""Where a site says that its feeds and sitemaps are, and where they usually are."""

import re
from collections.abc import Iterator

from scrapy.http import Response

from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import parse_markup
from htmlparse_spiders.extraction.page.urls import resolve
from htmlparse_spiders.fetching.responses import charset, header_text

USUAL_FEEDS = ("feed", "rss", "feed.xml", "rss.xml", "atom.xml", "index.xml", "feed.json")
USUAL_SITEMAPS = ("sitemap.xml", "sitemap_index.xml", "sitemap.xml.gz", "sitemap.txt")

_MOST_FEEDS = 50
_HEAD_BYTES = 1024 * 1024
_FEED_TYPE = re.compile(r"\w+/(?:(?:rss|atom|rdf)\+xml|feed\+json)")
_VAGUE_TYPE = re.compile(r"(?:\w+/(?:xml|json))?")
_FEED_WORD = re.compile(r"feed|\brss|\batom\b", re.IGNORECASE)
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


def announced(home: Response) -> tuple[list[str], list[str]]:
    """A page's feeds, without those of comments, and its sitemaps."""
    feeds, sitemaps = [], []
    for url, about in _links(home):
        relations = about.get("rel", "").lower().split()
        kind = about.get("type", "").partition(";")[0].strip().lower()
        title = about.get("title", "").rpartition("»")[2]
        is_feed = _FEED_TYPE.fullmatch(kind) or (
            _VAGUE_TYPE.fullmatch(kind) and (kind or title) and _FEED_WORD.search(f"{url} {title}")
        )
        is_of_comments = _COMMENTS_URL.search(url.lower()) or _COMMENTS_TITLE.search(title)
        if "sitemap" in relations and "html" not in kind:
            sitemaps.append(url)
        elif is_feed and not is_of_comments and {"alternate", "feed"}.intersection(relations):
            feeds.append(url)
    return feeds[:_MOST_FEEDS], sitemaps[:_MOST_FEEDS]


def sitemaps_in_robots(robots: Response) -> list[str]:
    text = robots.body.decode("utf-8-sig", "replace").replace("\r", "\n")
    return [resolve(robots.url, url) for url in _SITEMAP_LINE.findall(text)]


def _links(home: Response) -> Iterator[tuple[str, dict[str, str]]]:
    for target, rest in _HEADER_LINK.findall(header_text(home.headers).get("link", "")):
        about = {name.lower(): quoted or plain for name, quoted, plain in _PARAMETER.findall(rest)}
        yield resolve(home.url, target), about
    document = Document(parse_markup(home.body[:_HEAD_BYTES], charset(home.headers)), home.url)
    for link in document.tree.select("link[rel][href], a[rel][href]"):
        about = {name: link.attr(name) or "" for name in ("rel", "type", "title", "href")}
        if about["href"].strip():
            yield document.absolute(about["href"]), about
