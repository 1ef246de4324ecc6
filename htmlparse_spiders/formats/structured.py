"""The structured format: JSON-LD, microdata and every meta tag."""

from typing import TYPE_CHECKING, Annotated, Any, TypedDict

from htmlparse_spiders.formats.comparing import steady_value
from htmlparse_spiders.formats.format import Column, Format, Schema
from htmlparse_spiders.items import Page

if TYPE_CHECKING:
    from htmlparse_spiders.extraction.page.document import Document

_VALUES = {"type": "array", "items": {"anyOf": [{"type": ["string", "null"]}, {"$ref": "#item"}]}}
_ITEM = {
    "$anchor": "item",
    "type": "object",
    "properties": {
        "type": {"type": "array", "items": {"type": "string"}},
        "id": {"type": "string"},
        "properties": {"type": "object", "additionalProperties": _VALUES},
    },
    "required": ["properties"],
    "additionalProperties": False,
}


class Structured(TypedDict):
    json_ld: Annotated[list[Any], Column(as_json=True)]
    microdata: Annotated[list[dict[str, Any]], Schema(items=_ITEM), Column(as_json=True)]
    meta: Annotated[dict[str, list[str]], Column("all_meta")]


def _load(document: "Document", page: Page) -> dict[str, Any]:
    from htmlparse_spiders.extraction.page.structured import structured_data

    return structured_data(document)


Value = Annotated[
    Structured | None,
    Format(
        load=_load,
        compared={
            "structured": lambda page: steady_value(
                page.results.drift, page.results.values["structured"]
            )
        },
        csv_columns=("structured",),
    ),
]
