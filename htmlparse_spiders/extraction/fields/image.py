"""The lead image: the piece's own picture, never a logo or an avatar."""

import re
from collections.abc import Iterator

from htmlparse_spiders.extraction.images import image_url, is_placeholder
from htmlparse_spiders.extraction.piece import PARAGRAPH, Piece
from htmlparse_spiders.extraction.rules import Field
from htmlparse_spiders.extraction.sites import web_url
from htmlparse_spiders.extraction.tree import Element

_NOT_A_PICTURE = re.compile(
    r"(?<![a-z])(?:logos?|favicon|icons?|avatars?|gravatar|sprite|badge|emoji|button|spinner"
    r"|fallback|no-?image|headshot)(?![a-z])|logo\.|(?:og|share|social|site)[-_]?default"
    r"|default[-_]?(?:og|share|social|image|thumb)",
    re.I,
)
_PORTRAIT = re.compile(r"author|byline|profile|sponsor|advert", re.I)
_SMALLEST_SIDE = 200


def clean_url(piece: Piece, raw: str) -> str | None:
    return web_url(piece.document, raw)


def meta_tag(piece: Piece) -> Iterator[str]:
    keys = ("og:image", "og:image:secure_url", "og:image:url", "twitter:image", "twitter:image:src")
    yield from (url for url in piece.meta(*keys) if _is_picture(piece, url))


def json_ld(piece: Piece) -> Iterator[str]:
    data = piece.document.linked_data
    for node in data.works + data.of_type("product", "videoobject")[:1]:
        for key in ("image", "primaryImageOfPage", "thumbnailUrl"):
            for inner in ("url", "contentUrl"):
                yield from (url for url in data.texts(node, key, inner) if _is_picture(piece, url))


def microdata(piece: Piece) -> Iterator[str]:
    selector = "link[rel~=image_src], :is(meta, link)[itemprop~=image], [itemprop~=image] meta[itemprop~=url]"
    for element in piece.document.tree.select(selector)[:3]:
        url = element.attr("content") or element.attr("href") or ""
        if _is_picture(piece, url) and not piece.is_aside(element):
            yield url


def lead_picture(piece: Piece) -> Iterator[str]:
    """The first large picture between the headline and the body's first paragraphs."""
    yield from (url for _, url in opening_pictures(piece))


def opening_pictures(piece: Piece) -> Iterator[tuple[Element, str]]:
    if not piece.span:
        return
    blocks = piece.body.blocks
    prose = (at for at in piece.span if blocks[at].kept and len(blocks[at].text) > PARAGRAPH)
    last = [next(prose, piece.span.stop) for _ in range(3)][-1]
    for img in piece.document.tree.select("img, amp-img")[:80]:
        if _is_small(img):
            continue
        position = piece.position_of(img)
        if position is not None and position > last:
            break
        if (len(blocks) if position is None else position) < piece.top - 2 or piece.is_aside(img):
            continue
        parent = img.parent.attr("class") if isinstance(img.parent, Element) else ""
        names = f"{img.attr('class')} {parent}"
        if _PORTRAIT.search(names) or _NOT_A_PICTURE.search(f"{names} {img.attr('alt')}"[:400]):
            continue
        url = image_url(piece.document, img)
        if url and _is_picture(piece, url) and img.closest('a[href="/"]') is None:
            yield img, url


def _is_small(img: Element) -> bool:
    width, height = ((img.attr(side) or "").removesuffix("px")[:6] for side in ("width", "height"))
    return (width.isdecimal() and int(width) < _SMALLEST_SIDE) or (
        height.isdecimal() and int(height) < _SMALLEST_SIDE // 2
    )


def _is_picture(piece: Piece, url: str) -> bool:
    path = url[:2000].partition("?")[0]
    folder, _, name = path.rpartition("/")
    if is_placeholder(url) or not name or name.endswith((".svg", ".ico")) or "#" in url:
        return False
    if "gravatar." in folder or folder.endswith(("/avatars", "/avatar", "/logos", "/icons")):
        return False
    # A piece about a logo has one for its picture.
    match = _NOT_A_PICTURE.search(name)
    return not match or match[0].lower().rstrip(".") in piece.document.title.lower()


IMAGE_URL = Field("image_url", clean_url, (meta_tag, json_ld, microdata, lead_picture))
