"""Reading the text under a picture, and parting what it shows from whose it is."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from htmlparse_spiders.extraction.fields.dates.parsing import dates_in
from htmlparse_spiders.extraction.page.sites import agency_named
from htmlparse_spiders.extraction.page.strings import tidy
from htmlparse_spiders.extraction.page.tree import BLOCK_TAGS, Element, Text
from htmlparse_spiders.extraction.parsed_page import ParsedPage

EDGES = " :：|/／=＝-–—,•"
_CAPTION_NAMES = re.compile(r"caption|bildunter|legend|(image|img|media|photo)\S*(desc|text)")
_CREDIT_NAMES = re.compile(
    r"^cite|credit|copyright|source|photographer|attribution|auth|byline|quelle"
)
_PICTURE_NAMES = re.compile(r"image|img|photo|foto|figure|picture|bild")
_CONTROL_NAMES = re.compile(r"sr-only|visually-?hidden|show-?more|share|button|btn|zoom|counter")
_BRACKETED_END = re.compile(r"[(\[（]([^\[\]（）]{2,100})[)\]）]\.?$")
_LAST_PART = re.compile(r"(?:[.!?。»”\"] | [|–—/] )((?:[^.|!?]|\.(?! )|(?<= \w)\.){2,90}\.?)$")
# A slash in "and/or" or in a date sets off no agency.
_NO_CREDIT = re.compile(r" [a-z]+/[a-z]+ |\d")
_NAME = re.compile(r"[^\Wa-z]\S*(?: \S+){0,3}(?<!\.)")
_BYLINE = "[class*=author i], [class*=byline i]"
_NO_TEXT = frozenset({"script", "style", "button", "svg", "noscript", "template", "nav", "video"})
_NOT_PLAIN = "[class], script, style, noscript"
_APART = BLOCK_TAGS | {"span", "br", "cite", "small"}
_MOST_INSIDE = {"h1": 0, "h2": 0, "figure": 1, "img": 3, "p": 3}
_OTHER, _CAPTION, _CREDIT = range(3)


class FigureText(NamedTuple):
    caption: str = ""
    credit: str = ""


def split_credit(page: ParsedPage, text: str) -> FigureText:
    """One line, parted at a label such as "Photo:", or before an ending that names a source."""
    starts = [text.find("©")] if "©" in text else []
    offset = max(len(text) - 160, 0)
    if label := page.phrases.search("credit", text[offset:]):
        start = offset + label.start()
        is_marked = text[offset + label.end() :].lstrip().startswith(tuple(":：/／=＝©"))
        if is_marked or text[start].isupper() or text[start - 1] in "([":
            starts.append(start)
    if starts:
        caption, credit = text[: min(starts)].rstrip(), text[min(starts) :]
        if caption.endswith(tuple("([（")):
            caption, credit = caption[:-1], credit.rstrip(".")[:-1]
        # A credit may come first: "Photo: Ada Reed. The harbour at dawn."
        if not caption and (end := re.search(r"(?<=\w{3})\. (?=(?:\S+ ){3})", credit[:100])):
            caption, credit = credit[end.end() :], credit[: end.start()]
        return FigureText(caption.rstrip(EDGES), credit)
    for ending in (_BRACKETED_END, _LAST_PART):
        if (end := ending.search(text, offset)) and _is_credit(page, end[1]):
            return FigureText(text[: end.start(1)].rstrip(EDGES + "([（"), end[1])
    return FigureText("", text) if _is_credit(page, text) else FigureText(text)


def has_credit(page: ParsedPage, line: str) -> bool:
    """Whether it says whose a picture is, with a label or by naming an agency."""
    credit, phrases = split_credit(page, line).credit, page.phrases
    is_marked = "©" in credit or phrases.starts("credit", credit)
    return 0 < len(credit) < 100 and bool(is_marked or phrases.search("picture_agency", credit))


def _is_credit(page: ParsedPage, text: str) -> bool:
    parts = text.replace("/", " ").split()
    is_sentence = text[-1:] == "." and len(parts) > 3 and parts[-1].islower() and " / " not in text
    if is_sentence or len(parts) > 9 or sum(part.islower() for part in parts) > 3:
        return False
    has_slash = "/" in text and not _NO_CREDIT.search(text)
    is_agency = page.phrases.search("picture_agency", text) or agency_named(text)
    return bool(has_slash or is_agency or page.site.is_named(text))


def figure_text(page: ParsedPage, img: Element) -> FigureText:
    """From the smallest element around `img` that has one and holds nothing else."""
    for inner, holder in pairwise((img, *islice(img.ancestors, 7))):
        if not isinstance(holder, Element) or _holds_more(holder):
            # Older markup sets the caption after the picture, in the running text.
            after = next((e for e in islice(inner.next_siblings, 3) if isinstance(e, Element)), img)
            is_caption = _role(_names(after)) and after.find("img") is None
            if is_caption:
                return _read(page, after)
            line = tidy(after.text[:1000]) if after.find("img") is None else ""
            return (
                split_credit(page, line)
                if len(line) < 250 and has_credit(page, line)
                else FigureText()
            )
        if holder.text.strip() and any(found := _read(page, holder)):
            return found
    return FigureText()


def _holds_more(holder: Element) -> bool:
    if holder.tag in ("figure", "body", "article", "main"):
        return holder.tag != "figure"
    inside = [e.tag for e in islice(holder.iter_elements(tuple(_MOST_INSIDE)), 8)]
    return any(inside.count(tag) > most for tag, most in _MOST_INSIDE.items())


def _read(page: ParsedPage, holder: Element) -> FigureText:
    found = islice(_parts(holder, _role(_names(holder))), 100)
    parts = {tidy(text): role for text, role in found if any(map(str.isalpha, text))}
    parts = {t: role for t, role in parts.items() if not page.phrases.is_all("caption_noise", t)}
    credits = [text for text, role in parts.items() if role == _CREDIT and len(text) < 160]
    is_figure = _PICTURE_NAMES.search(_names(holder))
    if credits and _CAPTION not in parts.values():
        # Some sites call the whole text a credit, and a byline is called one too.
        if len((whole := split_credit(page, " ".join(credits))).caption) > 15 and whole.credit:
            return whole
        if not is_figure and holder.select_one(_BYLINE) is not None:
            return FigureText()
    credits = credits or [text for text in parts if not split_credit(page, text).caption]
    lines = [text for text, role in parts.items() if role and text not in credits]
    others = [text for text, role in parts.items() if not role and text not in credits]
    if not lines and 0 < len(others) < 3 and sum(map(len, others)) < 400:
        # Unmarked text is a caption only where something else shows that this is a figure.
        is_sentence = others[0].count(" ") > 2 and not any(dates_in(page, " ".join(others)[:60]))
        if credits or split_credit(page, others[-1]).credit or (is_figure and is_sentence):
            lines = others
    # A few capitalised words after the caption's last sentence are the photographer's name.
    if not credits and lines and len(parts) == 2:
        first, last = parts
        if (first.endswith(".") or holder.tag == "figure") and _NAME.fullmatch(last):
            lines, credits = [first], [last]
    caption, credit = split_credit(page, " ".join(lines))
    credits = [text for text in credits if sum(text in other for other in credits) == 1]
    return FigureText(caption, " ".join(credits) or credit)


def _parts(holder: Element, role: int = _OTHER, depth: int = 10) -> Iterator[tuple[str, int]]:
    """The stretches of text in `holder`, without its controls, and what the markup calls each."""
    run = ""
    for child in islice(holder, 50):
        if isinstance(child, Text):
            run += child.data[:2000]
        elif isinstance(child, Element) and child.tag not in _NO_TEXT and depth:
            names = _names(child) if len(child) and child.find("img") is None else ""
            own = _role(names)
            if not own and _CONTROL_NAMES.search(names):
                continue
            if own > role or child.tag in _APART or child.select_one(_NOT_PLAIN) is not None:
                yield from [(run, role), *islice(_parts(child, max(own, role), depth - 1), 60)]
                run = ""
            else:
                run += child.text[:2000]
    yield run, role


def _role(names: str) -> int:
    return _CREDIT if _CREDIT_NAMES.search(names) else bool(_CAPTION_NAMES.search(names))


def _names(element: Element) -> str:
    names = (element.attr(name) or "" for name in ("class", "itemprop", "data-testid"))
    return " ".join((element.tag, *names))[:200].lower()
