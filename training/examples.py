"""Labelled pages as training examples."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain, compress
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from htmlparse_spiders.extraction.body.features import Features, features_of
from htmlparse_spiders.extraction.body.figures import find_captions
from htmlparse_spiders.extraction.body.finder import page_outline
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.extraction.page.document import Document
from training.labels import Labels, label
from training.variants import variants

INNER_FOLDS = 5
PLENTIFUL_TYPES = (None, "article", "documentation")
_THINNED_COPIES = 10
# A heading has few words, but a reader misses it.
_HEADING_WEIGHT = 2.0


@dataclass
class Example:
    features: Features
    labels: Labels
    host: str
    page_type: str | None
    """None for a page whose corpus has no types."""
    source: dict[str, Any]
    """The corpus's page."""
    is_variant: bool
    is_made_up: bool = False
    """Whether it is a variant with nothing of its page but the words."""
    thinned: list["Example"] = field(default_factory=list)
    """Copies that each lack some parts, so that a scarce kind's pages are not learned by heart."""

    @property
    def inner_fold(self) -> int:
        """What the networks read of the linear models comes from hosts in the other inner folds."""
        return zlib.adler32(self.host.encode()) % INNER_FOLDS


def examples_of(pages: list[dict[str, Any]], seed: int) -> list[Example]:
    """The pages that can teach something, and their variants."""
    return list(filter(None, map(example_of, chain(pages, variants(pages, seed)))))


def example_of(page: dict[str, Any]) -> Example | None:
    """None for a page with no body label, or whose body is not in its markup."""
    if "body" not in page and "with" not in page:
        return None
    document = Document(parse_page(page["html"]), url=page["url"])
    outline = page_outline(document)
    if not outline.blocks:
        return None
    labels = label(page, outline)
    if not labels.targets.any() or labels.targets @ labels.words < 0.3 * labels.true_words:
        return None
    captions = find_captions(outline)
    # A caption goes with its picture, whatever the model says of it.
    is_text = np.array([block.start not in captions.figure_of for block in outline.blocks])
    labels.weights *= is_text
    labels.words *= is_text
    features = features_of(document, outline, captions)
    labels.weights[features.has_tag("h2 h3 h4")] *= _HEADING_WEIGHT
    source = page.get("source_page", page)
    if source is page and page.get("type") == "article":
        _forgive_cut_label(labels, features)
    host = (urlsplit(source["url"] or "").hostname or source["id"]).removeprefix("www.")
    example = Example(
        features, labels, host, page.get("type"), source, source is not page, "is_made_up" in page
    )
    if example.page_type not in PLENTIFUL_TYPES and labels.true_words:
        random = np.random.default_rng(zlib.crc32(page["id"].encode()))
        for _ in range(_THINNED_COPIES):
            stays = _some_parts(features, labels, random)
            menus = np.isin(stays.nonzero()[0], outline.menus).nonzero()[0].tolist()
            part = replace(outline, blocks=list(compress(outline.blocks, stays)), menus=menus)
            its_features, its_labels = features_of(document, part, captions), labels.of(stays)
            example.thinned.append(
                replace(example, features=its_features, labels=its_labels, thinned=[])
            )
    return example


def _some_parts(features: Features, labels: Labels, random: np.random.Generator) -> np.ndarray:
    """Which blocks stay when groups go at random. The headline does, and some of the body."""
    groups, wanted = features.groups, labels.targets * labels.words
    stays = np.ones(len(wanted), bool)
    may_go = ~groups.holding(features.headline) & (random.random(len(groups.first)) < 0.2)
    for group in random.permutation(may_go.nonzero()[0]):
        span = slice(groups.first[group], groups.stop[group])
        if wanted @ stays - wanted[span] @ stays[span] > 0.3 * wanted.sum():
            stays[span] = False
    return stays


def _forgive_cut_label(labels: Labels, features: Features) -> None:
    """Some true texts stop halfway through their story. The rest is no example of clutter."""
    wanted = np.bincount(features.path, labels.targets * labels.words)
    is_rest = (features.path == wanted.argmax()) & (labels.targets < 0.5)
    if labels.words @ is_rest > 0.3 * labels.true_words:
        first, last = is_rest.nonzero()[0][[0, -1]]
        is_rest[first:last] = labels.targets[first:last] < 0.5
        labels.weights *= ~is_rest
        labels.words *= ~is_rest


def vocabulary(keys_by_host: Iterable[tuple[str, np.ndarray]], least_hosts: int) -> np.ndarray:
    """The sorted keys that many hosts use, so that none can stand for one site."""
    used = defaultdict(set)
    for host, keys in keys_by_host:
        used[host].update(keys.tolist())
    hosts = Counter(key for keys in used.values() for key in keys)
    common = [key for key, count in hosts.items() if count >= least_hosts]
    return np.array(sorted(common) or [0], np.uint64)
