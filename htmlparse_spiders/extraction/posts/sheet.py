"""A page that may have posts, measured once so that any stretch of it is quick to sum."""

import re
from collections import Counter
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np

from htmlparse_spiders.extraction.body.names import concept_bits
from htmlparse_spiders.extraction.body.outline import Outline, places_of
from htmlparse_spiders.extraction.body.words import Array, Words, concepts_of, word_bits, words_of
from htmlparse_spiders.extraction.parsed_page import ParsedPage
from htmlparse_spiders.extraction.posts.stamps import CLOCK

SIZES = ("text", "linked", "repeated", "prose", "kept", "pieces")
MARKS = (
    *("stamp", "clock", "profile", "fragment", "heading", "title link", "image", "action"),
    *("author name", "numbered id", "ellipsis", "form", "signature", "long link", "figure"),
)
TEXT, LINKED, REPEATED, PROSE, KEPT, PIECES, STAMP = range(7)
ACTION, FIGURE = (len(SIZES) + MARKS.index(name) for name in ("action", "figure"))
_PROFILE = re.compile(r"member|user|profil|people|author|/(?:u/|[@~])|[?&-]u(?:id)?[=-]")
_SIGNATURE = re.compile(r"sig(?:nat|(?<![a-z]sig)(?:n|line)?(?![a-z]))")
_NUMBER = re.compile(r"\d+")
_HEADINGS = ("h1", "h2", "h3", "h4")
_LONGEST_LABEL = 30


