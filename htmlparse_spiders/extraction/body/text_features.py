"""What a block's own text says about it."""

from dataclasses import dataclass

import numpy as np

from htmlparse_spiders.extraction.body import words as w
from htmlparse_spiders.extraction.body.declared import declared_text
from htmlparse_spiders.extraction.body.outline import Block
from htmlparse_spiders.extraction.body.words import Array
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import collapse

OPENING_WORDS = 7
# The first rows compare a block with what the page declares. Training blanks them at times.
DECLARED_BODY_ROWS = slice(0, 2)
DESCRIPTION_ROWS = slice(2, 4)

# Only this much is read of a long block's start and end.
_HEAD, _TAIL = 130, 10
_COUNTED = np.array(
    [w.STOP, w.COMMA, w.COLON, w.QUOTE, w.DIVIDER, w.BRACKET, w.MONEY, w.SIGN, w.DIGIT, w.UPPER]
)
_ENDINGS = (w.STOP, w.COLON, w.QUOTE, w.DIGIT, w.DIVIDER, w.BRACKET)
_OPENINGS = (w.LOWER, w.DIGIT, w.QUOTE, w.SIGN)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_SLOT_BITS = 14


def _bit_of_kind(kinds: tuple[int, ...], first_bit: int) -> Array:
    bits = np.zeros(w.KINDS, "<u4")
    bits[list(kinds)] = 1 << first_bit + np.arange(len(kinds))
    return bits


_ENDING_BITS = _bit_of_kind(_ENDINGS, w.MOST_CONCEPTS)
_OPENING_BITS = _bit_of_kind(_OPENINGS, w.MOST_CONCEPTS + len(_ENDINGS))


@dataclass(slots=True)
class TextFeatures:
    """Each has a number for each block."""

    rows: Array
    bits: Array
    """The concepts among its first words, and how it opens and ends."""
    size: Array
    """Length, in letters of an alphabet: a Chinese character counts for nearly three."""
    prose: Array
    """How much of that length reads as sentences."""
    link_share: Array
    title_match: Array
    has_price: Array
    declared: Array
    """The share of it that the page's JSON-LD has too."""
    copies: Array
    """How many blocks have this very text."""
    is_repeat: Array
    time_step: Array
    """1 where it opens with an earlier time than the last such block, and -1 with a later."""
    opening_keys: Array
    block_of_opening: Array
    """The first words of all blocks, and the block of each."""


def text_features(document: Document, blocks: list[Block]) -> TextFeatures:
    texts, count = [block.text for block in blocks], len(blocks)
    read = [text if len(text) <= _HEAD + _TAIL else text[:_HEAD] + text[-_TAIL:] for text in texts]
    words = w.words_of([*read, *_declared_lines(document)])
    order, edges = np.arange(count), words.edges
    places: dict[str, int] = {}
    first_copy = np.fromiter(map(places.setdefault, texts, range(count)), np.intp, count)
    copies, is_repeat = np.bincount(first_copy)[first_copy], first_copy < order

    kinds = words.kind_counts[:count].T
    chars = np.fromiter(map(len, texts), float, count)
    stretch = np.maximum(chars / (_HEAD + _TAIL), 1)
    size = chars + 1 + 1.8 * stretch * kinds[w.UNSPACED]
    link_share = np.fromiter([block.link_chars for block in blocks], float, count) / chars
    prose_share = (1 - link_share) * np.minimum(np.maximum(size - 30, 0) / 90, 1)

    own_stop, title_stop, description_stop, declared_stop = edges[count:].tolist()
    lengths = edges[1 : count + 1] - edges[:count]
    block_of_word = order.repeat(lengths)
    # Words are told apart by a short hash: a rare clash costs less than sorting them would.
    slots = (words.keys.byteswap() * _MIX >> 64 - _SLOT_BITS).astype(np.intp)
    own = slots[:own_stop]

    def shared_with(start: int, stop: int, of: Array, bits: int) -> Array:
        table = np.zeros(1 << bits, bool)
        table[of[start:stop]] = True
        return np.bincount(block_of_word, table[of[:own_stop]], count)

    in_title = shared_with(own_stop, title_stop, slots, _SLOT_BITS)
    in_description = shared_with(title_stop, description_stop, slots, _SLOT_BITS)
    in_declared, is_declared = np.zeros((2, count))
    if declared_stop - description_stop > 30:
        pairs = slots * 8191
        pairs[:-1] += slots[1:]
        # A block's last word pairs with the next block's first, so one match alone may be chance.
        matches = shared_with(description_stop, declared_stop, pairs & 0x3FFFF, 18)
        in_declared = np.minimum(matches / np.maximum(lengths - 1, 1.5), 1)
        is_declared += bool(document.linked_data.article_body)
    title_words = title_stop - own_stop
    title_match = 2 * np.minimum(in_title, title_words) / (lengths * stretch + (title_words + 1))
    # How often the page's other prose uses the block's words: its topic, and its small words.
    weight = prose_share[block_of_word]
    usage = np.bincount(block_of_word, np.bincount(own, weight)[own] - weight > 0.9, count)
    of_words = np.array([in_description, in_title, usage]) / np.maximum(lengths, 1)

    is_opening = np.arange(own_stop) - edges[block_of_word] < OPENING_WORDS
    opening_keys, block_of_opening = words.keys[:own_stop][is_opening], block_of_word[is_opening]
    bits = _ENDING_BITS[words.last_kinds[:count]] | _OPENING_BITS[words.first_kinds[:count]]
    np.bitwise_or.at(bits, block_of_opening, w.concepts_of(opening_keys))

    time_step = np.zeros(count)
    timed = ((words.first_kinds[:count] == w.DIGIT) & (kinds[w.COLON] > 0)).nonzero()[0]
    if len(timed) > 2:
        hours = words.keys[edges[timed]]
        time_step[timed[1:]] = (hours[1:] < hours[:-1]) * 1.0 - (hours[1:] > hours[:-1])

    prose = size * prose_share
    rows = [
        in_declared,
        is_declared,
        np.minimum(in_description / (description_stop - title_stop + 1), 1) * of_words[0],
    ]
    other_rows = [
        link_share,
        link_share > 0.9,
        link_share > 0,
        title_match,
        np.minimum(size, 200),
        words.trails_off[:count],
        is_repeat,
        time_step,
    ]
    counts = np.concatenate([kinds.take(_COUNTED, 0), np.array([size, prose, copies, lengths])])
    return TextFeatures(
        np.concatenate([rows, of_words, other_rows, np.log1p(counts)], dtype=np.float32),
        bits,
        size,
        prose,
        link_share,
        title_match,
        (kinds[w.MONEY] > 0) & (size < 80),
        in_declared,
        copies,
        is_repeat,
        time_step,
        opening_keys,
        block_of_opening,
    )


def _declared_lines(document: Document) -> tuple[str, str, str]:
    """The title, description and body that the page declares."""
    meta = document.meta
    title = meta["og:title"][0] if "og:title" in meta else document.title
    description = (meta.get("og:description") or meta.get("description") or [""])[0]
    body = declared_text(document.linked_data)
    return collapse(title), collapse(description), body.replace("\n", " ")
