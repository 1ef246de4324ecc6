"""Text and class names as arrays of word keys, with no Python step for each word of text.

A word's key is its first eight bytes of lower-case UTF-8, read as one integer.
"""

import re
import tomllib
from functools import cache, lru_cache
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
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)
_NAME_BYTES = bytes(
    byte if (chr(byte).isalpha() and byte < 128) or byte == 1 else 32 for byte in range(256)
)
_NAME_PART = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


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


def words_of(lines: list[str]) -> Words:
    """The words of `lines`, which hold no line breaks."""
    text = "\n".join(lines)
    if not text.isascii():
        for sign, plain in _PLAIN_SIGNS.items():
            if sign in text:
                text = text.replace(sign, plain)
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
    windows: Array = np.ndarray(len(data) - 7, "<u8", data.lower(), strides=(1,))
    keys = windows[starts] & _MASKS[np.minimum(stops - starts, 8)]
    return Words(
        keys, starts.searchsorted(breaks), counts, kinds[breaks[:-1] + 1], kinds[breaks[1:] - 1]
    )


def key_of(word: str) -> int:
    return int.from_bytes(word.encode()[:8], "little")


def name_keys(names: list[str]) -> tuple[Array, Array]:
    """The keys of the words in each of `names` and of their concepts, and each name's edges."""
    data = " \x01 ".join(names).encode("ascii", "replace")
    if data.count(1) >= len(names):
        return name_keys([name.replace("\x01", " ") for name in names])
    packed = b"".join(map(_packed_keys, [b"\x01", *data.translate(_NAME_BYTES).split(), b"\x01"]))
    keys = np.frombuffer(packed, "<u8")
    dividers = (keys == 0).nonzero()[0]
    return keys[keys != 0], dividers - np.arange(len(dividers))


@lru_cache(maxsize=50_000)
def _packed_keys(word: bytes) -> bytes:
    if word == b"\x01":
        return bytes(8)
    keys = []
    for part in _NAME_PART.findall(word[:60].decode()):
        if len(part) > 2 or part.lower() == "ad":
            keys.append(part.lower())
            keys += [f"={match.lastgroup}" for match in _name_concepts().finditer(part.lower())]
    return b"".join(key.encode()[:8].ljust(8, b"\0") for key in keys)


@cache
def _concepts() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("concepts.toml").read_text("utf-8"))


@cache
def _name_concepts() -> re.Pattern[str]:
    return re.compile(
        "|".join(f"(?P<{name}>{words})" for name, words in _concepts()["names"].items())
    )


@cache
def word_concepts() -> tuple[Array, Array, int]:
    """The sorted keys of the words that have a concept, each one's concept, and how many exist."""
    groups = _concepts()["words"].values()
    concept_of = {
        key_of(form.encode().lower().decode()): number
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
