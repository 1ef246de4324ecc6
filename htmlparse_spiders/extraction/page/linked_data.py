"""A page's JSON-LD, read as sites really write it."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import Any

from htmlparse_spiders.extraction.page.json_repair import json_values
from htmlparse_spiders.extraction.page.tree import Tree, unescape

Json = dict[str, Any]

_ARTICLE_ENDINGS = ("article", "posting", "report", "blogpost", "recipe", "howto", "question")
_AGENTS = ("author", "creator", "publisher")
_OTHER_WORKS = frozenset(
    {"review", "creativework", "podcastepisode", "course", "book", "dataset", "softwaresourcecode"}
)


class LinkedData:
    def __init__(self, tree: Tree) -> None:
        self.blocks: list[Any] = [
            block
            for script in tree.select('script[type*="ld+json" i]')
            for value in json_values(script.text)
            for block in (value if isinstance(value, list) else [value])
        ]
        """What the scripts hold; an array there stands for its members."""
        self.nodes: list[Json] = []
        """Every top-level and `@graph` object."""
        pending: list[Any] = [self.blocks]
        while pending:
            value = pending.pop()
            if isinstance(value, list):
                pending.extend(reversed(value))
            elif isinstance(value, dict):
                self.nodes.append(value)
                pending.append(value.get("@graph"))
        holders = (node for node in self.nodes if "mainEntity" in node)
        self.entities = [each for node in holders for each in self.objects(node, "mainEntity", 1)]
        """What the pages among them say that they are about."""
        self._by_type: dict[str, list[Json]] = {}
        ranked: dict[int, tuple[int, Json]] = {}
        for number, node in enumerate(self.nodes + self.entities):
            names = types(node)
            for name in names if number < len(self.nodes) else ():
                self._by_type.setdefault(name, []).append(node)
            if rank := _rank(node, names):
                ranked[id(node)] = rank, node
        best = sorted(ranked.values(), key=itemgetter(0))[:6]
        self.works = [node for _, node in best]
        """The objects that describe this page's piece: articles, other works, then the page."""
        self.articles = [node for rank, node in best if rank == 1]

    @property
    def article_body(self) -> str:
        """The text that the page declares as its body, or ""."""
        bodies = (node.get("articleBody") for node in self.nodes)
        return next((body for body in bodies if isinstance(body, str)), "")

    def of_type(self, *names: str) -> list[Json]:
        """The objects with one of these lower-case types."""
        return [node for name in names for node in self._by_type.get(name, ())]

    def about(self, name: str) -> list[Json]:
        """The objects of one lower-case type, or else the page's main entities of that type."""
        return self.of_type(name) or [node for node in self.entities if name in types(node)]

    def objects(self, node: Json, key: str, limit: int = 50) -> list[Json]:
        """The objects under `key`, with `@id` references followed."""
        return [value for value in self._values(node, key, limit) if isinstance(value, dict)]

    def texts(self, node: Json, key: str, inner: str = "name", depth: int = 3) -> Iterator[str]:
        """The strings under `key`; an object there stands for its `inner` property."""
        for value in self._values(node, key, 50 if depth > 1 else 3):
            if isinstance(value, dict):
                yield from self._texts_in(value, key, inner, depth - 1) if depth else ()
            elif isinstance(value, str):
                yield from [unescape(value)] if value.strip() else ()
            elif isinstance(value, int | float) and not isinstance(value, bool):
                yield str(value)

    def _texts_in(self, node: Json, key: str, inner: str, depth: int) -> Iterator[str]:
        # A role repeats the property that it stands under, with the real value.
        is_role = key in node and any(name.endswith("role") for name in types(node))
        names = (key,) if is_role else (inner, "@value")
        name = next((name for name in names if node.get(name)), None)
        # The forms of one value in several languages are one value.
        texts = islice(self.texts(node, name, inner, depth), 50) if name else iter(())
        if name == "name":
            yield from islice(texts, 1 if _is_translated(node[name]) else None)
        elif name:
            yield from texts
        elif inner == "name" and ("givenName" in node or "familyName" in node):
            parts = ("givenName", "additionalName", "familyName")
            yield " ".join(
                t for part in parts for t in islice(self.texts(node, part, depth=depth), 1)
            )

    def about_piece(self, key: str, inner: str = "name") -> Iterator[str]:
        """The strings that `works` give for `key`."""
        for node in self.works:
            if key in node:
                yield from self.texts(node, key, inner)

    def _values(self, node: Json, key: str, limit: int) -> Iterator[Any]:
        found = node.get(key)
        if found is None:
            return
        if isinstance(found, dict):
            found = found.get("@list") or found.get("@set") or found
        for value in found[:limit] if isinstance(found, list) else [found]:
            if isinstance(value, str):
                yield self._by_id.get(value, value) if "#" in value else value
            elif isinstance(value, dict) and isinstance(value.get("@id"), str) and len(value) < 3:
                yield value if "name" in value else self._by_id.get(value["@id"], value)
            else:
                yield value

    @cached_property
    def _by_id(self) -> dict[str, Json]:
        # A person is often written out under one property, and referred to under another.
        inner = [
            node[key] for node in self.nodes for key in _AGENTS if isinstance(node.get(key), dict)
        ]
        by_size = sorted(self.nodes + inner, key=len)
        return {node["@id"]: node for node in by_size if isinstance(node.get("@id"), str)}


def types(node: Json) -> set[str]:
    """An object's types, in lower case and without their vocabulary's URL."""
    declared = node.get("@type")
    if isinstance(declared, str):
        return {declared.rpartition("/")[2].lower()}
    names = declared if isinstance(declared, list) else []
    return {name.rpartition("/")[2].lower() for name in names if isinstance(name, str)}


def _is_translated(value: Any) -> bool:
    return isinstance(value, list) and isinstance(value[0], dict) and "@language" in value[0]


def _rank(node: Json, names: set[str]) -> int:
    if "question" in names and "author" not in node:  # An entry of an FAQ.
        return 0
    if any(name.endswith(_ARTICLE_ENDINGS) for name in names):
        return 1
    if names & _OTHER_WORKS and "reviewRating" not in node:
        return 2
    return 3 if any(name.endswith("page") for name in names) else 0
