"""The structured format: all the data that a page declares, uninterpreted."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.extraction.page.document import Document
from htmlparse_spiders.extraction.page.tree import MicrodataItem, Tree, collapse

# Deeper data would overflow the stack of whatever writes or reads the record.
_DEEPEST = 60
_MAX_CHARACTERS = 64 * 1024 * 1024
_WITH_CONTENT = "[itemprop][content]:not(meta, [itemscope], [content=''])"


def structured_data(document: Document) -> dict[str, Any]:
    return {
        "json_ld": [_pruned(block, _DEEPEST) for block in document.linked_data.blocks],
        "microdata": _microdata(document),
        "meta": _meta(document),
    }


def _pruned(value: Any, depth: int) -> Any:
    if isinstance(value, dict):
        return {key: _pruned(inner, depth - 1) for key, inner in value.items()} if depth else None
    if isinstance(value, list):
        return [_pruned(inner, depth - 1) for inner in value] if depth else None
    return value


def _microdata(document: Document) -> list[Any]:
    """The items, in the JSON form that the HTML standard gives them."""
    room = _MAX_CHARACTERS

    def as_json(item: MicrodataItem, depth: int) -> dict[str, Any]:
        found: dict[str, Any] = {"type": item.type.split()} if item.type else {}
        if item.id:
            found["id"] = item.id
        properties = item.properties.items()
        return found | {"properties": {name: list(each(v, depth)) for name, v in properties}}

    def each(values: list[Any], depth: int) -> Iterator[Any]:
        nonlocal room
        for value in values:
            if not isinstance(value, str):
                yield as_json(value, depth - 3) if depth > 0 else None
            elif (room := room - len(value)) < 0:
                raise PageError(Code.TOO_LARGE, "The page's microdata expands to over 64 MiB.")
            else:
                yield collapse(value)

    tree = _with_contents(document.tree)
    try:
        try:
            items = tree.microdata(base_url=document.base_url)
        except ValueError:  # The base is no absolute URL.
            items = tree.microdata()
    except RecursionError:  # Its items refer to each other in a circle, or nest too deep.
        return []
    return [as_json(item, _DEEPEST) for item in items]


def _with_contents(tree: Tree) -> Tree:
    """The standard reads `content` only on `<meta>`. Sites and search engines use it anywhere."""
    if tree.select_one(_WITH_CONTENT) is None:
        return tree
    tree = deepcopy(tree)
    for element in tree.select(_WITH_CONTENT):
        element.tag = "meta"
    return tree


def _meta(document: Document) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for element in document.tree.select("meta[content]"):
        if element.closest("template") is None:
            attributes = ("name", "property", "itemprop", "http-equiv")
            for name in dict.fromkeys((element.attr(each) or "").strip() for each in attributes):
                if name:
                    found.setdefault(name, []).append(element.attr("content") or "")
    return found