class Sheet:
    def __init__(self, page: ParsedPage, outline: Outline, stamps: dict[int, int]) -> None:
        self.page, self.outline, self.stamps = page, outline, stamps
        assert page.body.judged, "a web page with any text has been judged"
        self.concepts = page.body.judged[0].names.node_concepts

    @cached_property
    def texts(self) -> list[str]:
        return [piece.strip() for piece in self.outline.pieces]

    @cached_property
    def copies(self) -> Counter[str]:
        return Counter(self.texts)

    @cached_property
    def starts(self) -> Array:
        return np.array(self.outline.starts)

    @cached_property
    def stops(self) -> Array:
        return np.array(self.outline.stops)

    @cached_property
    def links(self) -> dict[int, str]:
        """Where each link and button leads."""
        nodes = places_of(self.outline.tags, ("a", "button"))
        return {node: self.outline.elements[node].attr("href") or "" for node in nodes}

    @cached_property
    def signatures(self) -> list[int]:
        outline = self.outline
        classes = map(str.lower, outline.distinct_classes)
        numbers = [number for number, names in enumerate(classes) if _SIGNATURE.search(names)]
        by_id = [node for node, name in outline.namings.items() if _SIGNATURE.search(name.lower())]
        marked = set(self.page.document.tree.select("[data-role*=signature i]"))
        by_role = [n for n, each in enumerate(outline.elements) if each in marked] if marked else []
        return sorted({*places_of(outline.class_numbers, numbers), *by_id, *by_role})

    @cached_property
    def kinds(self) -> list[str]:
        """For each node, what it shares with its like in other posts: its tag and first name."""
        outline = self.outline
        first = [(words_in(names) or ("",))[0] for names in outline.distinct_classes]
        names = [first[number] for number in outline.class_numbers]
        for node, naming in outline.namings.items():
            names[node] = names[node] or "#" + _NUMBER.sub("", naming)
        return list(map(".".join, zip(outline.tags, names, strict=True)))

    @cached_property
    def is_linked(self) -> Array:
        return self._within(list(self.links))

    @cached_property
    def is_repeated(self) -> Array:
        repeated = {text for text, count in self.copies.items() if count > 1 and text}
        return np.fromiter(map(repeated.__contains__, self.texts), bool, len(self.texts))

    @cached_property
    def running(self) -> Array:
        """For each of `SIZES` and `MARKS`, the sum before each piece."""
        texts, count = self.texts, len(self.texts)
        size = np.fromiter([len(text.encode(errors="replace")) for text in texts], float, count)
        is_fresh = ~self.is_repeated & ~self.is_linked
        kept = [block for block in self.outline.blocks if block.kept]
        rows = [
            size,
            size * self.is_linked,
            size * (self.is_repeated & ~self.is_linked),
            size * is_fresh * np.clip(size / 60, 0.2, 1),
            size * _covered([each.start for each in kept], [each.stop for each in kept], count),
            size > 0,
            *(np.bincount(np.array(at, int), minlength=count + 1)[:count] for at in self._marks()),
        ]
        totals = np.zeros((len(rows), count + 1), np.float32)
        np.add.accumulate(np.array(rows, np.float32), 1, out=totals[:, 1:])
        return totals

    @cached_property
    def shown_before(self) -> list[int]:
        """How many pieces with text come before each."""
        return [0, *accumulate(map(bool, self.texts))]

    def shows_stamp(self, at: int) -> bool:
        node = self.stamps.get(at, 0)
        return self.outline.starts[node] <= at < self.outline.stops[node]

    def sums(self, starts: Array | list[int], stops: Array | list[int]) -> Array:
        sums: Array = self.running.take(stops, 1) - self.running.take(starts, 1)
        return sums

    def labels(self, concepts: str) -> set[str]:
        """The short texts that have a word of one of these concepts."""
        texts, words = self._short_texts
        says = (concepts_of(words.keys) & word_bits(concepts)).nonzero()[0]
        return {texts[number] for number in words.edges.searchsorted(says, "right") - 1}

    @cached_property
    def _short_texts(self) -> tuple[list[str], Words]:
        texts = [text for text in self.copies if 0 < len(text) < _LONGEST_LABEL]
        return texts, words_of([" ".join(text.split()) for text in texts])

    def path(self, node: int, top: int = 0) -> list[int]:
        """The node and those around it, up to `top`."""
        nodes = [node]
        while node > top:
            nodes.append(node := self.outline.parents[node])
        return nodes

    def _within(self, nodes: list[int]) -> Array:
        return _covered(self.starts[nodes], self.stops[nodes], len(self.texts))

    def _marks(self) -> list[Array | list[int]]:
        """The pieces at which each of `MARKS` stands."""
        outline, texts, starts = self.outline, self.texts, self.starts
        headings = places_of(outline.tags, _HEADINGS)
        in_heading = self._within(headings) & self.is_linked
        linked = self.is_linked.nonzero()[0].tolist()
        actions = self.labels("action reply")
        return [
            list(self.stamps),
            [at for at in self.stamps if CLOCK.search(texts[at])],
            starts[[node for node, url in self.links.items() if is_profile(url)]],
            starts[
                [n for n, url in self.links.items() if "#" in url and _NUMBER.search(fragment(url))]
            ],
            starts[headings],
            [at for at in in_heading.nonzero()[0].tolist() if len(texts[at]) > 20],
            outline.images,
            [at for at, text in enumerate(texts) if text in actions],
            starts[self.concepts & concept_bits("author") > 0],
            starts[[node for node, name in outline.namings.items() if name[-1:].isdigit()]],
            [at for at, text in enumerate(texts) if text.endswith(("...", "…", "…]"))],
            starts[places_of(outline.tags, ("form", "label"))],
            starts[self.signatures],
            [
                at
                for at in linked
                if len(texts[at].encode(errors="replace")) > 20 and self.copies[texts[at]] == 1
            ],
            [at for at, text in enumerate(texts) if text.replace(",", "").isdigit()],
        ]


def is_profile(url: str) -> bool:
    return _PROFILE.search(url.lower()) is not None  # far quicker than ignoring case


def fragment(url: str) -> str:
    return url.partition("#")[2]


@lru_cache(maxsize=4096)
def words_in(classes: str) -> tuple[str, ...]:
    """A class attribute's first few names, without the numbers that tell one post from the next."""
    return tuple(_NUMBER.sub("", classes[:200]).split()[:4])


def _covered(starts: Array | list[int], stops: Array | list[int], count: int) -> Array:
    """Which of `count` pieces are in one of these ranges."""
    opened, closed = (np.bincount(np.array(at, int), minlength=count + 1) for at in (starts, stops))
    is_covered: Array = (opened - closed).cumsum()[:count] > 0
    return is_covered
