"""Reading the text under a picture, and parting what it shows from whose it is."""

import re
from itertools import islice
from typing import NamedTuple

from htmlparse_spiders.extraction.fields.dates.parsing import dates_in
from htmlparse_spiders.extraction.page.sites import agency_named
from htmlparse_spiders.extraction.page.strings import tidy
from htmlparse_spiders.extraction.page.tree import BLOCK_TAGS, Element, Node, Text
from htmlparse_spiders.extraction.parsed_page import ParsedPage

EDGES = " :：|/／=＝-–—,•"
_CAPTION_NAMES = re.compile(
    r"caption|bildunter|legend|(?:image|img|media|photo|bild)\S*(?:desc|text)"
)
_CREDIT_NAMES = re.compile(r"credit|copyright|source|photographer|attribution|auth|byline|quelle")
_PICTURE_NAMES = re.compile(r"image|img|photo|foto|figure|picture|bild")
_CONTROL_NAMES = re.compile(r"sr-only|visually-?hidden|show-?more|share|button|btn|zoom|counter")
_BRACKETED_END = re.compile(r"[(\[（]([^\[\]（）]{2,100})[)\]）]\.?$")
_LAST_PART = re.compile(
    r"(?:[.!?。»”\"] | [|–—/] )(?=(?P<part>(?:[^.|!?]|\.(?! )|(?<= \w)\.){2,90}\.?$))"
)
_WORD_PAIR = re.compile(r" [a-z]+/[a-z]+ ")
_BYLINE = "[class*=author i], [class*=byline i]"
_NO_TEXT = frozenset({"script", "style", "button", "svg", "noscript", "template", "nav", "video"})
_APART = BLOCK_TAGS | {"span", "br", "cite", "small"}
_OTHER, _CAPTION, _CREDIT = range(3)


class FigureText(NamedTuple):
    caption: str = ""
    credit: str = ""


class _Part(NamedTuple):
    text: str
    role: int
    """What the markup calls it."""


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
    if (end := _BRACKETED_END.search(text, offset)) and _is_credit(page, end[1]):
        return FigureText(text[: end.start()].rstrip(EDGES), end[1])
    if (last := _LAST_PART.search(text, offset)) and _is_credit(page, last["part"]):
        return FigureText(text[: last.end()].rstrip(EDGES), last["part"])
    return FigureText("", text) if _is_credit(page, text) else FigureText(text)


def _is_credit(page: ParsedPage, text: str) -> bool:
    parts = text.replace("/", " ").split()
    if len(parts) > 9 or sum(part.islower() for part in parts) > 3:
        return False
    is_sentence = (
        text.endswith(".") and len(parts) > 3 and parts[-1].islower() and " / " not in text
    )
    if (
        "/" in text
        and not _WORD_PAIR.search(text)
        and not any(map(str.isdigit, text))
        and not is_sentence
    ):
        return True
    is_agency = page.phrases.search("picture_agency", text) and not is_sentence
    return bool(is_agency or agency_named(text) or page.site.is_named(text))


def figure_text(page: ParsedPage, img: Element) -> FigureText:
    """From the smallest element around `img` that has one and holds nothing else."""
    inner = img
    for holder in islice(img.ancestors, 7):
        if not isinstance(holder, Element):
            break
        if holder.tag != "figure" and _holds_more(holder):
            # Older markup sets the caption after the picture, in the running text.
            after = next(
                (e for e in islice(inner.next_siblings, 3) if isinstance(e, Element)), None
            )
            is_figure_text = after is not None and _role(after) and after.find("img") is None
            return _read(page, after) if after is not None and is_figure_text else FigureText()
        if any(legend := _read(page, holder)):
            return legend
        inner = holder
    return FigureText()


def _holds_more(holder: Element) -> bool:
    if holder.tag in ("body", "article", "main"):
        return True
    inside = [e.tag for e in islice(holder.iter_elements(("img", "h1", "h2", "p", "figure")), 8)]
    counts = [inside.count(tag) for tag in ("h1", "h2", "figure", "img", "p")]
    return any(count > most for count, most in zip(counts, (0, 0, 1, 3, 3), strict=True))


