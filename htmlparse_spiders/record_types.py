"""The shape of a record, for type checkers. At run time each of these is a plain dict."""

from typing import Any, Literal, NotRequired, TypedDict

Origin = TypedDict(
    "Origin",
    {
        "via": Literal["link", "sitemap", "feed", "warc"],
        "from": str,
        "depth": NotRequired[int],
        "title": NotRequired[str],
        "author": NotRequired[str],
        "published_at": NotRequired[str],
        "tags": NotRequired[list[str]],
    },
)


class Fetch(TypedDict):
    final_url: str
    status: int
    fetched_at: str | None
    rendered: bool
    render_error: NotRequired[str]


class Error(TypedDict):
    code: str
    message: str


class Consumability(TypedDict):
    isConsumable: bool
    reason: str


class Text(TypedDict):
    simplifiedHtml: str


class Video(TypedDict):
    url: str
    duration: str


class PrimaryImage(TypedDict):
    url: str
    caption: str | None
    credit: str | None


class OriginallyPublished(TypedDict):
    syndicated: bool | None
    domain: str | None
    url: str | None
    publisher: str | None
    publishedAt: str | None


class PrimaryContent(TypedDict):
    title: str | None
    description: str | None
    author: str | None
    publisher: str | None
    publishedAt: str | None
    updatedAt: str | None
    isSponsored: bool | None
    isDigest: bool | None
    accessRestrictionType: list[str] | None
    text: Text | None
    video: Video | None
    primaryImage: PrimaryImage | None
    originallyPublished: OriginallyPublished | None


class Scrape(TypedDict):
    httpStatus: int


class ParseData(TypedDict):
    jobId: str
    hasPrimaryContent: bool
    consumability: Consumability
    primaryContent: PrimaryContent | None
    scrape: NotRequired[Scrape]


class Parse(TypedDict):
    success: bool
    data: NotRequired[ParseData]
    error: NotRequired[Error]


class Link(TypedDict):
    url: str
    text: str


class Image(TypedDict):
    src: str
    alt: str


class HtmlParser(TypedDict, total=False):
    """It has `error` alone, or all the others."""

    title: str
    lang: str
    description: str
    canonical: str
    favicon: str
    meta: dict[str, str]
    opengraph: dict[str, str]
    twitter: dict[str, str]
    headings: dict[str, list[str]]
    links: list[Link]
    images: list[Image]
    text: str
    word_count: int
    reading_time_min: int
    error: Error


class Heading(TypedDict):
    level: int
    text: str
    anchor: str | None


class Source(TypedDict):
    rule: str
    raw: str


class Details(TypedDict):
    page_type: str | None
    confidence: float | None
    text: str | None
    word_count: int
    reading_time_min: int
    language: str | None
    authors: list[str]
    section: str | None
    tags: list[str]
    content_hash: str | None
    next_page: str | None
    outline: list[Heading]
    sources: dict[str, Source]


class Structured(TypedDict):
    json_ld: list[Any]
    microdata: list[dict[str, Any]]
    meta: dict[str, list[str]]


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
    origin: NotRequired[Origin]
    change: NotRequired[Literal["new", "changed", "unchanged", "removed"] | None]
    fetch: Fetch | None
    error: Error | None
    parse: NotRequired[Parse]
    html_parser: NotRequired[HtmlParser]
    markdown: NotRequired[str | None]
    details: NotRequired[Details | None]
    structured: NotRequired[Structured | None]
    html: NotRequired[str | None]
    fields: NotRequired[dict[str, Any]]
