"""What a site calls the parts of its page: the words of classes, ids and roles."""

from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np

from htmlparse_spiders.extraction.body.outline import Outline
from htmlparse_spiders.extraction.body.words import Array, concept_lists, key_of, keys_at
from htmlparse_spiders.extraction.page.document import Document

# Utility classes run to hundreds of characters, and say little.
_LONGEST_NAME = 90
_CASES = bytes(
    2 * chr(byte).isupper() + chr(byte).islower() if byte < 128 else 0 for byte in range(256)
)
# By 3 * case + the next byte's case. A word also ends where a capital follows a small letter.
_STARTS = bytes(step in (1, 2, 5) for step in range(256))
_STOPS = bytes(step in (3, 6, 5) for step in range(256))


@dataclass(slots=True)
class Names:
    """A name is one class attribute, or one element's id with its role. Each is read once."""

    total: int
    keys: Array
    name_of_word: Array
    """The words of all names, and the name of each."""
    uses: Array
    users: Array
    """For each use of a name: the name, and the node."""
    node_concepts: Array
    """For each node, a bit for each concept among its names."""
    class_of_node: Array
    label_keys: Array
    """The words in which the page speaks of itself."""


def names_of(document: Document, outline: Outline) -> Names:
    classes, namings, nodes = outline.distinct_classes, outline.namings, len(outline.tags)
    names = [name[:_LONGEST_NAME] for name in (*classes, *namings.values())]
    keys, concepts, name_of_word = _words([*names, _page_labels(document, outline)])
    own = name_of_word.searchsorted(len(names))
    of_name = np.zeros(len(names) + 1, "<u4")
    np.bitwise_or.at(of_name, name_of_word, concepts)

    uses = np.fromiter(
        chain(outline.class_numbers, range(len(classes), len(names))), np.intp, nodes + len(namings)
    )
    # The classes of <body> describe the site, and would let a network learn it by heart.
    uses[1] = 0
    users = np.concatenate([np.arange(nodes), np.fromiter(namings, np.intp, len(namings))])
    of_use = of_name[uses]
    of_use[users[nodes:]] |= of_use[nodes:]
    return Names(
        len(names),
        keys[:own],
        name_of_word[:own],
        uses,
        users,
        of_use[:nodes],
        uses[:nodes],
        keys[own:],
    )


@cache
def concept_bits(concepts: str) -> int:
    return sum(1 << list(concept_lists()["names"]).index(name) for name in concepts.split())


def _words(names: list[str]) -> tuple[Array, Array, Array]:
    """The key, the concept bits and the name of each word in `names`."""
    # The parser leaves no NUL in a page.
    data = ("        " + "\0".join(names) + " " * 8).encode("ascii", "replace")
    cases = np.frombuffer(data.translate(_CASES), np.uint8)
    steps = (cases[:-1] * 3 + cases[1:]).tobytes()
    starts = np.frombuffer(steps.translate(_STARTS), bool).nonzero()[0] + 1
    stops = np.frombuffer(steps.translate(_STOPS), bool).nonzero()[0] + 1
    data = data.lower()
    keys = keys_at(data, starts, stops)

    bounds, bits = _concept_ranges(backwards=False)
    concepts = bits[bounds.searchsorted(keys, "right")]
    long = (stops - starts > 7).nonzero()[0]
    long_stops = stops[long]
    endings = keys_at(data, long_stops - 8, long_stops).byteswap()
    bounds, bits = _concept_ranges(backwards=True)
    concepts[long] |= bits[bounds.searchsorted(endings, "right")]
    return keys, concepts, (np.frombuffer(data, np.uint8) == 0).nonzero()[0].searchsorted(starts)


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
    )[:2000].replace("\0", " ")
