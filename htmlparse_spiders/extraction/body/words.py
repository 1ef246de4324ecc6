"""Text as arrays of word keys, with no Python step for each word.

A word's key is its first eight bytes of lower-case UTF-8, read as one integer.
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# The kinds of byte. Those from LOWER on make up words; UNSPACED starts a word of its own.
SPACE, STOP, COMMA, COLON, QUOTE, DIVIDER, BRACKET, MONEY, SIGN, TRAIL = range(10)
LOWER, UPPER, DIGIT, FOREIGN, UNSPACED = range(10, 15)
KINDS = 15

_PLAIN_SIGNS = {
    **dict.fromkeys("。．！？।؟։", ". "),
    **dict.fromkeys("，、،；", ", "),
    **dict.fromkeys("“”„«»「」", '"'),
    **dict.fromkeys("·•›→｜", "|"),
    **dict.fromkeys("€£¥₹", "$"),
    **dict.fromkeys("–—", "-"),
    **dict.fromkeys("‘’", "'"),
    "：": ":",
    "…": "...",
}
_MASKS = np.array([(1 << 64) - (1 << 8 * (8 - length)) for length in range(9)], np.uint64)


def _kind(byte: int) -> int:
    if byte >= 0x80:
        return TRAIL if byte < 0xC0 else UNSPACED if 0xE3 <= byte <= 0xE9 else FOREIGN
    sign = chr(byte)
    if sign.isalnum():
        return DIGIT if sign.isdigit() else UPPER if sign.isupper() else LOWER
    signs = (" \n", ".!?", ",;", ":", '"', "|/>", "()[]{}", "$%")
    return next((kind for kind, members in enumerate(signs) if sign in members), SIGN)


_KIND_OF_BYTE = bytes(map(_kind, range(256)))


class Words(NamedTuple):
    keys: Array
    """Every word of every line, in order."""
    edges: Array
    """Where each line's words start, and where the last line's end."""
    kind_counts: Array
    """For each line, how many bytes it has of each kind."""
    first_kinds: Array
    last_kinds: Array
    trails_off: Array


def words_of(lines: list[str]) -> Words:
    """The words of `lines`, which hold no line breaks."""
    text = "\n".join(lines)
    if not text.isascii():
        for sign in [sign for sign in _PLAIN_SIGNS if sign in text]:
            text = text.replace(sign, _PLAIN_SIGNS[sign])
        text = text.replace(" \n", "\n")
    data = b"\n" + text.encode("utf-8", "replace") + b"\n" + b" " * 8
    kinds = np.frombuffer(data.translate(_KIND_OF_BYTE), np.uint8)
    breaks = (np.frombuffer(data, np.uint8) == 10).nonzero()[0]
    slots = np.repeat(np.arange(0, len(lines) * KINDS, KINDS), breaks[1:] - breaks[:-1])
    slots += kinds[1:-8]
    counts = np.bincount(slots, minlength=len(lines) * KINDS).reshape(-1, KINDS)

    in_word = kinds >= TRAIL
    alone = kinds[1:] == UNSPACED
    starts = ((in_word[1:] > in_word[:-1]) | alone).nonzero()[0] + 1
    stops = ((in_word[1:] < in_word[:-1]) | (alone & in_word[:-1])).nonzero()[0] + 1
    keys = keys_at(data.lower(), starts, stops)
    last_kinds = kinds[breaks[1:] - 1]
    # Three stops end the line, perhaps with a bracket after them.
    trails_off = (kinds[breaks[1:] - 2] == STOP) & (kinds[breaks[1:] - 3] == STOP)
    return Words(
        keys, starts.searchsorted(breaks), counts, kinds[breaks[:-1] + 1], last_kinds, trails_off
    )


def keys_at(data: bytes, starts: Array, stops: Array) -> Array:
    """The keys of these ranges of `data`, which ends with eight spare bytes."""
    windows: Array = np.ndarray(len(data) - 7, ">u8", data, strides=(1,))
    keys: Array = windows[starts] & _MASKS[np.minimum(stops - starts, 8)]
    return keys


def key_of(word: bytes, fill: bytes = b"\0") -> int:
    return int.from_bytes(word[:8].ljust(8, fill))


@cache
def concept_lists() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "concepts.toml").read_text("utf-8"))


@cache
def word_concepts() -> tuple[Array, Array, int]:
    """The sorted keys of the words that have a concept, each one's concept, and how many exist."""
    groups = concept_lists()["words"].values()
    concept_of = {
        key_of(form.encode().lower()): number
        for number, words in enumerate(groups)
        for word in words.split()
        for form in (word, word.capitalize())
    }
    keys = sorted(concept_of)
    return np.array(keys, np.uint64), np.array([concept_of[key] for key in keys]), len(groups)


def rows_of(keys: Array, vocabulary: Array) -> Array:
    """Each key's place in the sorted `vocabulary`, counted from 1; 0 for one that is not in it."""
    places = vocabulary.searchsorted(keys, "right")
    rows: Array = places * (vocabulary[places - 1] == keys)
    return rows
