"""The body as plain text, and its length in words."""

import re
from itertools import filterfalse

from htmlparse_spiders.extraction.page.tree import unescape

_TAG = re.compile(r"<(/?)([a-z0-9]+)[^<>]*+>")
_PARAGRAPHS = {"p", "pre", "blockquote", "figure", "table", "dl", "h2", "h3", "h4", "h5", "h6"}
_LINES = {"br", "li", "ul", "ol", "tr", "dt", "dd", "caption", "figcaption"}

# Scripts that put no space between words, and how many characters make a word in each.
_UNSPACED = (
    ("\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff", 1.6),  # Han
    ("\u3041-\u30fa\u30fc-\u30ff\uff66-\uff9f", 2.2),  # kana
    ("\u0e00-\u0eff", 4.2),  # Thai, Lao
    ("\u0f00-\u0fff\u1000-\u109f\u1780-\u17ff", 5.0),  # Tibetan, Burmese, Khmer
)
_RUNS = [(re.compile(f"[{letters}]+"), length) for letters, length in _UNSPACED]
_MAY_BE_UNSPACED = re.compile("[\u0e00-\u17ff\u3041-\U0003ffff]")
_LETTER = re.compile(r"\w")


def plain_text(simplified_html: str) -> str:
    """A blank line between paragraphs, a line for each item or row, and a tab between cells."""
    parts = _TAG.split(simplified_html)
    out = [unescape(parts[0])]
    breaks, tabs, cells_open, cells_seen, space = 0, 0, 0, 0, ""
    for closing, tag, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        if tag in ("td", "th"):
            cells_open += -1 if closing else 1
            tabs += bool(cells_seen and not closing)
            cells_seen += 1
        elif cells_open and (tag in _PARAGRAPHS or tag in _LINES):
            space = " "
        elif tag in _PARAGRAPHS or tag in _LINES:
            breaks = max(breaks, 2 if tag in _PARAGRAPHS else 1)
            tabs = cells_seen = 0
        if text:
            out += "\n" * breaks, "\t" * tabs, "" if breaks or tabs else space, unescape(text)
            breaks, tabs, space = 0, 0, ""
    return "".join(out).strip("\n")


def count_words(text: str) -> int:
    """Words between spaces, plus an estimate for the scripts that have no spaces.

    >>> count_words("High water — at six."), count_words("明天六点涨潮。")
    (4, 4)
    """
    estimate = 0.0
    if not text.isascii() and _MAY_BE_UNSPACED.search(text):
        for run, word_length in _RUNS:
            rest, runs = run.subn(" ", text)
            estimate += max(runs / 2, (len(text) - len(rest) + runs) / word_length)
            text = rest
    words = text.split()
    marks = list(filterfalse(_LETTER.search, filterfalse(str.isalnum, words)))
    return len(words) - len(marks) + (max(1, round(estimate)) if estimate else 0)
