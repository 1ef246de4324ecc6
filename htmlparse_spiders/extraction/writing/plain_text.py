"""The body as plain text, and its length in words."""

import re
from functools import lru_cache

from htmlparse_spiders.extraction.page.tree import unescape

_PARAGRAPHS = {"p", "pre", "blockquote", "figure", "table", "dl", "h2", "h3", "h4", "h5", "h6"}
_LINES = {"br", "li", "ul", "ol", "tr", "dt", "dd", "caption", "figcaption"}
_CELLS = {"td", "th"}
_SETS_APART = f"/?(?:{'|'.join(sorted(_PARAGRAPHS | _LINES | _CELLS))})[ >]"
_INLINE_TAG = re.compile(f"<(?!{_SETS_APART})[^<>]*+>")
_RUN_OF_TAGS = re.compile("(<[^<>]*+>(?:<[^<>]*+>)*+)")
_TAG = re.compile(r"<(/?)([a-z0-9]+)")

# Scripts that put no space between words, and how many characters make a word in each.
_UNSPACED = (
    ("\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff", 1.6),  # Han
    ("\u3041-\u30fa\u30fc-\u30ff\uff66-\uff9f", 2.2),  # kana
    ("\u0e00-\u0eff", 4.2),  # Thai, Lao
    ("\u0f00-\u0fff\u1000-\u109f\u1780-\u17ff", 5.0),  # Tibetan, Burmese, Khmer
)
# In UTF-8, each of their characters opens with one of these bytes.
_NOT_OPENING_UNSPACED = bytes(set(range(256)) - {0xE0, 0xE1, *range(0xE3, 0xF1)})
_WIDE_SIGN = re.compile(r"[^\0-\x7f](?<!\w)")
_ASCII_SIGNS = bytes(byte for byte in range(128) if not re.match(r"[\w\s]", chr(byte)))
_SPACE_OR_LETTER = b"".join(b" " if n < 128 and chr(n).isspace() else b"a" for n in range(256))


def plain_text(simplified_html: str) -> str:
    """A blank line between paragraphs, a line for each item or row, and a tab between cells."""
    parts = _RUN_OF_TAGS.split(_INLINE_TAG.sub("", simplified_html))
    cells_open, is_in_row = 0, False
    for at in range(1, len(parts), 2):
        parts[at], cells_open, is_in_row = _separator(parts[at], cells_open, is_in_row)
    if len(parts) > 1 and not parts[-1]:
        del parts[-2:]
    return unescape("".join(parts)).strip("\n")


@lru_cache(maxsize=256)
def _separator(tags: str, cells_open: int, is_in_row: bool) -> tuple[str, int, bool]:
    """What stands for a run of tags, and where in a table it ends."""
    breaks, tabs, space = 0, 0, ""
    for closing, tag in _TAG.findall(tags):
        if tag in _CELLS:
            cells_open += -1 if closing else 1
            tabs += is_in_row and not closing
            is_in_row = True
        elif cells_open:
            space = " "
        else:
            breaks = max(breaks, 2 if tag in _PARAGRAPHS else 1)
            tabs, is_in_row = 0, False
    return "\n" * breaks + "\t" * tabs or space, cells_open, is_in_row


def count_words(text: str) -> int:
    """Words between spaces, plus an estimate for the scripts that have no spaces.

    >>> count_words("High water — at six."), count_words("明天六点涨潮。")
    (4, 4)
    """
    estimate = 0.0
    if not text.isascii():
        if text.encode(errors="replace").translate(None, _NOT_OPENING_UNSPACED):
            for letters, word_length in _UNSPACED:
                rest, runs = re.subn(f"[{letters}]+", " ", text)
                estimate += max(runs / 2, (len(text) - len(rest) + runs) / word_length)
                text = rest
        text = _WIDE_SIGN.sub(lambda sign: " " if sign[0].isspace() else "", text)
    # With the signs gone and every letter an "a", a word begins at each " a".
    words = f" {text}".encode().translate(_SPACE_OR_LETTER, _ASCII_SIGNS).count(b" a")
    return words + (max(1, round(estimate)) if estimate else 0)
