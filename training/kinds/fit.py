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
from htmlparse_spiders.extraction.layout.kind_cues import BAG_BITS, Cues
from htmlparse_spiders.extraction.layout.page_kind import STAND_INS, Kind, Network, cues_of
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.verdicts.walls import challenge_markup
from training.kinds.variants import Variants

MEMBERS, HIDDEN = {"types": 2, "stand_ins": 4}, 20
EPOCHS, BATCH, RATE, DECAY, EPSILON = 32, 384, 0.012, 0.15, 1e-4
DROP_CUE, DROP_GROUP, DROP_UNIT, DROP_MEASURE = 0.3, 0.2, 0.15, 0.15
_LEAST_HOSTS, _LEAST_HOSTS_OF_KEY = 8, 20
_VARIANT_WEIGHT = {"types": 0.15, "stand_ins": 0.5}
_SCARCE_WEIGHT = 2.0  # of real pages with little text
# A page may lack any of these, or have words in them that no training page has.
_GROUPS = ("url", "itemprop", "one", "many", "meta", "said", "empty", *range(3))

Arrays = dict[str, Any]


class Example(NamedTuple):
    page: Page
    host: str
    of_type: Cues
    of_notice: Cues | None


def parsed(page: Page) -> ParsedPage:
    document = Document(parse_page(page["html"]), url=page["url"], status=page.get("status"))
    return ParsedPage(document, find_body(document))


def examples_of(pages: Iterable[Page], seed: int) -> Iterator[Example]:
    variants = Variants(seed)
    for source in pages:
        host, page = urlsplit(source["url"] or "").hostname or source["id"], parsed(source)
        is_open = source["corpus"] != "verdicts" and set(source["kinds"]) <= set(PAGE_TYPES)
        page.kind = Kind(dict.fromkeys(STAND_INS, 0.0))  # the shipped model may not fit these cues
        # Some pages were labelled by their address, and saved as a bot check or without text.
        is_mislabelled = is_open and bool(not page.body.text or challenge_markup(page))
        yield Example(source | {"is_mislabelled": is_mislabelled}, host, *cues_of(page.layout))
        for variant in variants.of(source, page) if is_open and not is_mislabelled else ():
            yield Example(variant, host, *cues_of(parsed(variant).layout))


def fit_kinds(examples: list[Example], seed: int) -> Arrays:
    examples = [e for e in examples if not e.page.get("is_mislabelled")]
    return fit_types(examples, seed) | fit_stand_ins(examples, seed)


def fit_types(examples: list[Example], seed: int) -> Arrays:
    pages = [e for e in examples if e.page["kinds"][0] in PAGE_TYPES and len(e.of_type.measures)]
    # Short variants say little of a page's type, and there are many.
    pages = [
        e
        for n, e in enumerate(pages)
        if n % 2 or e.page["corpus"] != "variants" or "article" not in e.page["kinds"]
    ]
    allowed = [[kind in e.page["kinds"] for kind in PAGE_TYPES] for e in pages]
    return _fit("types", pages, [e.of_type for e in pages], allowed, seed)


def fit_stand_ins(examples: list[Example], seed: int) -> Arrays:
    thin = [e for e in examples if e.of_notice and not _is_doubtful(e)]
    kinds = [e.page["kinds"] for e in thin]
    allowed = [[each[0] in PAGE_TYPES, *(kind in each for kind in STAND_INS)] for each in kinds]
    return _fit("stand_ins", thin, [e.of_notice for e in thin], allowed, seed)


def _is_doubtful(example: Example) -> bool:
    """A shell with much text left could as well be a short story, and a story with none a shell."""
    named = example.of_notice.named
    own, side = (expm1(5 * named[f"{zone} size"]) for zone in ("own", "side"))
    if example.page.get("is_hollowed"):
        signs = [sign for sign in ("waits", "early spinner", "early mount") if named.get(sign)]
        return own > (400 if "waits" in signs else 200 * bool(signs))
    is_empty = own + side + expm1(5 * named["lead size"]) < 2
    is_empty &= "early player" not in named and "early picture" not in named
    return is_empty and named["scripts"] and example.page["kinds"][0] in PAGE_TYPES


