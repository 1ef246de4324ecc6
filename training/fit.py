"""Fitting the network to examples."""

from collections import Counter

import numpy as np
import torch
from torch.nn import functional

from htmlparse_spiders.extraction.body.features import Rows
from htmlparse_spiders.extraction.body.network import Inputs, inputs_of, run
from training.batches import batch_of, varied
from training.examples import Example, vocabulary
from training.layers import TrainedLayers
from training.page_types import fit_page_types

NETWORKS = 3
EPOCHS = 6
PAGES_A_STEP = 8
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.1
DROPOUT = 0.05
# Each vocabulary's keys, and how many hosts must use a key for the model to learn it.
VOCABULARIES = {"names": ("name_keys", 15), "words": ("word_keys", 30), "labels": ("label_keys", 5)}
MOST_BLOCKS = 1200
NEWS_ODDS = 2.0
OTHER_ODDS = 1.0
VARIANT_ODDS = 0.4
HOST_POWER = 0.5
F1_WEIGHT = 2.0
SMOOTHING = 0.0


def fit(examples: list[Example], seed: int, networks: int = NETWORKS) -> dict[str, np.ndarray]:
    """The arrays of a model file."""
    keys = {
        name: vocabulary(((e.host, getattr(e.features, field)) for e in examples), least_hosts)
        for name, (field, least_hosts) in VOCABULARIES.items()
    }
    sizes = {name: len(known) for name, known in keys.items()}
    rows = [Rows.of(example.features, keys) for example in examples]
    type_weights, types = fit_page_types(examples, rows, sizes)
    pages = [
        (example, inputs_of(example.features, its_rows, its_type))
        for example, its_rows, its_type in zip(examples, rows, types, strict=True)
        if len(example.labels.targets) <= MOST_BLOCKS
    ]
    parts = {"type": type_weights}
    for number in range(networks):
        parts[str(number)] = _fit_network(pages, sizes, seed * networks + number)
    return {f"keys/{name}": known for name, known in keys.items()} | {
        f"{part}/{name}": array.astype(np.float16)
        for part, arrays in parts.items()
        for name, array in arrays.items()
    }


def _fit_network(
    pages: list[tuple[Example, Inputs]], sizes: dict[str, int], seed: int
) -> dict[str, np.ndarray]:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    random = np.random.default_rng(seed)
    layers = TrainedLayers(sizes, DROPOUT)
    odds = np.array([_odds(example) for example, _ in pages])
    # A host with many pages teaches little more than a host with a few.
    hosts = Counter(example.host for example, _ in pages if not example.is_variant)
    odds *= [max(hosts[example.host] / 2, 1) ** -HOST_POWER for example, _ in pages]
    run(layers, batch_of([pages[0][1]]))
    weights = list(layers.weights.values())
    optimizer = torch.optim.AdamW(weights, weight_decay=WEIGHT_DECAY, fused=True)
    draws = np.concatenate(
        [
            random.permutation(
                np.repeat(np.arange(len(pages)), (odds + random.random(len(odds))).astype(int))
            )
            for _ in range(EPOCHS)
        ]
    )
    steps = range(0, len(draws), PAGES_A_STEP)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer,
        LEARNING_RATE,
        total_steps=len(steps),
        pct_start=0.1,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for step in steps:
        chosen = [pages[number] for number in draws[step : step + PAGES_A_STEP]]
        batch = batch_of([varied(page, random) for _, page in chosen])
        optimizer.zero_grad()
        _loss(layers, batch, [example for example, _ in chosen]).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
        optimizer.step()
        schedule.step()
    return {name: weight.detach().numpy() for name, weight in layers.weights.items()}


def _odds(example: Example) -> float:
    """How often a page is seen in an epoch, on average."""
    if example.is_variant:
        return VARIANT_ODDS
    # The news corpus is small, and the only one with whole bodies in many languages.
    if example.labels.true_words and not example.page_type:
        return NEWS_ODDS
    return 1.0 if example.page_type in ("article", None) else OTHER_ODDS


def _loss(layers: TrainedLayers, batch: Inputs, examples: list[Example]) -> torch.Tensor:
    logits = run(layers, batch)
    targets, weights, words = (
        torch.from_numpy(np.concatenate([getattr(e.labels, name) for e in examples])).float()
        for name in ("targets", "weights", "words")
    )
    errors = functional.binary_cross_entropy_with_logits(
        torch.cat(logits, 1),
        (targets * (1 - 2 * SMOOTHING) + SMOOTHING)[:, None].expand(-1, len(logits)),
        reduction="none",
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
