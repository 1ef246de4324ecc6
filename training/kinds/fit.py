"""Fitting the model of a page's kind: one hidden layer, with Adam."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import expm1
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import numpy as np
from scipy.sparse import csr_array

from benchmarks.corpora import Page
from htmlparse_spiders.extraction.body import find_body
from htmlparse_spiders.extraction.body.page_type import PAGE_TYPES
from htmlparse_spiders.extraction.layout.kind_cues import BAGS, Cues
from htmlparse_spiders.extraction.layout.page_kind import SHELL, STAND_INS, Network, cues_of
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from training.kinds.variants import Variants

MEMBERS, HIDDEN = 2, 20
EPOCHS, BATCH, RATE, DECAY, EPSILON = 28, 384, 0.012, 0.15, 1e-4
DROP_CUE, DROP_GROUP, DROP_UNIT = 0.3, 0.2, 0.15
_LEAST_HOSTS, _LEAST_HOSTS_OF_KEY = 5, 20
_VARIANT_WEIGHT = 0.5
_SCARCE_WEIGHT = 2.0  # of real pages with little text
# A page may lack any of these, or have words in them that no training page has.
_GROUPS = ("url", "title", "root", "one", "many", "og:type", "meta", "said", *BAGS)
_NOT_OF_TYPES = ("said", "tells", "name tells", "label", "noscript", "empty:")
_NOT_OF_STAND_INS = ("title", "root", "url", "shape", "many")

Arrays = dict[str, Any]


class Example(NamedTuple):
    page: Page
    host: str
    cues: Cues


def parsed(page: Page) -> ParsedPage:
    document = Document(parse_page(page["html"]), url=page["url"], status=page.get("status"))
    return ParsedPage(document, find_body(document))


def examples_of(pages: Iterable[Page], seed: int) -> Iterator[Example]:
    variants = Variants(seed)
    for source in pages:
        host, page = urlsplit(source["url"] or "").hostname or source["id"], parsed(source)
        yield Example(source, host, cues_of(page.layout))
        if source["corpus"] != "verdicts" and set(source["kinds"]) <= set(PAGE_TYPES):
            for variant in variants.of(source, page):
                yield Example(variant, host, cues_of(parsed(variant).layout))


def fit_kinds(examples: list[Example], seed: int) -> Arrays:
    pages = [e for e in examples if e.page["kinds"][0] in PAGE_TYPES]
    # Short variants say little of a page's type, and there are many.
    made = [e for e in pages if e.page["corpus"] == "variants"]
    pages = [e for e in pages if e.page["corpus"] != "variants"]
    pages += [e for n, e in enumerate(made) if n % 3 == 0 or "article" not in e.page["kinds"]]
    allowed = [[kind in e.page["kinds"] for kind in PAGE_TYPES] for e in pages]
    arrays = _fit("types", pages, allowed, _NOT_OF_TYPES, BAGS, seed)
    thin = [e for e in examples if "thin" in e.cues.named and not _is_doubtful(e)]
    kinds = [e.page["kinds"] for e in thin]
    allowed = [[each[0] in PAGE_TYPES, *(kind in each for kind in STAND_INS)] for each in kinds]
    return arrays | _fit("stand_ins", thin, allowed, _NOT_OF_STAND_INS, (), seed)


def _is_doubtful(example: Example) -> bool:
    """A shell with much text left under its headline could as well be a short story."""
    left = expm1(5 * example.cues.named["main size"])
    return example.page["kinds"] == (SHELL,) and left > 200


def _fit(
    part: str,
    examples: list[Example],
    allowed: list[list[bool]],
    unread: tuple[str, ...],
    bags: tuple[str, ...],
    seed: int,
) -> Arrays:
    def named(cues: Cues) -> list[str]:
        return [name for name, value in cues.named.items() if value and not name.startswith(unread)]

    names = _common(((e, named(e.cues)) for e in examples), _LEAST_HOSTS)
    arrays = {f"{part}/cues": np.frombuffer("\n".join(names).encode(), np.uint8)}
    prefixes = [name.split()[0].rstrip(":") for name in names]
    for bag in bags:
        used = ((e, e.cues.bags[bag].tolist()) for e in examples if e.page["corpus"] != "variants")
        arrays[f"{part}/{bag}"] = keys = np.array(_common(used, _LEAST_HOSTS_OF_KEY), np.uint64)
        prefixes += [bag] * len(keys)
    reader = Network(defaultdict(int, arrays), part)
    rows, values = zip(*(reader.inputs(example.cues) for example in examples), strict=True)
    edges = np.cumsum([0, *map(len, rows)])
    shape = len(examples), len(prefixes)
    inputs = csr_array((np.concatenate(values), np.concatenate(rows), edges), shape)
    groups = np.array([_GROUPS.index(each) if each in _GROUPS else -1 for each in prefixes])
    is_measure = np.array([each in ("shape", "tag") for each in prefixes])
    task = inputs, groups, is_measure, np.array(allowed), _weights(examples)
    members = [_network(*task, seed * MEMBERS + number) for number in range(MEMBERS)]
    hidden = np.hstack([hidden for hidden, _ in members])
    hidden[names.index("any")] += hidden[-1]
    # A byte to a weight, since each start of the program reads them.
    scales = np.abs(hidden[:-1]).max(1, keepdims=True) / 127 + 1e-9
    return arrays | {
        f"{part}/hidden": (hidden[:-1] / scales).round().astype(np.int8),
        f"{part}/scales": scales,
        f"{part}/output": np.vstack([output / MEMBERS for _, output in members]),
    }


def _common(used: Iterable[tuple[Example, list[Any]]], least_hosts: int) -> list[Any]:
    """What many hosts use, so that no cue can stand for one site."""
    by_host = defaultdict(set)
    for example, keys in used:
        by_host[example.host].update(keys)
    counts = Counter(key for keys in by_host.values() for key in keys)
    return sorted(key for key, count in counts.items() if count >= least_hosts)


def _weights(examples: list[Example]) -> Any:
    """Many pages of one kind on one host say little more than a few."""
    keys = [(e.host, e.page["kinds"], e.page["corpus"]) for e in examples]
    counts = Counter(keys)
    weights = np.array([counts[key] ** -0.5 for key in keys], np.float32)
    is_made = np.array([e.page["corpus"] == "variants" for e in examples])
    weights[is_made] *= _VARIANT_WEIGHT
    weights[~is_made & ["thin" in e.cues.named for e in examples]] *= _SCARCE_WEIGHT
    return weights / weights.mean()


def _network(
    inputs: csr_array, groups: Any, is_measure: Any, allowed: Any, weights: Any, seed: int
) -> tuple[Any, Any]:
    """The hidden layer, whose last row is its bias, and the output layer."""
    random, count = np.random.default_rng(seed), inputs.shape[0]
    measures = inputs[:, is_measure].toarray()
    mean, scale = measures.mean(0), 0.25 / (measures.std(0) + 0.02)
    measures = np.c_[(measures - mean) * scale, np.ones(count)].astype(np.float32)
    inputs, groups = inputs[:, ~is_measure], groups[~is_measure]
    shapes = (inputs.shape[1], HIDDEN), (measures.shape[1], HIDDEN), (HIDDEN, allowed.shape[1])
    parameters = [
        random.normal(0, spread, shape).astype(np.float32)
        for spread, shape in zip((0.005, 0.2, 0.2), shapes, strict=True)
    ]
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    order = np.concatenate([random.permutation(count) for _ in range(EPOCHS)])
    steps = len(order) // BATCH
    for step, chosen in enumerate(order[: steps * BATCH].reshape(steps, BATCH), 1):
        batch, dense = inputs[chosen], measures[chosen]
        # Dropping cues, and whole groups of them, keeps the network from leaning on any one.
        stays = random.random((BATCH, len(_GROUPS) + 1)) >= DROP_GROUP
        stays[:, -1] = True
        group = groups[batch.indices]
        share = np.where(group < 0, DROP_CUE / 4, DROP_CUE)
        batch.data *= stays[np.arange(BATCH).repeat(np.diff(batch.indptr)), group]
        batch.data *= (random.random(batch.nnz) >= share) / (1 - share)
        sparse, of_measures, output = parameters
        units = batch @ sparse + dense @ of_measures
        gate = (units > 0) * (random.random(units.shape) >= DROP_UNIT) / np.float32(1 - DROP_UNIT)
        units *= gate
        logits = units @ output
        odds = np.exp(logits - logits.max(1, keepdims=True)) + 1e-20
        right = odds * allowed[chosen]
        slope = odds / odds.sum(1, keepdims=True) - right / right.sum(1, keepdims=True)
        slope *= weights[chosen, None] / BATCH
        back = slope @ output.T * gate
        gradients = batch.T @ back, dense.T @ back, units.T @ slope
        rate = RATE * min(1, step / 20, 1.5 * (1 - step / (steps + 1)))
        for value, gradient, mean_, square in zip(
            parameters, gradients, means, squares, strict=True
        ):
            mean_ += 0.1 * (gradient - mean_)
            square += 0.01 * (gradient * gradient - square)
            value *= 1 - rate * DECAY
            value -= rate * mean_ / (np.sqrt(square) + EPSILON)
    sparse, of_measures, output = parameters
    hidden = np.zeros((len(is_measure) + 1, HIDDEN), np.float32)
    hidden[:-1][~is_measure], hidden[:-1][is_measure] = sparse, of_measures[:-1] * scale[:, None]
    hidden[-1] = of_measures[-1] - mean @ hidden[:-1][is_measure]
    return hidden, output
