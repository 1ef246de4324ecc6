"""Fitting a ranker: a softmax over each contest's options, with Adam."""

from collections import Counter
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from training.fields.contests import Contest

HIDDEN, MEMBERS, STEPS = 16, 6, 120
RATE, DECAY, DROPOUT = 0.02, 1e-3, 0.1
_RAREST = 8

Arrays = dict[str, Any]


def fit_rankers(contests: list[Contest], seed: int, members: int = MEMBERS) -> Arrays:
    arrays: Arrays = {}
    for field in sorted({contest.field for contest in contests}):
        own = [c for c in contests if c.field == field and not all(c.right)]
        fitted = _fit(own, seed, members)
        arrays |= {f"{field}.{name}": array for name, array in fitted.items()}
    return arrays


def _fit(contests: list[Contest], seed: int, count: int) -> Arrays:
    """Several small networks, whose mean is one wider network."""
    options = [features for contest in contests for features in contest.features]
    counts = Counter(name for features in options for name, value in features.items() if value)
    names = sorted(name for name, count in counts.items() if count >= _RAREST)
    column = {name: number for number, name in enumerate(names)}
    cells = [
        (row, column[name], value)
        for row, features in enumerate(options)
        for name, value in features.items()
        if value and name in column
    ]
    rows, columns, values = zip(*cells, strict=True)
    inputs = csr_array((np.array(values, np.float32), (rows, columns)), (len(options), len(names)))
    random = np.random.default_rng(seed)
    members = [_network(inputs, contests, random) for _ in range(count)]
    return {
        "names": np.array(names),
        "hidden": np.hstack([hidden for hidden, _ in members]).astype(np.float16),
        "output": np.hstack([output / count for _, output in members]).astype(np.float16),
    }


def _network(inputs: csr_array, contests: list[Contest], random: np.random.Generator) -> list[Any]:
    sizes = np.array([len(contest.right) for contest in contests])
    starts = np.cumsum(sizes) - sizes
    right = np.concatenate([contest.right for contest in contests])
    weights = np.array([contest.weight for contest in contests])
    weights = np.repeat(weights / weights.sum(), sizes)

    def shares(odds: Any) -> Any:
        return odds / np.repeat(np.add.reduceat(odds, starts), sizes)

    shapes = ((inputs.shape[1], HIDDEN), (HIDDEN,))
    parameters = [random.normal(0, 0.15, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    for step in range(1, STEPS + 1):
        # Dropping cues keeps the network from leaning on any one of them.
        batch = inputs.copy()
        batch.data *= (random.random(batch.nnz, np.float32) >= DROPOUT) / np.float32(1 - DROPOUT)
        hidden, output = parameters
        units = np.maximum(batch @ hidden, 0)
        scores = (units @ output).astype(np.float64)
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        slope = ((shares(odds) - shares(odds * right)) * weights).astype(np.float32)
        gradients = (batch.T @ (np.outer(slope, output) * (units > 0)), slope @ units)
        rate = (
            RATE * min(1, 3 * (1 - step / (STEPS + 1))) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        )
        for value, gradient, mean, square in zip(
            parameters, gradients, means, squares, strict=True
        ):
            gradient += DECAY * value
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            value -= rate * mean / (np.sqrt(square) + 1e-8)
    return parameters
