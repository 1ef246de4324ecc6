"""A page's JSON-LD, read as sites really write it."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from htmlparse_spiders.extraction.page.tree import Tree, unescape

Json = dict[str, Any]

_TRAILING_COMMA = re.compile(r",\s*+(?=[}\]])")
_OPENING = re.compile(r"[{\[]")
# Numbers stay text, so that one with a million digits costs nothing. Raw line breaks are allowed.
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)
_ARTICLE_ENDINGS = ("article", "posting", "report", "blogpost", "recipe", "howto", "question")
_OTHER_WORKS = frozenset(
    {"review", "creativework", "podcastepisode", "course", "book", "dataset", "softwaresourcecode"}
)


class LinkedData:
    def __init__(self, tree: Tree) -> None:
        self.nodes: list[Json] = []
        """Every top-level and `@graph` object."""
        for script in tree.select('script[type*="ld+json" i]'):
            pending = [_decode(script.text)]
            while pending:
                value = pending.pop()
                if isinstance(value, list):
                    pending.extend(reversed(value))
                elif isinstance(value, dict):
                    self.nodes.append(value)
                    pending.append(value.get("@graph"))

    @property
    def article_body(self) -> str:
        """The text that the page declares as its body, or ""."""
        bodies = (node.get("articleBody") for node in self.nodes)
        return next((body for body in bodies if isinstance(body, str)), "")

    @cached_property
    def works(self) -> list[Json]:
        """The objects that describe this page's piece: articles, other works, then the page."""
        holders = (node for node in self.nodes if "mainEntity" in node)
        entities = [entity for node in holders for entity in self.objects(node, "mainEntity", 1)]
        ranked = [(_rank(node), node) for node in self.nodes + entities]
        works = {id(node): node for rank in (1, 2, 3) for its, node in ranked if its == rank}
        return list(works.values())[:6]

    @cached_property
    def articles(self) -> list[Json]:
        return [node for node in self.works if _rank(node) == 1]

    def of_type(self, *names: str) -> list[Json]:
        """The objects with one of these lower-case types."""
        return [node for name in names for node in self._by_type.get(name, ())]

    def objects(self, node: Json, key: str, limit: int = 50) -> list[Json]:
        """The objects under `key`, with `@id` references followed."""
        return [value for value in self._values(node, key, limit) if isinstance(value, dict)]

    def texts(self, node: Json, key: str, inner: str = "name") -> Iterator[str]:
        """The strings under `key`; an object there stands for its `inner` property."""
        for value in self._values(node, key, 50):
            if isinstance(value, dict):
                value = value.get(inner) or value.get("@value")
            for text in value[:50] if isinstance(value, list) else [value]:
                if isinstance(text, str) and text.strip():
                    yield unescape(text)

    def about_piece(self, key: str, inner: str = "name") -> Iterator[str]:
        """The strings that `works` give for `key`."""
        for node in self.works:
            if key in node:
                yield from self.texts(node, key, inner)

    def _values(self, node: Json, key: str, limit: int) -> Iterator[Any]:
        found = node.get(key)
        if found is None:
            return
        for value in found[:limit] if isinstance(found, list) else [found]:
            if isinstance(value, str):
                yield self._by_id.get(value, value) if "#" in value else value
            elif isinstance(value, dict) and isinstance(value.get("@id"), str) and len(value) < 3:
                yield value if "name" in value else self._by_id.get(value["@id"], value)
            else:
                yield value

    @cached_property
    def _by_type(self) -> dict[str, list[Json]]:
        found: dict[str, list[Json]] = {}
        for node in self.nodes:
            for name in types(node):
                found.setdefault(name, []).append(node)
        return found

    @cached_property
    def _by_id(self) -> dict[str, Json]:
        by_size = sorted(self.nodes, key=len)
        return {node["@id"]: node for node in by_size if isinstance(node.get("@id"), str)}


def types(node: Json) -> set[str]:
    """An object's types, in lower case and without their vocabulary's URL."""
    declared = node.get("@type")
    names = declared if isinstance(declared, list) else [declared]
    return {name.rpartition("/")[2].lower() for name in names if isinstance(name, str)}


def _rank(node: Json) -> int:
    names = types(node)
    if "question" in names and "author" not in node:  # An entry of an FAQ.
        return 0
    if any(name.endswith(_ARTICLE_ENDINGS) for name in names):
        return 1
    if names & _OTHER_WORKS and "reviewRating" not in node:
        return 2
    return 3 if any(name.endswith("page") for name in names) else 0


def _decode(source: str) -> Any:
    """The block's value, despite comment or CDATA wrappers and trailing commas; else None."""
    if not (opening := _OPENING.search(source.replace("<![CDATA[", " " * 9, 1))):
        return None
    source = source[opening.start() :]
    try:
        try:
            return _DECODER.raw_decode(source)[0]
        except ValueError:
            return _DECODER.raw_decode(_TRAILING_COMMA.sub("", source).replace("\\'", "'"))[0]
    except (ValueError, RecursionError):
        return None
