"""Finding the words of a page that move by themselves, as "2 hours ago" and "1,204 views" do."""

import re
from functools import cache, lru_cache

from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import collapse
from htmlparse_spiders.extraction.phrases import (
    Phrases,
    fold,
    guess_language,
    languages,
    phrases_for,
    read_table,
)

_NUMBER = r"(?<![\d.,])\d{1,9}(?:[., ]\d{3}){0,3}(?:[.,]\d\d?)? ?[km万]?"
# Between sentences, a table's cells, and the parts of a line such as "Ann Lee | 2 hours ago".
_BREAK = re.compile(r"(?<=[^\W\d]{3}[.!?]) |(?<=\d[.!?]) (?=\D)|(?<=[。！？])|  +| [-–—] |[|·•()]")
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\u3040-\u9fff]+")
_INLINE = "time, relative-time, time-ago, span, small, abbr"
_MOST_WORDS = 10


def find_drift(text: str, document: Document) -> tuple[list[str], list[str]]:
    """The phrases that are labels, and the stretches of sentences that hold one of those too.

    "Posted 2 hours ago" is a label. In "The fire began 2 hours ago." the figure is the author's.
    """
    middle = len(text) // 2
    guessed = guess_language(text[max(0, middle - 500) : middle + 500])
    codes = document.lang.lower().partition("-")[0], guessed, "en"
    phrases = phrases_for(*codes if document.lang else languages())
    pattern = _pattern(phrases.languages)
    labels: dict[str, None] = {}
    sentences: list[tuple[str, re.Match[str]]] = []
    for line in filter(lambda line: pattern.search(fold(line)), text.splitlines()):
        for part in map(collapse, _BREAK.split(line)):
            found = list(pattern.finditer(fold(part)))
            if found and _is_label(part, found, phrases):
                labels |= dict.fromkeys(part[each.start() : each.end()] for each in found)
            else:
                sentences += [(part, each) for each in found]
    inline = _inline_labels(document, pattern) if sentences else {}
    labels |= dict.fromkeys(inline.values())
    stated = (
        _with_neighbour(part, each.start(), each.end())
        for part, each in sentences
        if part[each.start() : each.end()] in labels
    )
    return list(labels), [each for each in dict.fromkeys(stated) if each not in inline]


def _is_label(part: str, found: list[re.Match[str]], phrases: Phrases) -> bool:
    others = len(_WORD.findall(part)) - sum(len(_WORD.findall(each[0])) for each in found)
    if others <= 1:
        return True
    if others > _MOST_WORDS:
        return False
    if any(phrases.starts(key, part.lstrip("*# ")) for key in ("published", "updated", "by")):
        return True
    # "Up to 10,000 views a month" has no full stop either, so a count alone is not enough.
    return any(each["age"] for each in found) and not part.endswith((*".!?。！？", '."', ".”"))


def _inline_labels(document: Document, pattern: re.Pattern[str]) -> dict[str, str]:
    """Those that are a whole element, as a post's <time> is, each under the stretch around it."""
    found = {}
    for element in document.tree.select(_INLINE):
        if len(text := element.text) < 40 and pattern.fullmatch(fold(label := collapse(text))):
            block = element.closest("p, li, td, dd, div, body") or element
            for part in map(collapse, _BREAK.split(collapse(block.text[:2000]))):
                if (start := part.find(label)) >= 0:
                    found[_with_neighbour(part, start, start + len(label))] = label
                    break
    return found


def _with_neighbour(part: str, start: int, end: int) -> str:
    return part[max(0, start - 10) : end] if start else part[: end + 10]


@lru_cache(maxsize=64)
def _pattern(codes: tuple[str, ...]) -> re.Pattern[str]:
    ages, counts = (
        "|".join(filter(None, (_choices(code, key) for code in codes))) for key in ("age", "count")
    )
    return re.compile(f"(?P<age>{ages})|{counts.replace('#', _NUMBER)}")


@cache
def _choices(code: str, key: str) -> str:
    own = read_table("drift").get(code, {}).get(key)
    choices = "|".join([own] * bool(own) + read_table(code).get("ago", []) * (key == "age"))
    return choices and (choices if code in ("ja", "ko", "zh") else rf"\b(?:{choices})\b")