def _read(page: ParsedPage, holder: Element) -> FigureText:
    if not holder.text.strip():
        return FigureText()
    parts = _parts(page, holder)
    credits = [part.text for part in parts if part.role == _CREDIT and len(part.text) < 160]
    lines = [part.text for part in parts if part.role and part.text not in credits]
    others = [part.text for part in parts if not part.role]
    if credits and not lines:
        # Some sites call the whole legend a credit, and a byline is called one too.
        if len((whole := split_credit(page, " ".join(credits))).caption) > 15 and whole.credit:
            return whole
        if not _is_figure(holder) and holder.select_one(_BYLINE) is not None:
            return FigureText()
    if not credits:
        credits = [text for text in lines + others if not split_credit(page, text).caption]
        lines = [text for text in lines if text not in credits]
    others = [text for text in others if text not in credits]
    is_figure = _is_figure(holder) and not any(dates_in(page, " ".join(others)[:60]))
    if not lines and 0 < len(others) < 3 and sum(map(len, others)) < 400:
        # Unmarked text is a caption only where something else shows that this is a figure.
        is_credited = credits or split_credit(page, others[-1]).credit
        lines = others if is_credited or (is_figure and len(others[0].split()) > 3) else []
    elif lines and holder.tag == "figure" and not credits and len(others) == 1:
        credits = others if len(others[0].split()) < 6 and others[0][0].isupper() else []
    if not credits and len(lines) == 2 and lines[0].endswith(".") and _is_bare_name(lines[1]):
        credits = [lines.pop()]
    legend = split_credit(page, " ".join(lines))
    credits = [
        text for text in credits if not any(text != other and text in other for other in credits)
    ]
    return FigureText(legend.caption, " ".join(credits) or legend.credit)


def _is_figure(holder: Element) -> bool:
    return holder.tag == "figure" or bool(_PICTURE_NAMES.search(_names(holder)))


def _is_bare_name(text: str) -> bool:
    return len(text.split()) < 5 and text.istitle() and not text.endswith(".")


def _parts(page: ParsedPage, holder: Element) -> list[_Part]:
    """The distinct stretches of text in `holder`, without its controls."""
    texts, roles = [""], [_OTHER]
    pending: list[tuple[Node | None, int]] = [(holder, _OTHER)]
    for _ in range(300):
        if not pending:
            break
        node, role = pending.pop()
        if isinstance(node, Text):
            if not node.data.isspace():
                roles[-1] = role
            texts[-1] += node.data[:2000]
        elif node is None:
            texts.append("")
            roles.append(_OTHER)
        elif isinstance(node, Element) and node.tag not in _NO_TEXT and len(node):
            own = _OTHER if node.find("img") is not None else _role(node)
            if own or not _CONTROL_NAMES.search(_names(node)) or node.find("img") is not None:
                inner = max(role, own)
                edge = [(None, role)] if node.tag in _APART or inner != role else []
                pending += [
                    *edge,
                    *((child, inner) for child in reversed(list(islice(node, 50)))),
                    *edge,
                ]
        elif isinstance(node, Element) and node.tag == "br":
            pending.append((None, role))
    parts = {
        text: _Part(text, role)
        for raw, role in zip(texts, roles, strict=True)
        if (text := tidy(raw))
    }
    return [
        part
        for text, part in parts.items()
        if any(map(str.isalpha, text)) and not page.phrases.is_all("caption_noise", text)
    ]


def _role(element: Element) -> int:
    names = _names(element)
    if _CREDIT_NAMES.search(names) or element.tag == "cite":
        return _CREDIT
    return _CAPTION if element.tag == "figcaption" or _CAPTION_NAMES.search(names) else _OTHER


def _names(element: Element) -> str:
    names = (element.attr(name) or "" for name in ("class", "itemprop", "data-testid"))
    return " ".join(names)[:200].lower()
