"""The lead image's caption and credit, from the figure that shows it."""

import re
from collections.abc import Iterator
from itertools import chain

from htmlparse_spiders.extraction.field import Field, Rule
from htmlparse_spiders.extraction.fields.figure_text import EDGES, figure_text, split_credit
from htmlparse_spiders.extraction.fields.image import IMAGE_URL, lead_pictures
from htmlparse_spiders.extraction.fields.title import TITLE
from htmlparse_spiders.extraction.page.images import image_url, picture_key
from htmlparse_spiders.extraction.page.strings import plain, tidy, words
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.parsed_page import ParsedPage

_SOURCES = ("src", "srcset", "data-src", "data-srcset", "data-lazy-src")
_BRACKETED = re.compile(r"^[(\[（](.*)[)\]）]\.*$")
_CREDIT_KEYS = ("creditText", "copyrightHolder", "author", "creator", "copyrightNotice")


def clean_caption(page: ParsedPage, raw: str) -> str | None:
    caption = split_credit(page, tidy(raw, 1000)).caption
    return caption if any(map(str.isalpha, caption)) else None


def clean_credit(page: ParsedPage, raw: str) -> str | None:
    credit = _BRACKETED.sub(r"\1", tidy(raw, 300).strip(EDGES)).lstrip(EDGES + "©.")
    while label := page.phrases.starts("credit", credit) or page.phrases.starts("rights", credit):
        credit = credit[label.end() :].lstrip(EDGES + "©.")
    rights = page.phrases.search("rights", credit)
    credit = (credit[: rights.start()].rstrip(". ") if rights else credit).strip(EDGES + "©(")
    is_label = " " not in credit and page.phrases.starts("credit", f"{credit}:")
    return credit if any(map(str.isalpha, credit)) and not is_label else None


def _figure_text(page: ParsedPage) -> tuple[str, str]:
    # What stands by a picture in a thread is its poster's name.
    images = [] if page.page_type == "forum" else page.once(_showing)[:3]
    texts = (figure_text(page, img) for img in images)
    return next(filter(any, texts), ("", ""))


def _in_figure(part: int) -> Rule:
    return lambda page: [page.once(_figure_text)[part]]


def _showing(page: ParsedPage) -> list[Element]:
    """The elements that show the lead image, at any size."""
    url = IMAGE_URL.of(page)
    if lead := [img for img, shown in page.once(lead_pictures) if shown == url]:
        return lead
    # Working out every image's key costs more than looking for this one's in the markup.
    needle = max(re.findall(r"[a-z0-9]+", key := picture_key(url)), key=len, default="")
    selector = ", ".join(f"[{name}*='{needle}' i]" for name in _SOURCES)
    images = page.document.tree.select(f"img:is({selector})")[:5]
    same = (img for img in images if picture_key(image_url(page.document, img) or "") == key)
    return [img for img in same if not page.asides.contain(img)]


def _image_objects(page: ParsedPage, *keys: str) -> Iterator[str]:
    url, data = IMAGE_URL.of(page), page.document.linked_data
    nodes = [node for work in data.works for node in data.objects(work, "image", 4)]
    for node in nodes + data.of_type("imageobject")[:4]:
        if any(key in node for key in keys) and "#primaryimage" not in str(node.get("@id")):
            urls = (*data.texts(node, "url"), *data.texts(node, "contentUrl"))
            if picture_key(url) in map(picture_key, urls[:2]):
                yield from (plain(text) for key in keys for text in data.texts(node, key))


def _declared_caption(page: ParsedPage) -> Iterator[str]:
    for text in _image_objects(page, "caption"):
        # Search plug-ins fill this in from the title or from the alternative text.
        alts = (img.attr("alt") or "" for img in page.once(_showing))
        if words(text) not in map(words, chain([TITLE.of(page) or ""], alts)):
            yield text


def _declared_credit(page: ParsedPage) -> Iterator[str]:
    yield from _image_objects(page, *_CREDIT_KEYS)
    yield from (split_credit(page, text).credit for text in _image_objects(page, "caption"))


_CAPTION_RULES = {"figure": _in_figure(0), "json_ld": _declared_caption}
_CREDIT_RULES = {"figure": _in_figure(1), "json_ld": _declared_credit}
IMAGE_CAPTION = Field("image_caption", clean_caption, _CAPTION_RULES, needs=IMAGE_URL.of)
IMAGE_CREDIT = Field("image_credit", clean_credit, _CREDIT_RULES, needs=IMAGE_URL.of)
