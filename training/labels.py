"""Which blocks of a page are its body, from the page's true text or its listed phrases."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from htmlparse_spiders.extraction.body.outline import Outline
from training.phrases import from_phrases

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_SEED = 3
_MOST_REPEATS = 12
_MOST_NEGATIVE_WEIGHT = 4.0


@dataclass
class Labels:
    targets: np.ndarray
    """For each block, the share of its words that are body."""
    weights: np.ndarray
    """How much each block counts; 0 where the truth is unknown."""
    words: np.ndarray
    true_words: int
    """The length of the true text; 0 for a page that has only phrases."""

    def of(self, stays: np.ndarray) -> "Labels":
        """For the page with only these blocks, which counts as much as the whole one."""
        targets, weights, words = self.targets[stays], self.weights[stays], self.words[stays]
        share = targets @ words / max(self.targets @ self.words, 1)
        weights = weights * self.weights.sum() / weights.sum()
        return Labels(targets, weights, words, round(share * self.true_words))


def label(page: dict[str, Any], outline: Outline) -> Labels:
    tokens = [_WORD.findall(block.text.casefold()) for block in outline.blocks]
    words = np.array([len(block) for block in tokens], np.float32)
    if "body" not in page:
        return Labels(*from_phrases(page, outline), words, 0)
    truth = _WORD.findall(page["body"].casefold())
    targets = _matched_words(tokens, truth) / np.maximum(words, 1)
    # A block of signs alone goes with the text on both sides of it.
    for number in np.flatnonzero(words[1:-1] == 0) + 1:
        targets[number] = min(targets[number - 1], targets[number + 1])
    weights = (words + 2) ** 0.8
    inside = float(weights @ targets)
    weights /= max(inside, (float(weights.sum()) - inside) / _MOST_NEGATIVE_WEIGHT)
    return Labels(targets, weights, words, len(truth))


def _matched_words(blocks: list[list[str]], truth: list[str]) -> np.ndarray:
    """How many words of each block the truth accounts for, using each true word once.

    The longest common runs go first, so a heading beats its copy in a table of contents.
    """
    page = [word for block in blocks for word in block]
    matched, used = [False] * len(page), [False] * len(truth)
    for length, at, true_at in sorted(_common_runs(page, truth), key=lambda run: -run[0]):
        free = [n for n in range(length) if not (matched[at + n] or used[true_at + n])]
        for n in free if len(free) >= _SEED else ():
            matched[at + n] = used[true_at + n] = True
    edges = np.cumsum([0, *map(len, blocks)])
    counts = np.diff(np.cumsum([0, *matched])[edges]).astype(np.float32)

    # Blocks too short to seed a run take what is left, the nearest to matched text first.
    left = defaultdict(list)
    for position, word in enumerate(truth):
        if not used[position]:
            left[word].append(position)
    nearness = np.convolve(np.minimum(counts, 5), [1, 2, 4, 0, 4, 2, 1])[3:-3]
    for number in np.argsort(-nearness, kind="stable"):
        block = blocks[number]
        if nearness[number] and 0 < len(block) < _SEED and not counts[number]:
            for position in left[block[0]]:
                span = slice(position, position + len(block))
                if truth[span] == block and not any(used[span]):
                    used[span], counts[number] = [True] * len(block), len(block)
                    break
    return counts


def _common_runs(page: list[str], truth: list[str]) -> list[tuple[int, int, int]]:
    """The length and both positions of each longest run of words that the two share."""
    seeds = defaultdict(list)
    for position in range(len(truth) - _SEED + 1):
        seeds[tuple(truth[position : position + _SEED])].append(position)
    runs = []
    reached: dict[int, int] = {}
    for at in range(len(page)):
        for true_at in seeds.get(tuple(page[at : at + _SEED]), [])[:_MOST_REPEATS]:
            if reached.get(at - true_at, 0) > at:
                continue
            length, most = _SEED, min(len(page) - at, len(truth) - true_at)
            while length < most and page[at + length] == truth[true_at + length]:
                length += 1
            reached[at - true_at] = at + length
            runs.append((length, at, true_at))
    return runs
