"""Fitting the linear model of a page's type."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from htmlparse_spiders.extraction.body.network import flags_of
from htmlparse_spiders.extraction.body.page_type import PAGE_TYPES, WordRows, overview_of
from training.examples import Example

_VALUE_SCALE = 0.06
_BAG_SCALE = 3.0
# Pages whose corpus has no types are nearly all articles.
_UNTYPED_WEIGHT = 0.15
_MADE_UP_SHARE = 0.25
# Articles and manuals outnumber every other type many times.
_SCARCE_WEIGHT = 2.5
_NEVER = -30.0  # the log odds of a type that no page has


def fit_page_types(
    examples: list[Example], rows: list[WordRows], sizes: dict[str, int]
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The model's weights, and each example's chances from a model that did not see its host.

    The networks train on those chances, so they learn how far to trust them on a new host.
    """
    overviews = [
        overview_of(e.features, flags_of(e.features.bits), its)
        for e, its in zip(examples, rows, strict=True)
    ]
    values = np.array([overview.values for overview in overviews])
    mean, scale = values.mean(0), _VALUE_SCALE / (values.std(0) + 0.03)
    parts = [(values - mean) * scale]
    for number, name in enumerate(WordRows._fields):
        parts.append(np.zeros((len(examples), sizes[name] + 1), np.float32))
        for row, overview in zip(parts[-1], overviews, strict=True):
            row[overview.bags[number]] = _BAG_SCALE / np.sqrt(len(overview.bags[number]) + 1)
    table = sparse.csr_matrix(np.hstack(parts))
    kinds = np.array([PAGE_TYPES.index(e.page_type or "article") for e in examples])
    weights = np.array(
        [1.0 if e.page_type and not e.is_variant else _UNTYPED_WEIGHT for e in examples]
    )
    weights *= [_MADE_UP_SHARE if e.is_made_up else 1 for e in examples]
    # A few lines cut from a manual could be any kind of page.
    weights *= [not e.is_variant or e.page_type != "documentation" for e in examples]
    weights[[e.page_type not in (None, "article", "documentation") for e in examples]] = (
        _SCARCE_WEIGHT
    )
    if len(set(kinds)) < 3:
        raise SystemExit(f"the corpora need pages of three of these types: {', '.join(PAGE_TYPES)}")

    def fitted(chosen: np.ndarray) -> LogisticRegression:
        model = LogisticRegression(C=3, max_iter=300, tol=1e-3)
        return model.fit(table[chosen], kinds[chosen], weights[chosen])

    folds = np.array([example.inner_fold for example in examples])
    chances = np.zeros((len(examples), len(PAGE_TYPES)), np.float32)
    for fold in set(folds):
        model = fitted(folds != fold)
        chances[np.ix_(folds == fold, model.classes_)] = model.predict_proba(table[folds == fold])

    model = fitted(folds >= 0)
    slopes, bias = np.zeros((table.shape[1], len(PAGE_TYPES))), np.full(len(PAGE_TYPES), _NEVER)
    slopes[:, model.classes_], bias[model.classes_] = model.coef_.T, model.intercept_
    dense, *bags = np.split(slopes, np.cumsum([part.shape[1] for part in parts[:-1]]))
    dense = dense * scale[:, None]
    arrays = {name: bag * _BAG_SCALE for name, bag in zip(WordRows._fields, bags, strict=True)}
    return {**arrays, "values": dense, "bias": bias - mean @ dense}, chances
