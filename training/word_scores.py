"""How far each word leans to the body, with one vote for each host."""

from collections import defaultdict

import numpy as np

from htmlparse_spiders.extraction.body.page_type import PAGE_TYPES, WordRows
from training.examples import INNER_FOLDS, Example

# Imagined hosts on which every word is ordinary; they keep a rare word near zero.
_PRIOR_HOSTS = 8.0

Weights = dict[str, np.ndarray]


def fit_word_scores(
    examples: list[Example], rows: list[WordRows], sizes: dict[str, int]
) -> tuple[Weights, list[Weights]]:
    """The weights from all hosts, and for each inner fold those from the other folds' hosts."""
    by_host = defaultdict(list)
    for example, its_rows in zip(examples, rows, strict=True):
        if not example.is_variant:
            kind = PAGE_TYPES.index(example.page_type or "article")
            by_host[example.host, kind].append((example, its_rows))
    shape = INNER_FOLDS, 2, len(PAGE_TYPES)
    votes = {name: np.zeros((*shape, sizes[name] + 1)) for name in ("names", "words")}
    for (_, kind), pages in by_host.items():
        for name, uses in (("names", _name_uses), ("words", _word_uses)):
            used, targets, weights = map(
                np.concatenate, zip(*(uses(*page) for page in pages), strict=True)
            )
            total = np.bincount(used, weights, sizes[name] + 1)
            inside = np.bincount(used, weights * targets, sizes[name] + 1)
            votes[name][pages[0][0].inner_fold, :, kind] += [inside, total] / (total + 0.02)

    def weights_without(fold: int | None) -> Weights:
        return {
            name: _log_odds(*(its.sum(0) - (0 if fold is None else its[fold])))
            for name, its in votes.items()
        }

    return weights_without(None), [weights_without(fold) for fold in range(INNER_FOLDS)]


def _log_odds(inside: np.ndarray, total: np.ndarray) -> np.ndarray:
    """For each word and page type, the log odds of body against the usual odds.

    On a type of page where few hosts use a word, it leans as it does on all pages.
    """
    usual = inside.sum() / total.sum()
    overall = (inside.sum(0) + _PRIOR_HOSTS * usual) / (total.sum(0) + _PRIOR_HOSTS)
    share = (inside + _PRIOR_HOSTS * overall) / (total + _PRIOR_HOSTS)
    odds = np.log(share / (1 - share) * (1 - usual) / usual)
    odds[:, 0] = 0
    # Faint scores shrink, or many ordinary words would add up to a strong one.
    return (odds * np.abs(odds).clip(max=1)).T.astype(np.float32)


def _word_uses(example: Example, rows: WordRows) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each use of a word: its row, how much of its block is body, and that block's weight."""
    blocks, labels = example.features.text.block_of_opening, example.labels
    return rows.words, labels.targets[blocks], labels.weights[blocks]


def _name_uses(example: Example, rows: WordRows) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    labels, groups, names = example.labels, example.features.groups, example.features.names
    own = np.array([labels.weights * labels.targets, labels.weights])
    of_unit = np.hstack([own, own, groups.sums(*own), np.zeros((2, 1))])
    inside, total = (
        np.bincount(names.uses, row, names.total)[names.name_of_word]
        for row in of_unit[:, groups.unit_of_node[names.users]]
    )
    return rows.names, inside / (total + 1e-9), np.minimum(total.clip(0), 0.1)
