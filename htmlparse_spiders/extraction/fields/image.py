"""The lead image: the piece's own picture, never a logo or an avatar."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from htmlparse_spiders.extraction.field import Field
from htmlparse_spiders.extraction.fields.authors.author import AUTHOR
from htmlparse_spiders.extraction.layout.landmarks import PARAGRAPH
from htmlparse_spiders.extraction.page.images import image_url, is_placeholder, picture_key
from htmlparse_spiders.extraction.page.sites import web_url
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_NOT_A_PICTURE = re.compile(
    r"(?<![a-z])(?:logos?|favicon|icons?|avatars?|gravatar|sprite|badge|emoji|button|spinner"
    r"|fallback|no-?image|headshot)(?![a-z])|logo\.|(?:og|share|social|site)[-_]?default"
    r"|default[-_]?(?:og|share|social|image|thumb)",
    re.I,
)
_PORTRAIT = re.compile(r"author|byline|profile|sponsor|advert", re.I)
_ID = re.compile(r"[0-9a-f]{12,}|\d{6,}")
_SMALLEST_SIDE = 200


def clean_url(page: ParsedPage, raw: str) -> str | None:
    return web_url(page.document, raw)


def lead_figure(page: ParsedPage) -> Iterator[str]:
    """The picture that opens the piece. The declared one is often a crop or a card made from it."""
    declared = next(chain(meta_tag(page), json_ld(page)), "")
    if not declared or not page.layout.headline or page.page_type != "article":
        return
    for img, url in page.once(lead_pictures):
        is_responsive = bool(
            img.attr("srcset") or img.attr("data-srcset") or img.closest("picture")
        )
        if (
            (is_responsive and img.closest("figure") is not None)
            or (picture_key(url) != picture_key(declared) and _ids(url) & _ids(declared))
            or (is_responsive and _ids(url) & _ids(declared))
        ):
            yield url


def _ids(url: str) -> set[str]:
    """The long numbers and hashes in a URL's path."""
    return set(_ID.findall(url[:1000].partition("//")[2].partition("/")[2]))


def meta_tag(page: ParsedPage) -> Iterator[str]:
    keys = ("og:image", "og:image:secure_url", "og:image:url", "twitter:image", "twitter:image:src")
    yield from (url for url in page.document.meta_values(*keys) if _is_picture(page, url))


def json_ld(page: ParsedPage) -> Iterator[str]:
    data = page.document.linked_data
    for node in data.works + data.of_type("product", "videoobject")[:1]:
        for key in ("image", "primaryImageOfPage", "thumbnailUrl"):
            for inner in ("url", "contentUrl"):
                yield from (url for url in data.texts(node, key, inner) if _is_picture(page, url))


def microdata(page: ParsedPage) -> Iterator[str]:
    for item in (
        page.document.tagged("link[rel~=image_src]")[:1]
        + page.document.properties.get("image", [])[:2]
    ):
        element = item.select_one("[itemprop~=url]") or item
        url = element.attr("content") or element.attr("href") or ""
        if _is_picture(page, url) and not page.asides.hold(element):
            yield url


def lead_picture(page: ParsedPage) -> Iterator[str]:
    """The first large picture between the headline and the body's first paragraphs."""
    yield from (url for _, url in opening_pictures(page, 3))


def lead_pictures(page: ParsedPage) -> list[tuple[Element, str]]:
    return list(islice(opening_pictures(page, 2), 1))


def opening_pictures(page: ParsedPage, paragraphs: int) -> Iterator[tuple[Element, str]]:
    if not page.layout.span or page.page_type in ("forum", "listing", "collection"):
        return
    blocks = page.body.blocks
    prose = (at for at in page.layout.span if blocks[at].kept and len(blocks[at].text) > PARAGRAPH)
    last = [next(prose, page.layout.span.stop) for _ in range(paragraphs)][-1]
    for img in page.document.tagged("img")[:80]:
        if _is_small(img):
            continue
        position = page.layout.position_of(img)
        if position is not None and position > last:
            break
        if (
            len(blocks) if position is None else position
        ) < page.layout.top - 2 or page.asides.hold(img):
            continue
        around = (node for node in islice(img.ancestors, 2) if isinstance(node, Element))
        names = " ".join(
            node.attr("class") or "" for node in (img, *around) if node.find("p") is None
        )
        alt = (img.attr("alt") or "")[:200]
        if (author := AUTHOR.of(page)) and len(alt) < len(author) + 20 and author in alt:
            continue
        if _PORTRAIT.search(names) or _NOT_A_PICTURE.search(f"{names[:300]} {alt[:40]}"):
            continue
        url = image_url(page.document, img)
        if url and _is_picture(page, url) and img.closest('a[href="/"]') is None:
            yield img, url


def _is_small(img: Element) -> bool:
    width, height = ((img.attr(side) or "").removesuffix("px")[:6] for side in ("width", "height"))
    return (width.isdecimal() and int(width) < _SMALLEST_SIDE) or (
        height.isdecimal() and int(height) < _SMALLEST_SIDE // 2
    )


def _is_picture(page: ParsedPage, url: str) -> bool:
    path = url[:2000].partition("?")[0]
    folder, _, name = path.rpartition("/")
    if is_placeholder(url) or not name or name.endswith((".svg", ".ico")) or "#" in url:
        return False
    if "gravatar." in folder or folder.endswith(("/avatars", "/avatar", "/logos", "/icons")):
        return False
    # A piece about a logo has one for its picture.
    match = _NOT_A_PICTURE.search(name)
    return not match or match[0].lower().rstrip(".") in page.document.title.lower()


IMAGE_URL = Field("image_url", clean_url, (lead_figure, meta_tag, json_ld, microdata, lead_picture))
