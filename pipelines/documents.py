"""Building the record, with the document of each of its formats."""

from typing import Any

from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.formats import FORMATS, value_of
from htmlparse_spiders.items import Fetch, Page
from htmlparse_spiders.items.record import FRONT_MATTER, Record

_NOT_EXTRACTED = Problem(
    Code.EXTRACTION_FAILED, "No pipeline extracted the page: is ExtractionPipeline turned off?"
)


class DocumentsPipeline:
    """Turns a `Page` into its `Record`, which is what later pipelines and the feed get."""

    def process_item(self, item: Any) -> Any:
        return record_for(item) if isinstance(item, Page) else item


def record_for(page: Page) -> Record:
    if not page.error and _lacks_items(page):
        page.fail(_NOT_EXTRACTED)
    answer, results = page.answer, page.results
    record = Record(url=page.url)
    record.conversions, record.wholeness = results.conversions, page.wholeness
    record.is_back = answer.is_back
    if page.path is not None:
        record["path"] = page.path
    if page.job_id is not None:
        record["id"] = page.job_id
    if page.columns:
        record["input"] = page.columns
    if page.origin:
        record["origin"] = page.origin
    if page.has_state:
        record["change"] = None if page.has_failed and page.change != "removed" else page.change
    if answer.stand_in:
        record["stand_in"] = answer.stand_in
    record["fetch"] = answer.fetch and _fetch(answer.fetch)
    error = answer.error
    record["error"] = error and {"code": error.code.value, "message": error.message}
    for name in page.formats:
        record[name] = value_of(name, page)
    if results.fields:
        record["fields"] = results.fields
    if results.content:
        record.about = {name: getattr(results.content, name) for name in FRONT_MATTER}
    return record


def _lacks_items(page: Page) -> bool:
    return any(
        (each.content_fields and not page.content) or (each.reads_metadata and not page.metadata)
        for each in map(FORMATS.__getitem__, page.formats)
    )


def _fetch(fetch: Fetch) -> dict[str, Any]:
    optional = {"render_error": fetch.render_error, "pages": fetch.pages}
    return {
        "final_url": fetch.final_url,
        "status": fetch.status,
        "fetched_at": fetch.timestamp,
        "rendered": fetch.rendered,
    } | {name: value for name, value in optional.items() if value}
