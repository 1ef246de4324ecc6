"""How far each word leans to the body, with one vote for each host."""

from collections import defaultdict

import numpy as np

from htmlparse_spiders.extraction.body.features import Rows
from training.examples import INNER_FOLDS, Example

# Imagined hosts on which every word is ordinary; they keep a rare word near zero.
_PRIOR_HOSTS = 8.0

Weights = dict[str, np.ndarray]


def fit_leanings(
    examples: list[Example], rows: list[Rows], sizes: dict[str, int]
) -> tuple[Weights, list[Weights]]:
    """The weights from all hosts, and for each inner fold those from the other folds' hosts."""
    by_host = defaultdict(list)
    for example, its_rows in zip(examples, rows, strict=True):
        if not example.is_variant:
            by_host[example.host].append((example, its_rows))
    votes = {name: np.zeros((INNER_FOLDS, 2, sizes[name] + 1)) for name in ("names", "words")}
    for pages in by_host.values():
        for name, uses in (("names", _name_uses), ("words", _word_uses)):
            used, targets, weights = map(
                np.concatenate, zip(*(uses(*page) for page in pages), strict=True)
            )
            total = np.bincount(used, weights, sizes[name] + 1)
            inside = np.bincount(used, weights * targets, sizes[name] + 1)
            votes[name][pages[0][0].inner_fold] += np.array([inside, total]) / (total + 0.02)

    def weights_without(fold: int | None) -> Weights:
        return {
            name: _leanings(*(its.sum(0) - (0 if fold is None else its[fold])))
            for name, its in votes.items()
        }

    return weights_without(None), [weights_without(fold) for fold in range(INNER_FOLDS)]


def _leanings(inside: np.ndarray, total: np.ndarray) -> np.ndarray:
    """Each word's log odds against the usual odds: a column for gains, and one for losses."""
    usual = inside.sum() / total.sum()
    share = (inside + _PRIOR_HOSTS * usual) / (total + _PRIOR_HOSTS)
    odds = np.log(share / (1 - share) * (1 - usual) / usual)
    odds[0] = 0
    # Faint leanings shrink, or many ordinary words would add up to a strong one.
    odds *= np.abs(odds).clip(max=1)
    return np.stack([odds.clip(min=0), odds.clip(max=0)], 1).astype(np.float32)


def _word_uses(example: Example, rows: Rows) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each use of a word: its row, how much of its block is body, and that block's weight."""
    lengths, labels = np.diff(example.features.word_edges), example.labels
    return rows.words, labels.targets.repeat(lengths), labels.weights.repeat(lengths)


def _name_uses(example: Example, rows: Rows) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    labels, groups, names = example.labels, example.features.groups, example.features.names
    own = np.stack([labels.weights * labels.targets, labels.weights], 1)
    of_unit = np.concatenate([own, own, groups.sums(own)]).repeat(np.diff(names.unit_edges), 0)
    inside, total = (
        np.bincount(names.unit_names, column, len(names.edges) - 1).repeat(np.diff(names.edges))
        for column in of_unit.T
    )
    return rows.names, inside / (total + 1e-9), np.minimum(total.clip(0), 0.1)
