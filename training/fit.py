"""Fitting the whole model: vocabularies, the two linear models, then the network."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from htmlparse_spiders.extraction.body.network import Inputs, flags_of, inputs_of
from htmlparse_spiders.extraction.body.page_type import WordRows, keys_of
from htmlparse_spiders.extraction.body.word_scores import word_scores_of
from training.batches import Noise, Scale, varied
from training.examples import PLENTIFUL_TYPES, Example, vocabulary
from training.labels import Labels
from training.layers import TrainedLayers
from training.optimizer import Muon
from training.page_types import fit_page_types
from training.word_scores import fit_word_scores

EPOCHS = 30
PAGES_A_STEP = 16
LEARNING_RATE = 1e-2
WEIGHT_DECAY = 0.2
# Shops, services and indexes are few and loosely labelled. As much noise would blur a story's end.
LIGHT_NOISE, HEAVY_NOISE = Noise(0.1, 0.06, 0.03), Noise(0.25, 0.12, 0.15)
F1_WEIGHT = 2.5
# A page with more blocks is drawn less often, since it takes so much longer.
LONG_PAGE = 400
# For each vocabulary, how many hosts must use a word for the model to learn it.
LEAST_HOSTS = {"names": 10, "words": 15, "labels": 5}
# How often a page is seen in an epoch. News is the only corpus of whole bodies in many languages.
ODDS = {"news": 2.0, "manuals": 1.5, "snippets": 0.7, "recipes": 0.75}
VARIANT_ODDS, MADE_UP_ODDS = 0.25, 0.17
SCARCE_ODDS = 2.0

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

    def inputs(example: Example, its_type: np.ndarray) -> Inputs:
        features, weights = example.features, unseen[example.inner_fold]
        word_scores = word_scores_of(features, WordRows.of(features, keys), its_type, weights)
        return inputs_of(features, flags_of(features.bits), word_scores, its_type)

    pages = [
        [(form, inputs(form, its_type)) for form in (example, *example.thinned)]
        for example, its_type in zip(examples, types, strict=True)
    ]
    random = np.random.default_rng(seed)
    network = _fit_network(pages, _draws(examples, random), random)
    parts = {"type": type_weights, "word_scores": word_weights, "network": network}
    return {f"keys/{name}": known for name, known in keys.items()} | {
        f"{part}/{name}": array.astype(np.float16 if name in keys else np.float32)
        for part, arrays in parts.items()
        for name, array in arrays.items()
    }


def _fit_network(
    pages: list[list[tuple[Example, Inputs]]], draws: np.ndarray, random: np.random.Generator
) -> Weights:
    """Each of `pages` has one form or several."""
    torch.manual_seed(random.integers(1 << 32))
    torch.set_num_threads(1)
    torch.backends.mkldnn.enabled = False  # slower on matrices this small
    scales = {
        "block": Scale([forms[0][1].block_values for forms in pages]),
        "group": Scale([forms[0][1].group_values for forms in pages]),
    }

    def drawn(number: int) -> tuple[Inputs, float, Labels]:
        example, page = pages[number][random.integers(len(pages[number]))]
        noise = LIGHT_NOISE if example.page_type in (*PLENTIFUL_TYPES, "forum") else HEAVY_NOISE
        scaled = page._replace(
            block_values=scales["block"].of(page.block_values),
            group_values=scales["group"].of(page.group_values),
        )
        return varied(scaled, noise, random), noise.dropout, example.labels

    layers = TrainedLayers({})
    layers.scores([drawn(0)[0]], [0.0])
    weights = list(layers.weights.values())
    steps = range(0, len(draws), PAGES_A_STEP)
    matrices = [weight for weight in weights if weight.dim() > 1 < weight.shape[1]]
    others = [weight for weight in weights if all(weight is not matrix for matrix in matrices)]
    optimizers = [
        torch.optim.AdamW(others, weight_decay=WEIGHT_DECAY, fused=True),
        Muon(matrices, LEARNING_RATE, WEIGHT_DECAY),
    ]
    for step in steps:
        inputs, dropouts, labels = zip(*map(drawn, draws[step : step + PAGES_A_STEP]), strict=True)
        _loss([2 * score for score in layers.scores(inputs, dropouts)], labels).backward()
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
            odds[number] = MADE_UP_ODDS if example.is_made_up else VARIANT_ODDS
        elif example.page_type in PLENTIFUL_TYPES:
            odds[number] = ODDS.get(example.source["corpus"], 1)
        else:
            odds[number] = SCARCE_ODDS
        # A host with many pages teaches little more than a host with a few.
        odds[number] /= np.sqrt(max(hosts[example.host] / 2, 1))
        odds[number] *= min(LONG_PAGE / len(example.labels.targets), 1) ** 0.5
    times = (odds + random.random((EPOCHS, len(odds)))).astype(int)
    return np.concatenate([random.permutation(np.arange(len(odds)).repeat(row)) for row in times])


def _loss(logits: list[torch.Tensor], pages: Sequence[Labels]) -> torch.Tensor:
    """Cross-entropy for each block, plus a smooth form of each page's lost F1."""
    targets, weights, words = (
        torch.from_numpy(np.concatenate([getattr(page, name) for page in pages])).float()
        for name in ("targets", "weights", "words")
    )
    errors = functional.binary_cross_entropy_with_logits(
        torch.cat(logits, 1), targets[:, None].expand(-1, len(logits)), reduction="none"
    )
    # Earlier rounds count a little, so that each has a belief worth passing on.
    loss = weights @ errors @ torch.tensor([0.05] + [0.15] * (len(logits) - 2) + [1.0])

    of_block = torch.repeat_interleave(torch.tensor([len(page.targets) for page in pages]))
    found = logits[-1][:, 0].sigmoid() * words
    sums = torch.zeros(len(pages), 2).index_add(
        0, of_block, torch.stack([found * targets, found], 1)
    )
    true_words = torch.tensor([page.true_words for page in pages])
    f1 = 2 * sums[:, 0] / (sums[:, 1] + true_words + 1)
    return (loss + F1_WEIGHT * (1 - f1)[true_words > 0].sum()) / len(pages)
