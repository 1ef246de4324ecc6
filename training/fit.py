"""Fitting the whole model: vocabularies, the two linear models, then the network."""

from collections import Counter

import numpy as np
import torch
from torch.nn import functional

from htmlparse_spiders.extraction.body.network import Inputs, flags_of, inputs_of, run
from htmlparse_spiders.extraction.body.page_type import WordRows, keys_of
from htmlparse_spiders.extraction.body.word_scores import word_scores_of
from training.batches import Scale, batch_of, varied
from training.examples import Example, vocabulary
from training.layers import TrainedLayers
from training.optimizer import Muon
from training.page_types import fit_page_types
from training.word_scores import fit_word_scores

EPOCHS = 24
PAGES_A_STEP = 16
LEARNING_RATE = 1e-2
WEIGHT_DECAY = 0.2
DROPOUT = 0.1
F1_WEIGHT = 2.5
# A page with more blocks is drawn less often, since it takes so much longer.
LONG_PAGE = 400
# For each vocabulary, how many hosts must use a word for the model to learn it.
LEAST_HOSTS = {"names": 10, "words": 15, "labels": 5}
# How often a page is seen in an epoch. News is the only corpus of whole bodies in many languages.
ODDS = {"news": 2.0, "manuals": 1.5, "snippets": 0.7}
VARIANT_ODDS = 0.25
SCARCE_ODDS = 1.8

Weights = dict[str, np.ndarray]


def fit(examples: list[Example], seed: int) -> Weights:
    """The arrays of a model file."""
    keys = {
        name: vocabulary(
            ((e.host, keys_of(e.features)[number]) for e in examples), LEAST_HOSTS[name]
        )
        for number, name in enumerate(WordRows._fields)
    }
    sizes = {name: len(known) for name, known in keys.items()}
    rows = [WordRows.of(example.features, keys) for example in examples]
    type_weights, types = fit_page_types(examples, rows, sizes)
    word_weights, unseen = fit_word_scores(examples, rows, sizes)
    pages = []
    for example, its_rows, its_type in zip(examples, rows, types, strict=True):
        features = example.features
        word_scores = word_scores_of(features, its_rows, its_type, unseen[example.inner_fold])
        pages.append((example, inputs_of(features, flags_of(features.bits), word_scores, its_type)))
    network = _fit_network(pages, np.random.default_rng(seed))
    parts = {"type": type_weights, "word_scores": word_weights, "network": network}
    return {f"keys/{name}": known for name, known in keys.items()} | {
        f"{part}/{name}": array.astype(np.float16 if name in keys else np.float32)
        for part, arrays in parts.items()
        for name, array in arrays.items()
    }


def _fit_network(pages: list[tuple[Example, Inputs]], random: np.random.Generator) -> Weights:
    torch.manual_seed(random.integers(1 << 32))
    torch.set_num_threads(1)
    scales = {
        "block": Scale([page.block_values for _, page in pages]),
        "group": Scale([page.group_values for _, page in pages]),
    }
    inputs = [
        page._replace(
            block_values=scales["block"].of(page.block_values),
            group_values=scales["group"].of(page.group_values),
        )
        for _, page in pages
    ]
    layers = TrainedLayers(DROPOUT)
    run(layers, batch_of(inputs[:1]))
    weights = list(layers.weights.values())
    draws = _draws([example for example, _ in pages], random)
    steps = range(0, len(draws), PAGES_A_STEP)
    matrices = [weight for weight in weights if weight.dim() > 1 < weight.shape[1]]
    others = [weight for weight in weights if all(weight is not matrix for matrix in matrices)]
    optimizers = [
        torch.optim.AdamW(others, weight_decay=WEIGHT_DECAY, fused=True),
        Muon(matrices, LEARNING_RATE, WEIGHT_DECAY),
    ]
    for step in steps:
        chosen = draws[step : step + PAGES_A_STEP]
        batch = batch_of([varied(inputs[number], random) for number in chosen])
        logits = [2 * score for score in run(layers, batch)]
        _loss(logits, [pages[number][0] for number in chosen]).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
        rate = np.interp(step / len(draws), [0, 0.05, 1], [0.1, 1, 0]) * LEARNING_RATE
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = float(rate)
            optimizer.step()
            optimizer.zero_grad()
    arrays = layers.arrays()
    for name, scale in scales.items():
        scale.fold_into(arrays[name])
    return arrays


def _draws(examples: list[Example], random: np.random.Generator) -> np.ndarray:
    """The examples' numbers in the order in which training sees them, for all epochs."""
    hosts = Counter(example.host for example in examples if not example.is_variant)
    odds = np.ones(len(examples))
    for number, example in enumerate(examples):
        if example.is_variant:
            odds[number] = VARIANT_ODDS
        elif example.page_type in (None, "article", "documentation"):
            odds[number] = ODDS.get(example.source["corpus"], 1)
        else:
            odds[number] = SCARCE_ODDS
        # A host with many pages teaches little more than a host with a few.
        odds[number] /= np.sqrt(max(hosts[example.host] / 2, 1))
        odds[number] *= min(LONG_PAGE / len(example.labels.targets), 1) ** 0.5
    times = (odds + random.random((EPOCHS, len(odds)))).astype(int)
    return np.concatenate([random.permutation(np.arange(len(odds)).repeat(row)) for row in times])


def _loss(logits: list[torch.Tensor], examples: list[Example]) -> torch.Tensor:
    """Cross-entropy for each block, plus a smooth form of each page's lost F1."""
    targets, weights, words = (
        torch.from_numpy(np.concatenate([getattr(e.labels, name) for e in examples])).float()
        for name in ("targets", "weights", "words")
    )
    errors = functional.binary_cross_entropy_with_logits(
        torch.cat(logits, 1), targets[:, None].expand(-1, len(logits)), reduction="none"
    )
    # Earlier rounds count a little, so that each has a belief worth passing on.
    loss = weights @ errors @ torch.tensor([0.05] + [0.15] * (len(logits) - 2) + [1.0])

    page = torch.repeat_interleave(torch.tensor([len(e.labels.targets) for e in examples]))
    found = logits[-1][:, 0].sigmoid() * words
    sums = torch.zeros(len(examples), 2).index_add(
        0, page, torch.stack([found * targets, found], 1)
    )
    true_words = torch.tensor([e.labels.true_words for e in examples])
    f1 = 2 * sums[:, 0] / (sums[:, 1] + true_words + 1)
    return (loss + F1_WEIGHT * (1 - f1)[true_words > 0].sum()) / len(examples)
