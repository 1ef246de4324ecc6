"""Small steps on the strings that a page gives."""

import re
from collections.abc import Iterable
from itertools import accumulate, islice

from htmlparse_spiders.extraction.page.tree import Element, collapse, unescape

_TAG = re.compile(
    r"</?(?:(p|br|div|li|h\d)|a|b|i|em|strong|span|sup|sub|nobr|img|small)"
    r"(?:\s[^<>]{0,500}=[^<>]{0,500}| ?/)?>"
)
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\ud800-\udfff]")
# Where no spaces set words apart, each character counts as one.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


def tidy(text: str, limit: int = 2000) -> str:
    """Visible text on one line, without control characters."""
    text = collapse(text[: limit * 4])
    return (text if text.isprintable() else collapse(_UNSEEN.sub("", text)))[:limit]


def plain(text: str, limit: int = 2000) -> str:
    """A declared value as text: publishing systems leave entities and formatting tags in them."""
    text = text[: limit * 4]
    if "&" in text and ";" in text:
        text = unescape(text)
    # A lone tag is more likely the subject, as in "The <span> element".
    if "</" in text or "<br" in text:
        text = _TAG.sub(lambda tag: " " if tag[1] else "", text)
    return tidy(text, limit)


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold().replace("\xad", ""))


def add_up_to(texts: Iterable[str], least: int) -> bool:
    """Whether the texts have that many characters in all. It reads no more than it must."""
    return any(chars >= least for chars in accumulate(map(len, texts)))


def shortened(text: str, limit: int) -> str:
    text = tidy(text, limit + 1)
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def texts_of(element: Element, limit: int = 12) -> list[str]:
    """The element's first text nodes that are not blank."""
    texts = (collapse(text[:300]) for text in islice(element.stripped_strings, limit))
    return list(filter(None, texts))


def is_unfilled(text: str) -> bool:
    """Whether a declared value is what a template leaves where it has none."""
    return text.startswith(("{{", "${")) or text.lower() in ("null", "undefined", "none")
