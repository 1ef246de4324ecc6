"""Text as arrays of word keys, with no Python step for each word.

A word's key is its first eight bytes of lower-case UTF-8, read as one integer. Chinese and Japanese
have no spaces, so there each character starts a word that takes in the next one.
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# The kinds of byte. Those from LOWER on make up words; UNSPACED starts a word of its own.
SPACE, STOP, COMMA, COLON, QUOTE, DIVIDER, BRACKET, MONEY, SIGN, TRAIL = range(10)
LOWER, UPPER, DIGIT, FOREIGN, UNSPACED = range(10, 15)
KINDS = 15
MOST_CONCEPTS = 22
_UNSPACED_BYTES = 3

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
_GREEK_ACCENTS = str.maketrans("ΆΈΉΊΌΎΏ", "ΑΕΗΙΟΥΩ")  # words in capitals have none
_AROUND_BREAK = np.array([[1], [-1], [-2], [-3]])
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


@dataclass(slots=True)
class Words:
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
    slots = np.arange(0, len(lines) * KINDS, KINDS).repeat(breaks[1:] - breaks[:-1])
    slots += kinds[1:-8]
    counts = np.bincount(slots, minlength=len(lines) * KINDS).reshape(-1, KINDS)

    in_word = kinds >= TRAIL
    alone = kinds[1:] == UNSPACED
    starts = ((in_word[1:] > in_word[:-1]) | alone).nonzero()[0] + 1
    stops = ((in_word[1:] < in_word[:-1]) | (alone & in_word[:-1])).nonzero()[0] + 1
    if not text.isascii():
        stops += _UNSPACED_BYTES * ((kinds[starts] == UNSPACED) & (kinds[stops] == UNSPACED))
    keys = keys_at(data.lower(), starts, stops)
    first, last, second_last, third_last = kinds[breaks + _AROUND_BREAK]
    # Three stops end the line, perhaps with a bracket after them.
    trails_off = (second_last == STOP) & (third_last == STOP)
    return Words(keys, starts.searchsorted(breaks), counts, first[:-1], last[1:], trails_off[1:])


def keys_at(data: bytes, starts: Array, stops: Array) -> Array:
    """The keys of these ranges of `data`, which ends with eight spare bytes."""
    windows: Array = np.ndarray(len(data) - 7, ">u8", data, strides=(1,))
    keys: Array = windows[starts] & _MASKS.take(stops - starts, mode="clip")
    return keys


def key_of(word: bytes, fill: bytes = b"\0") -> int:
    return int.from_bytes(word[:8].ljust(8, fill))


@cache
def concept_lists() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "concepts.toml").read_text("utf-8"))


@cache
def word_bits(concepts: str) -> int:
    return sum(1 << list(concept_lists()["words"]).index(name) for name in concepts.split())


def concepts_of(keys: Array) -> Array:
    """The bit of each word's concept, or 0."""
    known, bits = _word_concepts()
    found: Array = bits[rows_of(keys, known)]
    return found


@cache
def _word_concepts() -> tuple[Array, Array]:
    bit_of = {
        key_of(form.encode().lower()): 1 << number
        for number, words in enumerate(concept_lists()["words"].values())
        for word in words.split()
        for form in (word, word.capitalize(), word.upper(), word.upper().translate(_GREEK_ACCENTS))
    }
    keys = sorted(bit_of)
    return np.array(keys, np.uint64), np.array([0, *map(bit_of.get, keys)], "<u4")


def rows_of(keys: Array, vocabulary: Array) -> Array:
    """Each key's place in the sorted `vocabulary`, counted from 1; 0 for one that is not in it."""
    places = vocabulary.searchsorted(keys, "right")
    rows: Array = places * (vocabulary[places - 1] == keys)
    return rows
