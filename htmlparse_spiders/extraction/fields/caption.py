"""The lead image's caption and credit, from the figure that shows it."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from htmlparse_spiders.extraction.images import image_url, picture_key
from htmlparse_spiders.extraction.piece import Piece
from htmlparse_spiders.extraction.rules import Field
from htmlparse_spiders.extraction.text import plain, tidy, words
from htmlparse_spiders.extraction.tree import BLOCK_TAGS, Element, Node, Text

_CAPTION = "figcaption, [class*=caption i], [class*=bildunter i], [class*=legend i], [itemprop~=caption], [data-testid*=caption i], [class*=image i][class*=desc i], [class*=media i][class*=desc i]"
_CREDIT = "[class*=credit i], [class*=copyright i], [class*=source i], [class*=photographer i], [class*=attribution i], [class*=author i], [class*=byline i], [itemprop~=copyrightHolder], [data-testid*=credit i], cite, small"
_BRACKETED_END = re.compile(r"[(\[（]([^\[\]（）]{2,100})[)\]）]\.?$")
_LAST_PART = re.compile(r"(?:[.!?。»”\"] | [|–—] )(?=(?P<part>(?:[^.|!?]|\.(?! )){2,90})$)")
_EDGES = " :：|/／=＝-–—,•"
_NO_TEXT = ("script", "style", "button", "svg", "noscript", "template")


class Legend(NamedTuple):
    caption: str = ""
    credit: str = ""


def clean_caption(piece: Piece, raw: str) -> str | None:
    caption = split_credit(piece, tidy(raw, 1000)).caption
    return caption if any(map(str.isalpha, caption)) else None


def clean_credit(piece: Piece, raw: str) -> str | None:
    credit = tidy(raw, 300).strip(_EDGES)
    if credit[:1] in "([（" and credit.rstrip(".")[-1:] in ")]）":
        credit = credit.rstrip(".")[1:-1]
    for _ in range(2):
        credit = credit.lstrip(_EDGES + "©.").removeprefix("Copyright ")
        if label := piece.phrases.starts("credit", credit):
            credit = credit[label.end() :]
    credit = credit.strip(_EDGES + "©")
    return credit if any(map(str.isalpha, credit)) else None


def split_credit(piece: Piece, text: str) -> Legend:
    """A line under a picture, parted into what it shows and whose it is."""
    phrases = piece.phrases
    starts = [text.find("©")] if "©" in text else []
    offset = max(len(text) - 160, 0)
    if label := phrases.search("credit", text[offset:]):
        start = offset + label.start()
        is_marked = text[offset + label.end() :].lstrip()[:1] in (":", "：", "/", "／", "=", "©")
        if is_marked or not start or text[start].isupper() or text[start - 1] in "([":
            starts.append(start)
    if starts:
        return Legend(
            text[: min(starts)].rstrip(_EDGES + "([（"), text[min(starts) :].rstrip(")]）")
        )
    if (end := _BRACKETED_END.search(text, offset)) and _is_credit(piece, end[1]):
        return Legend(text[: end.start()].rstrip(_EDGES), end[1])
    if (last := _LAST_PART.search(text, offset)) and _is_credit(piece, last["part"]):
        return Legend(text[: last.end()].rstrip(_EDGES), last["part"])
    return Legend("", text) if _is_credit(piece, text) else Legend(text)


def _is_credit(piece: Piece, text: str) -> bool:
    parts = text.replace("/", " ").split()
    if len(parts) > 9 or sum(part.islower() for part in parts) > 3:
        return False
    has_slash = "/" in text and not any(map(str.isdigit, text)) and not text.endswith(".")
    return has_slash or bool(piece.phrases.search("picture_agency", text))


def _legend(piece: Piece) -> Legend:
    if not (url := piece.values.get("image_url")):
        return Legend()
    for img in islice(_showing(piece, url), 4):
        if any(legend := _legend_of(piece, img)):
            return legend
    return Legend()


def _showing(piece: Piece, url: str) -> Iterator[Element]:
    """The elements that show the picture at `url`, at any size."""
    key = picture_key(url)
    # Working out every image's key costs more than looking for this one's in the markup.
    needle = max(re.findall(r"[a-z0-9]+", key), key=len, default="")
    selector = ", ".join(
        f"img[{name}*='{needle}' i]" for name in ("src", "srcset", "data-src", "data-srcset")
    )
    for img in piece.document.tree.select(selector)[:12]:
        if (shown := image_url(piece.document, img)) and picture_key(shown) == key:
            yield img


def _legend_of(piece: Piece, img: Element) -> Legend:
    for holder in islice(img.ancestors, 6):
        if not isinstance(holder, Element) or holder.tag in ("body", "article", "main"):
            break
        if holder.tag != "figure" and _holds_more(holder):
            break
        caption = next((e for e in holder.select(_CAPTION)[:6] if _is_label(e)), None)
        credit = next((e for e in holder.select(_CREDIT)[:6] if _is_label(e)), None)
        if caption is None and holder.tag == "figure":
            caption = holder
        if caption is not None or credit is not None:
            return _read(piece, caption, credit)
    return Legend()


def _holds_more(holder: Element) -> bool:
    """Whether `holder` is more than one picture with its legend."""
    inside = [e.tag for e in islice(holder.iter_elements(("img", "h1", "p")), 8)]
    return "h1" in inside or inside.count("img") > 3 or inside.count("p") > 3


def _is_label(element: Element) -> bool:
    return element.tag != "source" and element.find("img") is None and bool(element.text.strip())


def _read(piece: Piece, caption: Element | None, credit: Element | None) -> Legend:
    parts = _parts(piece, caption, credit) if caption is not None else []
    credited = " ".join(_parts(piece, credit, None)) if credit is not None else ""
    if not parts and len(credited) > 80:
        parts, credited = [credited], ""
    if not credited and len(parts) > 1 and _is_credit(piece, parts[-1]):
        whole = split_credit(piece, " ".join(parts))
        return whole if whole.credit else Legend(" ".join(parts[:-1]), parts[-1])
    legend = split_credit(piece, " ".join(parts))
    return Legend(legend.caption, credited or legend.credit)


def _parts(piece: Piece, element: Element, without: Element | None) -> list[str]:
    """The distinct stretches of text in `element`, but for controls and for `without`."""
    parts = [""]
    pending: list[Node | None] = [element]
    for _ in range(200):
        if not pending:
            break
        node = pending.pop()
        if isinstance(node, Text):
            parts[-1] += node.data[:2000]
        elif node is None:
            parts.append("")
        elif isinstance(node, Element) and node.tag not in _NO_TEXT and node != without:
            is_apart = node.tag in BLOCK_TAGS or node.tag in ("span", "br")
            edge = [None] if is_apart else []
            pending += [*edge, *reversed(list(islice(node, 50))), *edge]
    texts = dict.fromkeys(text for part in parts if (text := tidy(part)))
    return [text for text in texts if not piece.phrases.is_all("caption_noise", text)]


def _image_objects(piece: Piece, *keys: str) -> Iterator[str]:
    if not (url := piece.values.get("image_url")):
        return
    data = piece.document.linked_data
    nodes = [node for work in data.works for node in data.objects(work, "image", 4)]
    for node in nodes + data.of_type("imageobject")[:4]:
        if any(key in node for key in keys):
            urls = (*data.texts(node, "url"), *data.texts(node, "contentUrl"))
            if picture_key(url) in map(picture_key, urls[:2]):
                yield from (plain(text) for key in keys for text in data.texts(node, key))


class Caption:
    @staticmethod
    def figure(piece: Piece) -> Iterator[str]:
        yield piece.once(_legend).caption

    @staticmethod
    def json_ld(piece: Piece) -> Iterator[str]:
        title = words(piece.values.get("title") or "")
        yield from (text for text in _image_objects(piece, "caption") if words(text) != title)


class Credit:
    @staticmethod
    def figure(piece: Piece) -> Iterator[str]:
        yield piece.once(_legend).credit

    @staticmethod
    def json_ld(piece: Piece) -> Iterator[str]:
        yield from _image_objects(
            piece, "creditText", "copyrightHolder", "author", "creator", "copyrightNotice"
        )
        yield from (split_credit(piece, text).credit for text in _image_objects(piece, "caption"))


IMAGE_CAPTION = Field("image_caption", clean_caption, (Caption.figure, Caption.json_ld))
IMAGE_CREDIT = Field("image_credit", clean_credit, (Credit.figure, Credit.json_ld))
