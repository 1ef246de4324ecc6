"""The lead image's caption and credit, from the figure that shows it."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from htmlparse_spiders.extraction.fields.caption_text import EDGES, Legend, legend_of, split_credit
from htmlparse_spiders.extraction.fields.image import lead_pictures
from htmlparse_spiders.extraction.page.images import image_url, picture_key
from htmlparse_spiders.extraction.page.strings import plain, tidy, words
from htmlparse_spiders.extraction.page.tree import Element
from htmlparse_spiders.extraction.piece import Piece
from htmlparse_spiders.extraction.rules import Field

_SOURCES = ("src", "srcset", "data-src", "data-srcset", "data-lazy-src")


def clean_caption(piece: Piece, raw: str) -> str | None:
    caption = split_credit(piece, tidy(raw, 1000)).caption
    if label := piece.phrases.starts("caption_label", caption):
        caption = caption[label.end() :].lstrip(EDGES)
    return caption if any(map(str.isalpha, caption)) else None


def clean_credit(piece: Piece, raw: str) -> str | None:
    credit = tidy(raw, 300).strip(EDGES)
    if credit.startswith(tuple("([（")) and credit.rstrip(".").endswith(tuple(")]）")):
        credit = credit.rstrip(".")[1:-1]
    for _ in range(2):
        credit = credit.lstrip(EDGES + "©.")
        if label := piece.phrases.starts("credit", credit) or piece.phrases.starts(
            "rights", credit
        ):
            credit = credit[label.end() :]
    if rights := piece.phrases.search("rights", credit[3:]):
        credit = credit[: rights.start() + 3].rstrip(". ")
    credit = credit.strip(EDGES + "©(")
    is_label = piece.phrases.starts("credit", f"{credit}:")
    return (
        credit if any(map(str.isalpha, credit)) and not (is_label and " " not in credit) else None
    )


def _legend(piece: Piece) -> Legend:
    legends = (
        legend_of(piece, img) for img in islice(_showing(piece, piece.values["image_url"]), 4)
    )
    return next(filter(any, legends), Legend())


def _showing(piece: Piece, url: str) -> Iterator[Element]:
    """The elements that show the picture at `url`, at any size."""
    key = picture_key(url)
    lead = [img for img, shown in piece.once(lead_pictures) if shown == url]
    yield from lead
    # Working out every image's key costs more than looking for this one's in the markup.
    needle = max(re.findall(r"[a-z0-9]+", key), key=len, default="")
    selector = ", ".join(f"[{name}*='{needle}' i]" for name in _SOURCES)
    for img in piece.document.tree.select(f"img:is({selector})")[:8]:
        shown = img not in lead and image_url(piece.document, img)
        if shown and picture_key(shown) == key and not piece.is_aside(img):
            yield img


def _image_objects(piece: Piece, *keys: str) -> Iterator[str]:
    url, data = piece.values["image_url"], piece.document.linked_data
    nodes = [node for work in data.works for node in data.objects(work, "image", 4)]
    for node in nodes + data.of_type("imageobject")[:4]:
        if any(key in node for key in keys) and "#primaryimage" not in str(node.get("@id")):
            urls = (*data.texts(node, "url"), *data.texts(node, "contentUrl"))
            if picture_key(url) in map(picture_key, urls[:2]):
                yield from (plain(text) for key in keys for text in data.texts(node, key))


class Caption:
    @staticmethod
    def figure(piece: Piece) -> Iterator[str]:
        yield piece.once(_legend).caption

    @staticmethod
    def json_ld(piece: Piece) -> Iterator[str]:
        for text in _image_objects(piece, "caption"):
            # Search plug-ins fill this in from the title or from the alternative text.
            alts = (img.attr("alt") or "" for img in _showing(piece, piece.values["image_url"]))
            if words(text) not in map(words, chain([piece.values.get("title", "")], alts)):
                yield text


class Credit:
    @staticmethod
    def figure(piece: Piece) -> Iterator[str]:
        caption, credit = piece.once(_legend)
        # A byline may stand right below a picture that has no legend.
        if caption or credit != piece.values.get("author"):
            yield credit

    @staticmethod
    def json_ld(piece: Piece) -> Iterator[str]:
        yield from _image_objects(
            piece, "creditText", "copyrightHolder", "author", "creator", "copyrightNotice"
        )
        yield from (split_credit(piece, text).credit for text in _image_objects(piece, "caption"))


IMAGE_CAPTION = Field(
    "image_caption", clean_caption, (Caption.figure, Caption.json_ld), "image_url"
)
IMAGE_CREDIT = Field("image_credit", clean_credit, (Credit.figure, Credit.json_ld), "image_url")
