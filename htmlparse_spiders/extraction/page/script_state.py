"""The data that a page hands to its scripts, in the forms that frameworks write it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from htmlparse_spiders.extraction.page.tree import Tree

_DECODER = json.JSONDecoder(strict=False)
_ASSIGNMENT = re.compile(r"""=\s{0,9}(?=[{\[]\s{0,99}["{])|JSON\.parse\((?=")""")
_UNDEFINED = re.compile(r"(?<=[:,\[])undefined(?=[,}\]])")
_PROPERTY = re.compile(r'[{,]\s{0,99}"?(\w{1,30})"?\s?:\s?("(?:[^"\\]++|\\.)*+")')
_FLIGHT_CHUNK = re.compile(r'__next_f\.push\(\[1,\s?(?=")')
_FLIGHT_ROW = re.compile(rb"([0-9a-f]{0,8}):(?:T([0-9a-f]{1,8}),)?")
_SHORTEST = 100
_MOST_ASSIGNMENTS = 20


def states_of(tree: Tree) -> Iterator[Any]:
    """Each script's and attribute's data. Values may be shared, and may hold themselves."""
    flight = []
    for script in tree.select("script:not([src]):not([type*='ld+json' i])"):
        source = script.text.strip()
        if chunk := _FLIGHT_CHUNK.search(source):
            flight.append(_decoded(source, chunk.end()) or "")
        elif len(source) < _SHORTEST:
            continue
        elif script.attr("id") == "__NUXT_DATA__" or script.attr("data-nuxt-data"):
            yield _linked_by_position(_decoded(source))
        elif source.startswith(("{", "[", "%7B")):
            yield _decoded(unquote(source) if source[0] == "%" else source)
        else:
            yield from _assigned(source)
    if flight:
        yield _flight_rows("".join(flight).encode(errors="replace"))
    for element in tree.select("body, body *"):
        for name, value in element.attrs.items():
            if isinstance(value, str) and len(value) >= _SHORTEST and name != "style":
                if value.startswith(("{", "[")):
                    yield {name: _decoded(value, are_pairs=element.tag == "astro-island")}
                elif name.startswith("data-") and element.tag not in ("a", "button", "img"):
                    yield {name: value}


def json_in(text: str) -> Any:
    """A cache of queries may hold each answer as a string of JSON."""
    return _decoded(text) if text.startswith('{"') else None


def _decoded(source: str, start: int = 0, *, are_pairs: bool = False) -> Any:
    with suppress(ValueError, RecursionError):
        value = _DECODER.raw_decode(source, start)[0]
        return _without_type_codes(value) if are_pairs else value
    return None


def _without_type_codes(value: Any) -> Any:
    """Astro writes each value as `[type, value]`."""
    if isinstance(value, dict):
        return {key: _without_type_codes(inner) for key, inner in value.items()}
    if not isinstance(value, list):
        return value
    if len(value) == 2 and isinstance(value[0], int):
        return _without_type_codes(value[1])
    return list(map(_without_type_codes, value))


def _assigned(source: str) -> Iterator[Any]:
    """The JSON that a script assigns or parses; failing that, its properties that are strings."""
    source = _UNDEFINED.sub("null", source)
    position, has_json = 0, False
    for _ in range(_MOST_ASSIGNMENTS):
        if not (found := _ASSIGNMENT.search(source, position)):
            break
        position = found.end()
        with suppress(ValueError, RecursionError):
            value, position = _DECODER.raw_decode(source, position)
            has_json = has_json or position - found.end() > _SHORTEST
            yield _decoded(value) if isinstance(value, str) else value
    # Only a framework's state is read this loosely: any other script has strings of its own.
    if not has_json and re.search(r"__[A-Z_]{4,30}__|__sveltekit", source[:2000]):
        title = None
        for key, literal in _PROPERTY.findall(source):
            if key in ("title", "headline"):
                title = _decoded(literal)
            elif len(literal) >= _SHORTEST:
                yield {"title": title, key: _decoded(literal)}


def _linked_by_position(table: Any) -> Any:
    """Nuxt writes one flat list, in which a number stands for the value at that position."""
    if not isinstance(table, list):
        return None
    for value in table:
        if isinstance(value, (dict, list)):
            for key, position in _entries(value):
                if type(position) is int and 0 <= position < len(table):
                    value[key] = table[position]
    return table[:1]


def _flight_rows(stream: bytes) -> list[Any]:
    """React's rows are `id:JSON` lines, or `id:Tlength,text`. "$id" stands for a row."""
    rows: dict[str, Any] = {}
    position = 0
    while row := _FLIGHT_ROW.match(stream, position):
        end = row.end() + int(row[2], 16) if row[2] else stream.find(b"\n", row.end()) + 1
        position = end or len(stream)
        text = stream[row.end() : position].decode(errors="replace")
        rows[f"${row[1].decode()}"] = text if row[2] else _decoded(text)
    pending = list(rows.values())
    while pending:
        holder = pending.pop()
        if isinstance(holder, (dict, list)):
            for key, value in _entries(holder):
                if isinstance(value, str) and isinstance(rows.get(value), str):
                    holder[key] = rows[value]
                else:
                    pending.append(value)
    return list(rows.values())


def _entries(holder: dict[str, Any] | list[Any]) -> list[tuple[Any, Any]]:
    return list(holder.items() if isinstance(holder, dict) else enumerate(holder))
