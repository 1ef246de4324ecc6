"""A line under a picture that is its caption, though no markup says so."""

import re
from collections.abc import Callable

# These read our own output, in which text holds no "<" or ">".
_PICTURE_AND_LINE = re.compile(
    r"<p>((?:<a [^>]*>)?<img [^>]*>(?:</a>)?)(?:</p><p>|<br>| )?"
    r"((?:[^<]|<(?!/?p>|img )[^>]*>){1,300}+)</p>"
)
_ALL_IN_ITALICS = re.compile(r"<em>(?:(?!</em>).)*</em>\.?")
_CREDIT_SIGN = re.compile(r"[©(（|/]|\w ?[:：] ?\w| (?:by|via|from) [A-Z]|ourtesy")
_TAG = re.compile(r"<[^>]*>")
_LONGEST_IN_ITALICS = 160


def with_figures(markup: str, has_credit: Callable[[str], bool]) -> str:
    def figure(found: re.Match[str]) -> str:
        picture, line = found.groups()
        text = _TAG.sub("", line)
        is_set_apart = len(text) <= _LONGEST_IN_ITALICS and _ALL_IN_ITALICS.fullmatch(line)
        runs_on = text.endswith(":") or markup.startswith("<p><em>", found.end())
        is_caption = (is_set_apart and not runs_on) or (
            _CREDIT_SIGN.search(text) and has_credit(text)
        )
        return (
            f"<figure>{picture}<figcaption>{line}</figcaption></figure>" if is_caption else found[0]
        )

    return _PICTURE_AND_LINE.sub(figure, markup)