def _fit(
    part: str, examples: list[Example], cues: list[Cues], allowed: list[list[bool]], seed: int
) -> Arrays:
    pairs = list(zip(examples, cues, strict=True))
    names = _common(((e, [k for k, v in c.named.items() if v]) for e, c in pairs), _LEAST_HOSTS)
    used = ((e, c.keys.tolist()) for e, c in pairs if e.page["corpus"] != "variants")
    words = np.array(_common(used, _LEAST_HOSTS_OF_KEY), np.uint64)
    arrays = {"cues": np.frombuffer("\n".join(names).encode(), np.uint8), "words": words}
    reader = Network(defaultdict(int, {f"/{key}": each for key, each in arrays.items()}), "")
    rows, values = zip(*map(reader.inputs, cues), strict=True)
    edges = np.cumsum([0, *map(len, rows)])
    prefixes = ["", *(words & BAG_BITS).tolist(), *(name.split()[0].rstrip(":") for name in names)]
    shape = len(examples), len(prefixes)
    inputs = csr_array((np.concatenate(values), np.concatenate(rows), edges), shape)
    groups = np.array([_GROUPS.index(each) if each in _GROUPS else -1 for each in prefixes])
    measures = np.zeros((len(cues), max(len(each.measures) for each in cues)), np.float32)
    for row, each in zip(measures, cues, strict=True):
        row[: len(each.measures)] = each.measures  # a page without text has none
    task = inputs, groups, measures, np.array(allowed), _weights(examples, part)
    members = [_network(*task, seed * 10 + number) for number in range(MEMBERS[part])]
    hidden, of_measures, bias, output = (np.hstack(each) for each in zip(*members, strict=True))
    hidden[1 + len(words) + names.index("any")] += bias
    # A byte to a weight, since each start of the program reads them.
    scales = np.abs(hidden).max(1, keepdims=True) / 127 + 1e-9
    arrays |= {"hidden": (hidden / scales).round().astype(np.int8), "scales": scales}
    arrays |= {"measures": of_measures, "output": (output.T / len(members)).copy()}
    return {f"{part}/{key}": each for key, each in arrays.items()}


def _common(used: Iterable[tuple[Example, list[Any]]], least_hosts: int) -> list[Any]:
    """What many hosts use, so that no cue can stand for one site."""
    by_host = defaultdict(set)
    for example, keys in used:
        by_host[example.host].update(keys)
    counts = Counter(key for keys in by_host.values() for key in keys)
    return sorted(key for key, count in counts.items() if count >= least_hosts)


def _weights(examples: list[Example], part: str) -> Any:
    """Many pages of one kind on one host say little more than a few."""
    keys = [(e.host, e.page["kinds"], e.page["corpus"]) for e in examples]
    counts = Counter(keys)
    weights = np.array([counts[key] ** -0.5 for key in keys], np.float32)
    is_made = np.array([e.page["corpus"] == "variants" for e in examples])
    weights[is_made] *= _VARIANT_WEIGHT[part]
    weights[~is_made & [bool(e.of_notice) for e in examples]] *= _SCARCE_WEIGHT
    return weights / weights.mean()


def _network(
    inputs: csr_array, groups: Any, measures: Any, allowed: Any, weights: Any, seed: int
) -> tuple[Any, ...]:
    """The hidden units' weights for the inputs and the measures, their bias, and their outputs."""
    random, count = np.random.default_rng(seed), inputs.shape[0]
    mean, scale = measures.mean(0), 0.25 / (measures.std(0) + 0.02)
    measures = np.c_[(measures - mean) * scale, np.ones(count)].astype(np.float32)
    shapes = (inputs.shape[1], HIDDEN), (measures.shape[1], HIDDEN), (HIDDEN, allowed.shape[1])
    parameters = [
        random.normal(0, spread, shape).astype(np.float32)
        for spread, shape in zip((0.005, 0.05, 0.2), shapes, strict=True)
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
        share = np.where(group < 0, DROP_CUE / 6, DROP_CUE)
        batch.data *= stays[np.arange(BATCH).repeat(np.diff(batch.indptr)), group]
        batch.data *= (random.random(batch.nnz) >= share) / (1 - share)
        dense[:, :-1] *= (
            random.random(dense[:, :-1].shape, np.float32) >= DROP_MEASURE
        ) / np.float32(1 - DROP_MEASURE)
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
    slopes = of_measures[:-1] * scale[:, None]
    return sparse, slopes, of_measures[-1] - mean @ slopes, output.T
