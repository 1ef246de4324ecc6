"""Finding the words of a page that move by themselves, as "2 hours ago" and "1,204 views" do."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import Element, collapse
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
_INLINE = "time, relative-time, time-ago, span, small, abbr, a"
_ABOUT = ", ".join(
    f"[class*={name} i]" for name in ("meta", "info", "stat", "byline", "head", "foot")
)
_PLACES_OF_DATA = f"""code, :is(li, td):not([class], :has(a, time, span, small, div, br, img),
    :is(header, footer, {_ABOUT}) > *, :is(header, footer, {_ABOUT}) > * > *)"""
_SHORT_AGE = re.compile(r"\d{1,3} ?[smhdwy]")
_LONGEST_DATUM = 200
_MOST_WORDS = 10
_LONGEST_BLOCK = 5000
_MOST_STATED = 100


def find_drift(text: str, document: Document) -> tuple[frozenset[str], tuple[str, ...]]:
    """The phrases that are labels, and the stretches of sentences that hold one of those too.

    "Posted 2 hours ago" is a label. In "The fire began 2 hours ago." the figure is the author's.
    """
    middle = len(text) // 2
    guessed = guess_language(text[max(0, middle - 500) : middle + 500])
    codes = document.lang.lower().partition("-")[0], guessed, "en"
    phrases = phrases_for(*codes if document.lang else languages())
    pattern = _pattern(phrases.languages)
    labels: set[str] = set()
    sentences: list[tuple[str, re.Match[str]]] = []
    for line in _lines_with_a_stem(text, phrases.languages):
        for part in map(collapse, _BREAK.split(line) if pattern.search(fold(line)) else ()):
            found = list(pattern.finditer(fold(part)))
            if found and _is_label(part, found, phrases):
                labels.update(part[each.start() : each.end()] for each in found)
            else:
                sentences += [(part, each) for each in found]
    inline = _inline_labels(document, pattern) if sentences else {}
    labels.update(inline.values())
    labels -= _data(document, pattern, phrases) if labels else set()
    labels.update(
        filter(_SHORT_AGE.fullmatch, (each.text for each in document.tree.select("time")))
    )
    stated = (
        _with_neighbour(part, each.start(), each.end())
        for part, each in sentences
        if part[each.start() : each.end()] in labels
    )
    kept = [each for each in dict.fromkeys(stated) if each not in inline]
    return frozenset(labels), tuple(kept[:_MOST_STATED])


def _lines_with_a_stem(text: str, codes: tuple[str, ...]) -> list[str]:
    folded, table, starts = fold(text), read_table("drift"), {}
    for stem in (stem for code in codes for stem in table.get(code, {}).get("stems", ())):
        end = 0
        while (at := folded.find(stem, end)) >= 0:
            end = end if (end := folded.find("\n", at)) >= 0 else len(text)
            starts[folded.rfind("\n", 0, at) + 1] = end
    return [text[start:end] for start, end in sorted(starts.items())]


def _is_label(part: str, found: list[re.Match[str]], phrases: Phrases) -> bool:
    others = len(_WORD.findall(part)) - sum(len(_WORD.findall(each[0])) for each in found)
    if others <= 1:
        return True
    has_age = any(each["age"] for each in found)
    if others > _MOST_WORDS:
        is_signature = part.endswith(f", {found[-1][0]}")
        says_when = others <= 2 * _MOST_WORDS and phrases.search("updated", part)
        return has_age and bool(is_signature or says_when)
    if _opens_as_label(part, phrases):
        return True
    # "Up to 10,000 views a month" has no full stop either, so a count alone is not enough.
    return has_age and not part.endswith((*".!?。！？", '."', ".”"))


def _inline_labels(document: Document, pattern: re.Pattern[str]) -> dict[str, str]:
    """Those that are a whole element, as a post's <time> is, each under the stretch around it."""
    by_block: defaultdict[Element, set[str]] = defaultdict(set)
    for element in document.tree.select(_INLINE):
        if len(text := element.text) < 40 and pattern.fullmatch(fold(label := collapse(text))):
            by_block[element.closest("p, li, td, dd, div, body") or element].add(label)
    found = {}
    for block, labels in by_block.items():
        for part in _BREAK.split(collapse(block.text[:_LONGEST_BLOCK])):
            for each in pattern.finditer(fold(part := part.strip())):
                if (label := part[each.start() : each.end()]) in labels:
                    found[_with_neighbour(part, each.start(), each.end())] = label
    return found


def _data(document: Document, pattern: re.Pattern[str], phrases: Phrases) -> set[str]:
    """Those that are code, or all but alone in a bare item or cell, as in a list of prices."""
    found = set()
    for element in document.tree.select(_PLACES_OF_DATA):
        text = collapse(element.text[:_LONGEST_DATUM])
        if (first := pattern.search(fold(text))) and not _opens_as_label(text, phrases):
            found.add(text[first.start() : first.end()])
    return found


def _opens_as_label(part: str, phrases: Phrases) -> bool:
    return any(phrases.starts(key, part.lstrip("*# ")) for key in ("published", "updated", "by"))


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
