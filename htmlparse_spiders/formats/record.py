"""A record's keys. The list of formats, the JSON Schemas and the columns all follow from these."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from htmlparse_spiders.errors import Code
from htmlparse_spiders.formats import (
    chunks,
    details,
    html,
    html_parser,
    markdown,
    parse,
    posts,
    product,
    structured,
)
from htmlparse_spiders.formats.format import Column, Schema, Time

Origin = TypedDict(
    "Origin",
    {
        "via": Literal["link", "sitemap", "feed", "warc"],
        "from": str,
        "depth": NotRequired[Annotated[int, Schema(minimum=1)]],
        "title": NotRequired[str],
        "author": NotRequired[str],
        "published_at": NotRequired[Time],
        "tags": NotRequired[list[str]],
    },
)


class Fetch(TypedDict):
    final_url: str
    status: int
    fetched_at: Time | None
    rendered: bool
    render_error: NotRequired[str]
    pages: NotRequired[list[str]]


class Error(TypedDict):
    code: Annotated[str, Schema(enum=list(Code)), Column("error")]
    message: Annotated[str, Column("error_message")]


class RecordDict(TypedDict):
    """One input's result. A type checker knows its keys; at run time it is a plain dict.

    >>> from htmlparse_spiders import RecordDict, extract
    >>> def title(record: RecordDict) -> str:
    ...     return record["html_parser"]["title"]
    >>> title(extract("<title>Tides</title>"))
    'Tides'
    """

    url: str | None
    path: NotRequired[str]
    id: NotRequired[str]
    input: NotRequired[dict[str, Any]]
    origin: NotRequired[Annotated[Origin, Column()]]
    change: NotRequired[Literal["new", "changed", "unchanged", "removed"] | None]
    stand_in: NotRequired[str]
    fetch: Fetch | None
    error: Error | None
    parse: NotRequired[parse.Value]
    html_parser: NotRequired[html_parser.Value]
    markdown: NotRequired[markdown.Value]
    details: NotRequired[details.Value]
    structured: NotRequired[structured.Value]
    html: NotRequired[html.Value]
    product: NotRequired[product.Value]
    chunks: NotRequired[chunks.Value]
    posts: NotRequired[posts.Value]
    fields: NotRequired[dict[str, Any]]
