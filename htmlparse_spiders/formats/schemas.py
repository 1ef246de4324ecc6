"""The JSON Schemas. `python -m htmlparse_spiders.formats.schemas` writes their files."""

import json
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, is_typeddict

from htmlparse_spiders.formats.format import Either, Format, Schema
from htmlparse_spiders.formats.record import RecordDict
from htmlparse_spiders.formats.shapes import Shape, shape_of

Json = dict[str, Any]

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_SIMPLE = {str: "string", bool: "boolean", int: "integer", float: "number"}


def schemas() -> dict[str, Json]:
    """By name: the record's, and that of each format whose value is more than a text."""
    record, found = _schema(shape_of(RecordDict)), {}
    for key, shape in shape_of(RecordDict).members():
        if shape.marked(Format) and shape.hint is not str:
            head = {"$schema": _DIALECT, "title": f"The {key} format, version 1"}
            found[key] = head | record["properties"][key]
            record["properties"][key] = {"$ref": f"{key}.json"}
    return found | {"record": {"$schema": _DIALECT, "title": "A record, version 1"} | record}


def _schema(shape: Shape) -> Json:
    for either in shape.marked(Either):
        forms = (
            _schema(Shape(form)) | {"required": list(form.__annotations__)} for form in either.forms
        )
        return {"oneOf": list(forms)}
    schema = _bare_schema(shape)
    if shape.may_be_null and "enum" in schema:
        schema["enum"].append(None)
    elif shape.may_be_null:
        schema["type"] = [schema["type"], "null"]
    for extra in shape.marked(Schema):
        schema |= extra.keywords
    return schema


def _bare_schema(shape: Shape) -> Json:
    origin, arguments = get_origin(shape.hint), get_args(shape.hint)
    if is_typeddict(shape.hint):
        properties = {key: _schema(inner) for key, inner in shape.members()}
        return {
            "type": "object",
            "properties": properties,
            "required": [key for key in properties if key in shape.hint.__required_keys__],
            "additionalProperties": False,
        }
    if origin is Literal:
        return {"enum": list(arguments)} if arguments[1:] else {"const": arguments[0]}
    if origin not in (list, dict):
        return {"type": _SIMPLE[shape.hint]}
    kind, members = ("array", "items") if origin is list else ("object", "additionalProperties")
    if arguments[-1] is Any:
        return {"type": kind}
    return {"type": kind, members: _schema(shape_of(arguments[-1]))}


if __name__ == "__main__":
    for name, content in schemas().items():
        path = Path(__file__).parents[1] / "schemas" / f"{name}.json"
        path.write_text(json.dumps(content, indent=1) + "\n")
