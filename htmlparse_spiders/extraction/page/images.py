"""Which file an `<img>` really shows, and whether two URLs show one picture."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import Element, Text
from htmlparse_spiders.extraction.page.urls import resolve

_SRCSETS = ("data-srcset", "data-lazy-srcset", "srcset")
_LAZY_SOURCES = (
    "data-src",
    "data-lazy-src",
    "data-original",
    "data-lazy",
    "data-original-src",
    "data-actualsrc",
    "data-echo",
    "data-url",
)
_CANDIDATE = re.compile(r"([^\s,]\S*+)(?:(?<=,)|\s*+([^,]*+))")
_DESCRIPTOR = re.compile(r"(\d{1,5}(?:\.\d{1,5})?)([wx])")
_PLACEHOLDER = re.compile(
    r"[-_.](?:(?:blank|spacer|pixel|transparent|clear|empty|trans|loading|1x1|1px)\.(?:gif|png|svg)"
    r"|(?:placeholder|lazy|lazyload)(?:[-_]\w{1,12})?\.\w{3,4})$"
)
_TINY_SIDES = frozenset({"0", "1", "2", "0px", "1px", "2px"})
_TINY = re.compile(r"(?<![\w-])(?:width|height): ?1px")
_COUNTER = re.compile(r"pixel|beacon|track|count|impress|timestamp|analytics|vgwort|/tr\?|/collect")
_SCHEME = re.compile(r"[^/?#:]*+:")
_EXTENSION = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|bmp|jxl)\b")
_SIZE = re.compile(
    r"[-_.@](?:\d{2,4}x\d{0,4}|[wh]\d{2,4}|\d{2,4}(?:w|px)|\dx|e\d{10,13}"
    r"|scaled|thumb|thumbnail|small|medium|large)(?=$|[-_.@])|^\d{2,4}px-"
)
_RENDITION = re.compile(
    r"[\dx_-]{0,9}|[a-z]{1,2}[-_]?\d{2,4}|.*[,=:].*|(?:max|hq|mq|sd)\w{0,3}default"
    r"|image|img|photo|picture|original|default|full|large|medium|small|thumb|thumbnail|index"
)
_LONGEST_URL = 4096


def image_url(document: Document, img: Element) -> str | None:
    """The absolute URL of the largest real file that `img` offers; None for a tracking pixel."""
    for reference in _references(img):
        if is_placeholder(reference):
            continue
        url = resolve(document.base_url, reference)
        if url[:8].lower().startswith(("http://", "https://")) or not _SCHEME.match(url):
            return url
    return None


def is_placeholder(reference: str) -> bool:
    """Whether `reference` only holds a picture's place until a script loads it."""
    reference = reference.strip()
    name = reference.partition("?")[0].rpartition("/")[2][-80:].lower()
    is_named = _PLACEHOLDER.search(f".{name}")
    return not reference or reference.startswith(("data:", "#")) or bool(is_named)


def picture_key(url: str) -> str:
    """What the sizes, crops and formats of one picture have in common.

    >>> picture_key("/a/harbour-300x200.jpg?w=2") == picture_key("/a/harbour.webp")
    True
    """
    url = unquote(unquote(url[:_LONGEST_URL])).lower()
    # A resizing service names the original last, in its path or its query.
    files = list(_EXTENSION.finditer(url))
    path = url[: files[-1].start()] if files else url.partition("?")[0]
    segments = path.rpartition("://")[2].rstrip("/").split("/")
    segments[-1] = _EXTENSION.split(segments[-1].rpartition("=")[2])[0]
    if not files and "?" in url and len(segments[-1]) < 16:
        return re.sub(r"(?<=[?&])(?:w|h|q|width|height|size|quality)=[^&]*&?", "", url).rstrip("?&")
    names: list[str] = []
    for segment in reversed(segments[1:] or segments):
        names.append(name := _SIZE.sub("", segment))
        if not _RENDITION.fullmatch(name):
            # Pictures in one folder may differ only in a number.
            return "/".join(reversed(names)) if len(name) < 16 else name
    return "/".join(reversed(names))


def _references(img: Element) -> Iterator[str]:
    """What the image may be, the likeliest first."""
    if largest := _largest(img):
        yield largest
    yield from filter(None, map(img.attr, _LAZY_SOURCES))
    if not _is_pixel(img):
        yield img.attr("src") or ""
    parent = img.parent
    if isinstance(parent, Element) and parent.tag == "picture":
        source = parent.find("source")
        if source is not None:
            yield _largest(source)
        img = parent
    following = img.next_sibling
    if isinstance(following, Text) and following.data.isspace():
        following = following.next_sibling
    if isinstance(following, Element) and following.tag == "noscript":
        twin = following.find("img")
        if twin is not None and not _is_pixel(twin):
            yield _largest(twin)
            yield twin.attr("src") or ""


def _is_pixel(img: Element) -> bool:
    attribute = img.attr
    if attribute("width") in _TINY_SIDES or attribute("height") in _TINY_SIDES:
        return True
    if "1px" in (style := attribute("style") or "") and _TINY.search(style):
        return True
    source = (img.attr("src") or "")[:_LONGEST_URL].lower()
    return not img.attr("alt") and not _EXTENSION.search(source) and bool(_COUNTER.search(source))


def _largest(element: Element) -> str:
    """The widest candidate of the element's `srcset`, or ""."""
    best, best_width = "", 0.0
    for candidates in filter(None, map(element.attr, _SRCSETS)):
        for reference, descriptor in _CANDIDATE.findall(candidates):
            size = _DESCRIPTOR.match(descriptor)
            width = float(size[1]) * (1 if size[2] == "w" else 500) if size else 500
            if width > best_width and not reference.startswith("data:"):
                best, best_width = reference.rstrip(","), width
        if best:
            break
    return best
