"""The lead image: the piece's own picture, never a logo or an avatar."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from htmlparse_spiders.extraction.field import Field, Rule
from htmlparse_spiders.extraction.fields.authors.author import AUTHOR
from htmlparse_spiders.extraction.fields.declared import clean_url, meta_tags, microdata
from htmlparse_spiders.extraction.layout.landmarks import PARAGRAPH
from htmlparse_spiders.extraction.page.images import image_url, is_placeholder, picture_key
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_NOT_A_PICTURE = re.compile(
    r"(?<![a-z])(?:logos?|favicon|icons?|avatars?|gravatar|sprite|badge|emoji|button|spinner"
    r"|fallback|no-?image|headshot)(?![a-z])|logo\.|(?:og|share|social|site)[-_]?default"
    r"|default[-_]?(?:og|share|social|image|thumb)"
)
_PORTRAIT = re.compile(r"author|byline|profile|sponsor|advert")
_LONGEST_PORTRAIT_ALT = 50
_ID = re.compile(r"[0-9a-f]{12,}|\d{6,}")
_TAGS = "og:image og:image:secure_url og:image:url twitter:image twitter:image:src"


def lead_pictures(page: ParsedPage) -> list[tuple[Element, str]]:
    """The picture above the body's second paragraph, with its URL, if there is one."""
    return list(islice(_opening_pictures(page), 1))


def _lead_figure(page: ParsedPage) -> Iterator[str]:
    """The picture that opens the piece. The declared one is often a crop or a card made from it."""
    if not page.layout.headline or page.page_type != "article":
        return
    for img, url in page.once(lead_pictures):
        declared = next(chain(_RULES["meta_tag"](page), _RULES["json_ld"](page)), "")
        is_responsive = img.matches("[srcset], [data-srcset], picture *")
        # Two crops of one picture share a long number or a hash.
        is_crop = any(key in declared for key in _ID.findall(url[:1000].split("/", 3)[-1]))
        is_better = is_crop and (is_responsive or picture_key(url) != picture_key(declared))
        if is_better or (declared and is_responsive and img.closest("figure") is not None):
            yield url


def _declared(page: ParsedPage) -> Iterator[str]:
    data = page.document.linked_data
    for node in data.works + data.of_type("product", "videoobject")[:1]:
        for key in ("image", "primaryImageOfPage", "thumbnailUrl"):
            yield from chain(data.texts(node, key, "url"), data.texts(node, key, "contentUrl"))


def _opening_pictures(page: ParsedPage) -> Iterator[tuple[Element, str]]:
    """The large pictures from the headline down to the second paragraph."""
    layout, blocks = page.layout, page.body.blocks
    if not layout.span or page.page_type in ("forum", "listing", "collection"):
        return
    prose = (at for at in layout.span if blocks[at].kept and len(blocks[at].text) > PARAGRAPH)
    last = next(islice(prose, 1, None), layout.span.stop)
    for _, img in layout.elements_at(range(layout.top - 2, last + 1), ["img"])[:40]:
        url = not _is_not_of_the_piece(page, img) and image_url(page.document, img)
        if url and _is_picture(page, url):
            yield img, url


def _is_not_of_the_piece(page: ParsedPage, img: Element) -> bool:
    """Whether `img` is an icon, a logo, an advert, a teaser's picture or the author's portrait."""
    for side, least in (("width", 200), ("height", 100)):
        size = (img.attr(side) or "").removesuffix("px")[:6]
        if size.isdecimal() and int(size) < least:
            return True
    around = (node for node in (img, *islice(img.ancestors, 2)) if isinstance(node, Element))
    names = " ".join(node.attr("class") or "" for node in around if node.find("p") is None)
    alt = img.attr("alt") or ""
    return bool(
        _PORTRAIT.search(names := names[:300].lower())
        or _NOT_A_PICTURE.search(f"{names} {alt[:40].lower()}")
        or img.closest('a[href="/"]') is not None
        or page.asides.contain(img)
        or (0 < len(alt) < _LONGEST_PORTRAIT_ALT and _names_the_author(page, alt))
    )


def _names_the_author(page: ParsedPage, alt: str) -> bool:
    author = AUTHOR.of(page)
    return bool(author and len(alt) < len(author) + 20 and author in alt)


def _is_picture(page: ParsedPage, url: str) -> bool:
    folder, _, name = url[:2000].partition("?")[0].rpartition("/")
    if is_placeholder(url) or not name or name.endswith((".svg", ".ico")) or "#" in url:
        return False
    if "gravatar." in folder or folder.endswith(("/avatars", "/avatar", "/logos", "/icons")):
        return False
    # A piece about a logo has one for its picture.
    match = _NOT_A_PICTURE.search(name.lower())
    return not match or match[0].rstrip(".") in page.document.title.lower()


def _pictures(rule: Rule) -> Rule:
    return lambda page: (url for url in rule(page) if _is_picture(page, url))


_RULES: dict[str, Rule] = {
    "lead_figure": _lead_figure,
    "meta_tag": _pictures(meta_tags(_TAGS)),
    "json_ld": _pictures(_declared),
    "microdata": _pictures(microdata("image", inner="url")),
    "lead_picture": lambda page: (url for _, url in page.once(lead_pictures)),
}
IMAGE_URL = Field("image_url", clean_url, _RULES)
