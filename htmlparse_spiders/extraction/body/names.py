"""What a site calls the parts of its page: the words of classes, ids and roles."""

from functools import cache
from typing import NamedTuple

import numpy as np

from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.body.words import Array, concept_lists, key_of, keys_at
from htmlparse_spiders.extraction.page.document import Document

_ATTRIBUTES = ("id", "role", "itemprop", "data-testid", "data-component")
_NAMED = ",".join(f"[{attribute}]" for attribute in _ATTRIBUTES)
# Utility classes run to hundreds of characters, and say little.
_LONGEST_NAME = 90
_CASES = bytes(
    2 * chr(byte).isupper() + chr(byte).islower() if byte < 128 else 0 for byte in range(256)
)
_AD = np.uint64(key_of(b"ad"))


class Names(NamedTuple):
    """A name is one class attribute, or one element's id with its role. Each is read once."""

    keys: Array
    edges: Array
    """The words of each distinct name."""
    unit_names: Array
    unit_edges: Array
    """The names of each unit."""
    unit_concepts: Array
    """For each unit, a bit for each concept among its names."""
    label_keys: Array
    """The words in which the page speaks of itself."""
    class_of_node: Array


def names_of(document: Document, outline: Outline, unit_of_node: Array, units: int) -> Names:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(outline.classes))}
    classes = np.fromiter(map(numbers.__getitem__, outline.classes), np.intp, len(outline.classes))
    elements = outline.elements
    is_named = set(elements[1].select(_NAMED)).__contains__
    nodes = np.frombuffer(bytes(map(is_named, elements)), bool).nonzero()[0]
    names = [name[:_LONGEST_NAME] for name in numbers]
    names += [
        " ".join(filter(None, map(elements[node].attr, _ATTRIBUTES)))[:_LONGEST_NAME]
        for node in nodes.tolist()
    ]
    keys, concepts, edges = _words([*names, _page_labels(document, outline)])

    owners = np.concatenate([unit_of_node, unit_of_node[nodes]])
    found = np.concatenate([classes, np.arange(len(numbers), len(names))])
    # The classes of <body> describe the site, and would let a network learn it by heart.
    found[1] = 0
    counts = (owners >= 0) & (found > 0)
    owners, found = owners[counts], found[counts]
    unit_names = found[owners.argsort(kind="stable")]
    unit_edges = np.concatenate([[0], np.bincount(owners, minlength=units).cumsum()])
    unit_concepts = _unions(_unions(concepts, edges)[unit_names], unit_edges)
    own = edges[-2]
    return Names(keys[:own], edges[:-1], unit_names, unit_edges, unit_concepts, keys[own:], classes)


@cache
def concept_bits(concepts: str) -> int:
    return sum(1 << list(concept_lists()["names"]).index(name) for name in concepts.split())


def _words(names: list[str]) -> tuple[Array, Array, Array]:
    """The key and concept bits of each word in `names`, and where each name's words start."""
    data = ("        " + " ".join(names) + " " * 8).encode("ascii", "replace")
    cases = np.frombuffer(data.translate(_CASES), np.uint8)
    before, after = cases[:-1], cases[1:]
    hump = (before == 1) & (after == 2)
    starts = (((before == 0) & (after > 0)) | hump).nonzero()[0] + 1
    stops = (((before > 0) & (after == 0)) | hump).nonzero()[0] + 1
    data = data.lower()
    keys = keys_at(data, starts, stops)
    is_word = (stops - starts > 2) | (keys == _AD)
    keys, starts, stops = keys[is_word], starts[is_word], stops[is_word]

    bounds, bits = _concept_ranges(backwards=False)
    concepts = bits[bounds.searchsorted(keys, "right")]
    long = (stops - starts > 7).nonzero()[0]
    endings = keys_at(data, stops[long] - 8, stops[long]).byteswap()
    bounds, bits = _concept_ranges(backwards=True)
    concepts[long] |= bits[bounds.searchsorted(endings, "right")]
    offsets = np.array([7, *map(len, names)]).cumsum() + np.arange(1, len(names) + 2)
    return keys, concepts, starts.searchsorted(offsets)


@cache
def _concept_ranges(*, backwards: bool) -> tuple[Array, Array]:
    """The keys that start with one word are a range: the ranges' bounds, and the bits between."""
    ranges = []
    for number, words in enumerate(concept_lists()["names"].values()):
        for word in words.encode().split():
            stem = word.removesuffix(b".")
            if not backwards:
                ranges.append(
                    (key_of(stem), key_of(stem, b"\xff" if stem == word else b"\0"), number)
                )
            elif stem == word and len(stem) > 3:
                endings = (stem[::-1], (stem + b"s")[::-1])
                ranges += [(key_of(end), key_of(end, b"\xff"), number) for end in endings]
    bounds = sorted({bound for low, high, _ in ranges for bound in (low, high + 1)})
    place = {bound: number + 1 for number, bound in enumerate(bounds)}
    bits = np.zeros(len(bounds) + 1, "<u4")
    for low, high, number in ranges:
        bits[place[low] : place[high + 1]] |= 1 << number
    return np.array(bounds, np.uint64), bits


def _unions(bits: Array, edges: Array) -> Array:
    """The union of `bits` between each edge and the next."""
    unions: Array = np.bitwise_or.reduceat(np.concatenate([bits, np.zeros(1, "<u4")]), edges)[:-1]
    unions[edges[1:] == edges[:-1]] = 0
    return unions


def _page_labels(document: Document, outline: Outline) -> str:
    """What the page says of its own kind: its declared types, address, title and root classes."""
    nodes = document.linked_data.nodes[:20]
    kinds = {kind for node in nodes if isinstance(kind := node.get("@type"), str)}
    declared = [
        *document.meta.get("og:type", [])[:1],
        *document.meta.get("generator", [])[:1],
        *kinds,
    ]
    _, _, host, path = [*(document.url or "").lower().split("/", 3), "", "", ""][:4]
    folders = path.partition("?")[0].rstrip("/").split("/")
    # A prefix keeps a word apart from the same word in another place.
    return " ".join(
        [
            *(f"x{kind.lower()}" for kind in declared),
            *(f"y{name}" for name in [*host.split(".")[:-2][:1], *folders[:-1][:3]]),
            f"z{'deep'[: len(folders)]}z" if path else "zhome" if host else "",
            folders[-1],
            document.title,
            outline.classes[1],
        ]
    )[:2000]
