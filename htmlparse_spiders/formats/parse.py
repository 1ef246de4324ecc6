"""The parse format: the piece that a page exists to show, and whether it can be read."""

from typing import Annotated, Literal, NotRequired, TypedDict
from uuid import uuid4

from htmlparse_spiders import items
from htmlparse_spiders.errors import Code
from htmlparse_spiders.formats.comparing import content_parts
from htmlparse_spiders.formats.format import NO_COLUMN, Column, Either, Format, Schema, Time
from htmlparse_spiders.formats.text import body_text
from htmlparse_spiders.items.primary_content import ON_REQUEST

_RESTRICTIONS = "subscription-required bot-detected captcha adblock-detected login-required geo"
_WALLS = Schema(items={"enum": [*_RESTRICTIONS.split(), "other"]}, minItems=1, uniqueItems=True)


class Consumability(TypedDict):
    isConsumable: bool
    reason: Annotated[str, Schema(minLength=1)]


class Text(TypedDict):
    simplifiedHtml: str


class Video(TypedDict):
    url: Annotated[str, Column("video_url")]
    duration: Annotated[str, Column("video_duration")]


class PrimaryImage(TypedDict):
    url: Annotated[str, Column("image_url")]
    caption: Annotated[str | None, Column("image_caption")]
    credit: Annotated[str | None, Column("image_credit")]


class OriginallyPublished(TypedDict):
    syndicated: bool | None
    domain: Annotated[str | None, Column("original_domain")]
    url: Annotated[str | None, Column("original_url")]
    publisher: Annotated[str | None, Column("original_publisher")]
    publishedAt: Annotated[Time | None, Column("original_published_at")]


class PrimaryContent(TypedDict):
    title: str | None
    description: str | None
    author: str | None
    publisher: str | None
    publishedAt: Time | None
    updatedAt: Time | None
    isSponsored: bool | None
    isDigest: bool | None
    accessRestrictionType: Annotated[list[str] | None, _WALLS, Column("restrictions")]
    text: Text | None
    video: Video | None
    primaryImage: PrimaryImage | None
    originallyPublished: OriginallyPublished | None


class Scrape(TypedDict):
    httpStatus: int


class ParseData(TypedDict):
    jobId: str
    hasPrimaryContent: Annotated[bool, Column("has_content")]
    consumability: Consumability
    primaryContent: PrimaryContent | None
    scrape: NotRequired[Annotated[Scrape, NO_COLUMN]]


class _Error(TypedDict):
    code: Annotated[str, Schema(enum=["INVALID_BODY", "VALIDATION_FAILED"])]
    message: str


class Parse(TypedDict):
    success: Annotated[bool, NO_COLUMN]
    data: NotRequired[ParseData]
    error: NotRequired[Annotated[_Error, NO_COLUMN]]


class _Success(TypedDict):
    success: Literal[True]
    data: ParseData


class _Failure(TypedDict):
    success: Literal[False]
    error: _Error


def _build(page: items.Page) -> Parse:
    content = page.content
    if content is None:
        assert page.error, "a page without content has an error"
        code = "INVALID_BODY" if page.error.code is Code.INVALID_URL else "VALIDATION_FAILED"
        return {"success": False, "error": {"code": code, "message": page.error.message}}
    has_content = bool(content.simplified_html)
    data: ParseData = {
        "jobId": page.job_id or str(uuid4()),
        "hasPrimaryContent": has_content,
        "consumability": {"isConsumable": content.is_consumable, "reason": content.reason},
        "primaryContent": (
            _primary_content(content) if has_content or content.access_restrictions else None
        ),
    }
    if page.fetch:
        data["scrape"] = {"httpStatus": page.fetch.status}
    return {"success": True, "data": data}


def _primary_content(content: items.PrimaryContent) -> PrimaryContent:
    body, video, image = content.simplified_html, content.video_url, content.image_url
    origin: OriginallyPublished = {
        "syndicated": content.syndicated,
        "domain": content.original_domain,
        "url": content.original_url,
        "publisher": content.original_publisher,
        "publishedAt": content.original_published_at,
    }
    return {
        "title": content.title,
        "description": content.description,
        "author": content.author,
        "publisher": content.publisher,
        "publishedAt": content.published_at,
        "updatedAt": content.updated_at,
        "isSponsored": content.is_sponsored,
        "isDigest": content.is_digest,
        "accessRestrictionType": content.access_restrictions or None,
        "text": {"simplifiedHtml": body} if body else None,
        "video": {"url": video, "duration": content.video_duration or ""} if video else None,
        "primaryImage": (
            {"url": image, "caption": content.image_caption, "credit": content.image_credit}
            if image
            else None
        ),
        "originallyPublished": origin if body else None,
    }


def _text_of(value: Parse) -> str | None:
    if (
        not value["success"]
        or value["data"].get("scrape", {"httpStatus": 200})["httpStatus"] >= 300
    ):
        return None
    content = value["data"]["primaryContent"]
    return body_text(content["text"]["simplifiedHtml"])[0] if content and content["text"] else ""


_DETAILS_ONLY = {"language", "authors", "section", "tags", "next_page", "outline", "sources"}

Value = Annotated[
    Parse,
    Either(_Success, _Failure),
    Format(
        content_fields=items.PrimaryContent.__annotations__.keys() - _DETAILS_ONLY - ON_REQUEST,
        build=_build,
        # Not its dates: a page can show the time of serving, or "2 hours ago".
        compared=content_parts("description", "image_url", "image_caption", "video_url"),
        text_of=_text_of,
        csv_columns=(),  # every CSV has its main ones
    ),
]
