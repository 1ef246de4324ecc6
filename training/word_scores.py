"""How far each word leans to the body, with one vote for each host.

A word gets one number for each type of page: "comment" is clutter under a story, and body in a
forum. Vectors for words did worse, by learning sites by heart.
"""

from collections import defaultdict

import numpy as np

from htmlparse_spiders.extraction.body.page_type import PAGE_TYPES, Rows
from training.examples import INNER_FOLDS, Example

# Imagined hosts on which every word is ordinary; they keep a rare word near zero.
_PRIOR_HOSTS = 8.0


def fit_leanings(
    examples: list[Example], rows: list[Rows], size: int
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The weights from all hosts, and for each inner fold those from the other folds' hosts."""
    by_host = defaultdict(list)
    for example, its_rows in zip(examples, rows, strict=True):
        if not example.is_variant:
            kind = PAGE_TYPES.index(example.page_type or "article")
            blocks, labels = example.features.text.block_of_opening, example.labels
            uses = its_rows.words, labels.targets[blocks], labels.weights[blocks]
            by_host[example.inner_fold, kind, example.host].append(uses)
    votes = np.zeros((INNER_FOLDS, 2, len(PAGE_TYPES), size + 1))
    for (fold, kind, _), uses in by_host.items():
        used, targets, weights = map(np.concatenate, zip(*uses, strict=True))
        total = np.bincount(used, weights, size + 1)
        inside = np.bincount(used, weights * targets, size + 1)
        votes[fold, :, kind] += [inside, total] / (total + 0.02)
    return _leanings(*votes.sum(0)), [_leanings(*(votes.sum(0) - its)) for its in votes]


def _leanings(inside: np.ndarray, total: np.ndarray) -> np.ndarray:
    """For each word and page type, the log odds of body against the usual odds.

    On a type of page where few hosts use a word, it leans as it does on all pages.
    """
    usual = inside.sum() / total.sum()
    overall = (inside.sum(0) + _PRIOR_HOSTS * usual) / (total.sum(0) + _PRIOR_HOSTS)
    share = (inside + _PRIOR_HOSTS * overall) / (total + _PRIOR_HOSTS)
    odds = np.log(share / (1 - share) * (1 - usual) / usual)
    odds[:, 0] = 0
    # Faint leanings shrink, or many ordinary words would add up to a strong one.
    return (odds * np.abs(odds).clip(max=1)).T.astype(np.float32)
