"""The words of many languages that the rules look for: one TOML file to a language.

Each key of a file is a list of lower-case regular expressions; `en.toml` says what the keys mean.
"""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

_FOLDER = files(__name__)  # also inside a Scrapyd egg
_LONGEST_LABEL = 120
_EDGES = " \t\n:：.!?-–—|•·*()[]【】「」<>»«›\"'"
# Scripts that put no space between a word and the next, or its particle.
_UNSPACED = frozenset({"ja", "zh", "ko", "shops_unspaced"})
_NOT_LATIN = re.compile("[а-я\u3041-\ud7a3]")
_SCRIPTS = (
    ("ja", re.compile("[\u3041-\u30fa]{2}")),
    ("ko", re.compile("[\uac00-\ud7a3]{2}")),
    ("zh", re.compile("[\u4e00-\u9fa5]{4}")),
    ("ru", re.compile("[а-я]{4}")),
)


class Phrases:
    """Matches text against the phrases of a few languages."""

    def __init__(self, languages: tuple[str, ...]) -> None:
        self.languages = languages
        self._compiled: dict[str, list[re.Pattern[str]]] = {}

    def search(self, key: str, text: str) -> re.Match[str] | None:
        """The first phrase in `text`. Offsets in the match hold for `text` too."""
        text, first = fold(text), None
        for pattern in self._patterns(key):
            match = pattern.search(text)
            if match and (first is None or match.start() < first.start()):
                first = match
        return first

    def starts(self, key: str, text: str) -> re.Match[str] | None:
        """The longest phrase that opens `text`."""
        text, longest = fold(text[:300]), None
        for pattern in self._patterns(key):
            match = pattern.match(text)
            if match and (longest is None or match.end() > longest.end()):
                longest = match
        return longest

    def is_all(self, key: str, text: str) -> bool:
        """Whether `text` is one phrase and nothing else, but for punctuation at its ends."""
        if len(text) > _LONGEST_LABEL:
            return False
        text = fold(text).strip(_EDGES)
        for pattern in self._patterns(key):  # noqa: SIM110 (twice as fast as `any`)
            if pattern.fullmatch(text):
                return True
        return False

    def split(self, key: str, text: str) -> list[str]:
        """The stretches of `text` between the phrases."""
        parts = []
        while (match := self.search(key, text)) and match.end():
            parts.append(text[: match.start()])
            text = text[match.end() :]
        return [*parts, text]

    def mentioning(self, key: str, texts: list[str]) -> list[int]:
        """Which of `texts` may hold a phrase under `key`: a quick sieve.

        They hold one of the plain strings under "`key`_stems". Without those, any text may.
        """
        tables = [table for table in map(read_table, self.languages) if key in table]
        if not all(f"{key}_stems" in table for table in tables):
            return list(range(len(texts)))
        whole = "\n".join(texts)
        present = [stem for table in tables for stem in table[f"{key}_stems"] if stem in whole]
        return sorted({n for stem in present for n, text in enumerate(texts) if stem in text})

    def month(self, word: str) -> int | None:
        word = fold(word)
        return next((n for code in self.languages if (n := _months(code).get(word))), None)

    def _patterns(self, key: str) -> list[re.Pattern[str]]:
        if key not in self._compiled:
            self._compiled[key] = [
                _pattern(code, key) for code in self.languages if key in read_table(code)
            ]
        return self._compiled[key]


def fold(text: str) -> str:
    """`text` in lower case with plain apostrophes, and as long as it was."""
    if text.isascii():
        return text.lower()
    return text.replace("İ", "i").lower().replace("’", "'")


@lru_cache(maxsize=256)
def phrases_for(*codes: str) -> Phrases:
    """The phrases of those of these languages that we have; English if we have none."""
    return Phrases(tuple(code for code in dict.fromkeys(codes) if code in languages()) or ("en",))


@cache
def languages() -> tuple[str, ...]:
    return tuple(sorted(file.name[:2] for file in _FOLDER.iterdir() if file.name[2:] == ".toml"))


def guess_language(text: str) -> str:
    """The language of a sample of text, by its script or its commonest words; "" if unclear."""
    text = text.lower()
    if not text.isascii() and _NOT_LATIN.search(text):
        for code, script in _SCRIPTS:
            if len(script.findall(text)) * 25 > len(text):
                return code
    if text.count(" the ") > 1:
        return "en"
    owners = _common_words()
    votes = [code for word in text.split() if word in owners for code in owners[word]]
    return max(dict.fromkeys(votes), key=votes.count, default="")


@cache
def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _pattern(code: str, key: str) -> re.Pattern[str]:
    choices = "|".join(read_table(code)[key])
    return re.compile(choices if code in _UNSPACED else rf"(?<!\w)(?:{choices})(?!\w)")


@cache
def _months(code: str) -> dict[str, int]:
    months = read_table(code).get("months", ())
    return {name: number for number, names in enumerate(months, 1) for name in names.split()}


@cache
def _common_words() -> dict[str, list[str]]:
    owners: dict[str, list[str]] = {}
    for code, words in read_table("common_words").items():
        for word in words.split():
            owners.setdefault(word, []).append(code)
    return owners
