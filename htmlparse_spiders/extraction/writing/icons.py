"""Small pictures that stand for words: a table's ticks and crosses, and emoji."""

import re
import unicodedata
from itertools import islice

from htmlparse_spiders.extraction.page.tree import Element, collapse

_SIGNS = {
    "✓": re.compile(r"(?<![a-z])(?:check(?:mark)?|tick|yes)(?![a-z])"),
    "✗": re.compile(r"(?<![a-z])(?:times|cross|xmark)(?![a-z])|icon-(?:x|no|close)(?![\w-])"),
}
_ICONS = "svg, img, i, [class*=icon], [role=img], :is(span, div):empty"
_CONTROLS = "a, button, input, select, script"
_FOR_READERS = re.compile(r"sr-only|visually-?hidden|screen-reader")
_EMOJI_NAME = re.compile(r"emoji|emoticon|smil(?:ey|ie)", re.I)
_LONGEST_LABEL = 25
_LONGEST_EMOJI = 30


def icon_words(cell: Element) -> str:
    """What the icon in a cell with no text means."""
    parts = [cell, *islice(cell.iter_elements(), 12)]
    if cell.select_one(_ICONS) is None or cell.select_one(_CONTROLS) is not None:
        return ""
    for part in parts:
        is_text = part.tag == "title" or _FOR_READERS.search(part.attr("class") or "")
        labels = (part.attr(name) for name in ("aria-label", "alt", "title"))
        label = collapse((part.text if is_text else next(filter(None, labels), ""))[:200])
        if 0 < len(label) <= _LONGEST_LABEL:
            return label
    names = " ".join(f"{part.attr('class')} {part.attr('href')}" for part in parts[1:]).lower()
    return next((sign for sign, name in _SIGNS.items() if name.search(names[:1000])), "")


def emoji_of(image: Element) -> str:
    """The text that the image stands for, such as "👍" or ":wink:", or ""."""
    alt = (image.attr("alt") or "").strip()
    if not 0 < len(alt) <= _LONGEST_EMOJI:
        return ""
    is_sign = unicodedata.category(alt[0]) == "So" and not any(map(str.isalnum, alt))
    is_code = not alt[0].isalpha() and _EMOJI_NAME.search(image.attr("class") or "")
    return alt if is_sign or is_code else ""
