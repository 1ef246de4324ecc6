"""The OpenAPI document as a page to read. It needs no script."""

from collections.abc import Iterator
from html import escape
from typing import Any

Json = dict[str, Any]

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>htmlparse API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="style.css">
<link rel="stylesheet" href="api.css">
<header><h1>htmlparse <span>API</span></h1><a href="./">Console</a>
<a href="openapi.json">openapi.json</a></header>
"""
_KEYS = {"bearer": "Authorization: Bearer KEY", "apiKey": "X-Api-Key: KEY"}


def api_page(document: Json) -> str:
    paths = document["paths"].items()
    links = "".join(f'<a href="#{path[1:]}"><code>{path}</code></a>' for path, _ in paths)
    sections = "".join(_section(path, methods) for path, methods in paths)
    return f"{_HEAD}<main><nav>{links}</nav>{sections}</main></html>"


def _section(path: str, methods: Json) -> str:
    """A path's GET takes in its query what its POST takes in the body."""
    operation = methods.get("post") or methods["get"]
    parts = [
        f"<h2><b>{' or '.join(methods).upper().replace('OR', 'or')}</b> {path}</h2>",
        f"<p>{escape(operation['summary'])}. {escape(operation.get('description', ''))}</p>",
    ]
    for [scheme] in operation.get("security", ()):
        data = """ -d '{"url": "https://example.com/story"}'""" * ("post" in methods)
        parts.append(f"<pre>curl SERVER{path} -H '{_KEYS[scheme]}'{data}</pre>")
    if body := operation.get("requestBody"):
        where = "In a JSON body, or the query" if "get" in methods else "In a JSON body"
        parts += f"<h3>{where}</h3>", *_members(body["content"]["application/json"]["schema"])
    parts.append("<h3>Answers</h3>")
    for status, answer in sorted(operation["responses"].items()):
        [content] = answer["content"].values()
        label = f"<b>{status}</b> {escape(answer['description'])}"
        parts.append(_entry(label, content["schema"], is_open=status == "200"))
    return f'<section class="panel" id="{path[1:]}">{"".join(parts)}</section>'


def _members(schema: Json) -> Iterator[str]:
    for form in schema.get("oneOf", ()):
        yield _entry("One form", form)
    for name, inner in schema.get("items", schema).get("properties", {}).items():
        about = escape(f"{_kind(inner)}. {inner.get('description', '')}".strip(". "))
        yield _entry(f'<code>{escape(name)}</code> <span class="muted">{about}</span>', inner)


def _entry(label: str, schema: Json, *, is_open: bool = False) -> str:
    if not (members := "".join(_members(schema))):
        return f"<div>{label}</div>"
    return f"<details{' open' * is_open}><summary>{label}</summary>{members}</details>"


def _kind(schema: Json) -> str:
    if "const" in schema or "enum" in schema:
        values = schema.get("enum") or [schema["const"]]
        words = {None: "null", True: "true", False: "false"}
        return ", ".join(words.get(value, value) for value in values)
    kinds = schema.get("type", "object")
    text = kinds if isinstance(kinds, str) else " or ".join(kinds)
    return text.replace("array", f"list ({_kind(schema['items'])})") if "items" in schema else text
