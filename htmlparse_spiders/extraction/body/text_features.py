"""What a block's own text says about it."""

from typing import NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body import words as w
from htmlparse_spiders.extraction.body.declared import declared_text
from htmlparse_spiders.extraction.body.outline import Block
from htmlparse_spiders.extraction.body.words import Array
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import collapse

OPENING_WORDS = 7
# The first columns compare a block with what the page declares. Training blanks them at times.
DECLARED_BODY_COLUMNS = slice(0, 2)
DESCRIPTION_COLUMNS = slice(2, 4)
LINK_SHARE_COLUMN = 4

_ENDINGS = np.array([w.STOP, w.COLON, w.QUOTE, w.DIGIT, w.DIVIDER, w.BRACKET])[:, None]
_OPENINGS = np.array([w.LOWER, w.DIGIT, w.QUOTE, w.SIGN])[:, None]
_COUNTED = [w.STOP, w.COMMA, w.COLON, w.QUOTE, w.DIVIDER, w.BRACKET, w.MONEY, w.SIGN, w.DIGIT]
_SHARED = [w.UPPER, w.DIGIT, w.STOP, w.SIGN]
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Cues(NamedTuple):
    """What the rules read of each block's text, after the network has spoken."""

    declared: Array
    """The share of it that the page's JSON-LD has too."""
    title_match: Array
    copies: Array
    """How many blocks have this very text."""
    is_repeat: Array
    concepts: Array
    """A row for each concept: whether a word of it is among the block's first."""


class TextFeatures(NamedTuple):
    rows: list[Array]
    """Stacks of rows, with a column for each block."""
    size: Array
    """Length, in letters of an alphabet: a Chinese character counts for nearly three."""
    prose: Array
    """How much of that length reads as sentences."""
    link_share: Array
    title_match: Array
    has_price: Array
    cues: Cues
    opening_keys: Array
    opening_edges: Array
    """The first words of each block."""


def text_features(document: Document, blocks: list[Block]) -> TextFeatures:
    texts = [block.text for block in blocks]
    words = w.words_of([*texts, *_declared_lines(document)])
    count, edges = len(blocks), words.edges
    kinds = words.kind_counts[:count].T.astype(np.float32)
    chars = kinds.sum(0) - kinds[w.TRAIL]
    size = chars + 1.8 * kinds[w.UNSPACED]
    link_share = np.minimum(
        np.array([block.link_chars for block in blocks]) / np.maximum(chars - 1, 1), 1
    )
    prose = size * (1 - link_share) * np.clip((size - 30) / 90, 0, 1)

    lengths = edges[1 : count + 1] - edges[:count]
    keys = words.keys[: edges[count]]
    block_of_word = np.repeat(np.arange(count), lengths)
    per_word = 1 / np.maximum(lengths, 1)

    def total(values: Array) -> Array:
        return np.bincount(block_of_word, values, count)

    # Words are told apart by a short hash: a rare clash costs less than sorting them would.
    slots = (words.keys.byteswap() * _MIX >> np.uint64(50)).astype(np.intp)
    own = slots[: len(keys)]

    def shared_with(line: int, of: Array, table_size: int) -> Array:
        table = np.zeros(table_size, bool)
        table[of[edges[count + line] : edges[count + line + 1]]] = True
        return total(table[of[: len(keys)]])

    title_words, description_words, declared_words = np.diff(edges[count:])
    in_title, in_description = shared_with(0, slots, 1 << 14), shared_with(1, slots, 1 << 14)
    in_declared = np.zeros(count)
    if declared_words > 30:
        pairs = slots * 8191
        pairs[:-1] += slots[1:]
        # A block's last word pairs with the next block's first, so one match alone may be chance.
        in_declared = shared_with(2, pairs & 0x3FFFF, 1 << 18) / np.maximum(lengths - 1, 1.5)
    title_match = 2 * np.minimum(in_title, title_words) / (lengths + title_words + 1)
    # How often the page's other prose uses the block's words: its topic, and its small words.
    word_weight = (prose / size)[block_of_word]
    usage = np.bincount(own, word_weight, 1 << 14)[own] - word_weight
    is_long = (keys & np.uint64(0xFF0000)) > 0

    places: dict[str, int] = {}
    first_copy = np.fromiter(map(places.setdefault, texts, range(count)), np.intp, count)
    copies = np.bincount(first_copy)[first_copy]
    is_repeat = first_copy < np.arange(count)

    is_opening = np.arange(len(keys)) - edges[block_of_word] < OPENING_WORDS
    opening_keys = keys[is_opening]

    concepts = _concept_rows(opening_keys, block_of_word[is_opening], count)

    single_rows = [
        np.minimum(in_declared, 1),
        np.full(count, declared_words > 30 and bool(document.linked_data.article_body)),
        in_description * per_word,
        np.minimum(in_description / (description_words + 1), 1) * in_description * per_word,
        link_share,
        link_share > 0.9,
        link_share > 0,
        in_title * per_word,
        title_match,
        np.log(size) / 2 - 1.5,
        np.minimum(size, 200) / 100,
        np.log1p(prose) / 4,
        np.minimum(kinds[w.UPPER] * per_word, 1.5),
        words.trails_off[:count],
        total(np.log1p(np.abs(usage))) * per_word / 2,
        total(is_long & (usage > 0.9)) / (total(is_long) + 1),
        np.log(copies) / 2,
        is_repeat,
    ]
    rows: list[Array] = [
        np.array(single_rows, np.float32),
        np.log1p(kinds[_COUNTED]) / 2,
        np.sqrt(kinds[_SHARED] / chars) * 2,
        words.last_kinds[:count] == _ENDINGS,
        words.first_kinds[:count] == _OPENINGS,
        concepts,
    ]
    has_price = (kinds[w.MONEY] > 0) & (size < 80)
    opening_edges = np.concatenate([[0], np.minimum(lengths, OPENING_WORDS).cumsum()])
    cues = Cues(in_declared, title_match, copies, is_repeat, concepts > 0)
    return TextFeatures(
        rows, size, prose, link_share, title_match, has_price, cues, opening_keys, opening_edges
    )


def _declared_lines(document: Document) -> tuple[str, str, str]:
    """The title, description and body that the page declares."""
    meta = document.meta
    title = meta.get("og:title", [document.title])[0]
    description = (meta.get("og:description") or meta.get("description") or [""])[0]
    body = declared_text(document.linked_data)
    return collapse(title), collapse(description), body.replace("\n", " ")


def _concept_rows(keys: Array, block_of_key: Array, count: int) -> Array:
    """For each concept, which blocks have a word of it."""
    concept_keys, concepts, concept_count = w.word_concepts()
    found = w.rows_of(keys, concept_keys)
    cues = found.nonzero()[0]
    rows = np.zeros((concept_count, count), np.float32)
    rows[concepts[found[cues] - 1], block_of_key[cues]] = 1
    return rows
