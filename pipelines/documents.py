"""Building the record, with its parse and html_parser documents."""

from collections.abc import Callable
from typing import Any
from uuid import uuid4

from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.formats import CONTENT_FORMATS, SECTION_KEYS
from htmlparse_spiders.items import Fetch, Page, PrimaryContent
from htmlparse_spiders.items.record import Record

Json = dict[str, Any]

_NOT_EXTRACTED = Problem(
    Code.EXTRACTION_FAILED, "No pipeline extracted the page: is ExtractionPipeline turned off?"
)


class DocumentsPipeline:
    """Turns a `Page` into its `Record`, which is what later pipelines and the feed get."""

    def process_item(self, item: Any) -> Any:
        if not isinstance(item, Page):
            return item
        if not item.error and _lacks_items(item):
            item.content, item.metadata, item.error = None, None, _NOT_EXTRACTED
        record = Record(url=item.url)
        record.derived = item.derived
        if item.path is not None:
            record["path"] = item.path
        if item.job_id is not None:
            record["id"] = item.job_id
        if item.columns:
            record["input"] = item.columns
        if item.origin:
            record["origin"] = item.origin
        if item.has_state:
            record["change"] = None if item.has_failed and item.change != "removed" else item.change
        record["fetch"] = item.fetch and _fetch(item.fetch)
        record["error"] = item.error and _error(item.error.code.value, item.error)
        for name in item.formats:
            record[name] = _BUILDERS[name](item)
        if item.fields:
            record["fields"] = item.fields
        if record.get("markdown"):
            record.about = {name: getattr(item.content, name) for name in record.about}
        return record


def _lacks_items(page: Page) -> bool:
    lacks_content = page.content is None and not CONTENT_FORMATS.isdisjoint(page.formats)
    return lacks_content or (page.metadata is None and "html_parser" in page.formats)


def _error(code: str, problem: Problem) -> Json:
    return {"code": code, "message": problem.message}


def _fetch(fetch: Fetch) -> Json:
    return {
        "final_url": fetch.final_url,
        "status": fetch.status,
        "fetched_at": fetch.timestamp,
        "rendered": fetch.rendered,
    } | ({"render_error": fetch.render_error} if fetch.render_error else {})


def _parse(page: Page) -> Json:
    content = page.content
    if content is None:
        assert page.error, "a page without content has an error"
        code = "INVALID_BODY" if page.error.code is Code.INVALID_URL else "VALIDATION_FAILED"
        return {"success": False, "error": _error(code, page.error)}
    has_content = bool(content.simplified_html)
    data = {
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


def _primary_content(content: PrimaryContent) -> Json:
    video = {"url": content.video_url, "duration": content.video_duration or ""}
    image = {
        "url": content.image_url,
        "caption": content.image_caption,
        "credit": content.image_credit,
    }
    origin = {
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
        "text": {"simplifiedHtml": content.simplified_html} if content.simplified_html else None,
        "video": video if content.video_url else None,
        "primaryImage": image if content.image_url else None,
        "originallyPublished": origin if content.simplified_html else None,
    }


def _html_parser(page: Page) -> Json:
    if page.metadata is None:
        assert page.error, "a page without metadata has an error"
        ours = page.error.code is Code.EXTRACTION_FAILED
        return {"error": _error("upstream_error" if ours else "fetch_failed", page.error)}
    keys = (key for section in page.sections for key in SECTION_KEYS[section])
    return {key: getattr(page.metadata, key) for key in keys}


def _markdown(page: Page) -> str | None:
    if page.content is None or not page.content.simplified_html:
        return None
    return page.derived.markdown(page.content.simplified_html)


def _details(page: Page) -> Json | None:
    content = page.content
    if content is None:
        return None
    return {
        "page_type": content.page_type,
        "confidence": content.confidence,
        "text": content.text,
        "word_count": content.word_count,
        "reading_time_min": content.reading_time_min,
        "language": content.language,
        "authors": content.authors,
        "section": content.section,
        "tags": content.tags,
        "content_hash": content.content_hash,
        "next_page": content.next_page,
        "outline": content.outline,
        "sources": content.sources,
    }


_BUILDERS: dict[str, Callable[[Page], Any]] = {
    "parse": _parse,
    "html_parser": _html_parser,
    "markdown": _markdown,
    "details": _details,
    "structured": lambda page: page.structured,
    "html": lambda page: page.markup,
}
