"""The details format: the body as plain text, and what the parse format has no key for."""

from typing import Annotated, Any, TypedDict

from htmlparse_spiders.formats.comparing import content_parts
from htmlparse_spiders.formats.format import Format, Schema
from htmlparse_spiders.formats.text import body_text
from htmlparse_spiders.items import Page, PrimaryContent
from htmlparse_spiders.items.primary_content import ON_REQUEST


class Heading(TypedDict):
    level: Annotated[int, Schema(minimum=2, maximum=6)]
    text: str
    anchor: str | None


class Source(TypedDict):
    rule: str
    raw: str


class Details(TypedDict):
    """Each key is the field of `PrimaryContent` with that name."""

    page_type: str | None
    confidence: Annotated[float | None, Schema(minimum=0, maximum=1)]
    text: str | None
    word_count: int
    reading_time_min: int
    language: str | None
    authors: list[str]
    section: str | None
    tags: list[str]
    content_hash: Annotated[str | None, Schema(pattern="^[0-9a-f]{64}$")]
    next_page: str | None
    outline: list[Heading]
    sources: dict[str, Source]
    needs_scripts: bool


def _build(page: Page) -> dict[str, Any] | None:
    content = page.content
    return {key: getattr(content, key) for key in Details.__annotations__} if content else None


Value = Annotated[
    Details | None,
    # Stored records of this version may lack the others.
    Schema(
        required=["page_type", "confidence", "text", "word_count", "reading_time_min", "sources"]
    ),
    Format(
        content_fields=PrimaryContent.__annotations__.keys() - ON_REQUEST,  # for `sources`
        converts=body_text,
        build=_build,
        compared=content_parts("section", "tags", "next_page"),
        text_of=lambda value: value["text"] or "",
        csv_columns=("language", "section", "tags", "content_hash", "next_page"),
    ),
]
