"""What each endpoint does with a call that has passed the gate."""

from htmlparse_spiders.errors import PageError
from htmlparse_spiders.fetching.urls import fetchable, has_scheme
from htmlparse_spiders.formats import DEFAULT_FORMATS, FORMATS, read_formats
from htmlparse_spiders.inputs.rows import MAX_JOB_ID_LENGTH, MAX_TITLE_LENGTH
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.metadata import SECTIONS
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.files import document_bytes, json_bytes, record_bytes
from htmlparse_spiders.server.calls import Call, Gate
from htmlparse_spiders.server.jobs import Jobs, job_failed
from htmlparse_spiders.server.preview import link_preview
from htmlparse_spiders.server.privacy import what_to_allow
from htmlparse_spiders.server.refusals import Refusal
from htmlparse_spiders.server.spider import ServerSpider

MAX_HTML_BYTES = 2 * 1024 * 1024
MIN_CHUNK_SIZE = 100  # smaller ones would keep the process busy that all callers share
EXTRACT_PARAMETERS = {"url", "html", "formats", "chunk_size", "title", "jobId"}
HTML_PARSER_PATHS = {"/api/v1/html-parser": SECTIONS} | {
    f"/api/v1/html-parser.{section}": (section,) for section in ("metadata", "links", "text")
}


class Endpoints:
    def __init__(self, spider: ServerSpider, gate: Gate, jobs: Jobs) -> None:
        self._spider, self._gate, self._jobs = spider, gate, jobs

    async def parse(self, call: Call) -> bytes:
        page = _page_to_parse(call, call.text("url"), ("parse",))

        async def work() -> bytes:
            with self._gate.paying(call):
                document = (await self._finished(call, page))[0]["parse"]
                if not document["success"]:
                    raise job_failed(document["error"]["message"])
                return document_bytes(document)

        return await self._jobs.result(call.key.organisation, page.job_id, work)

    async def extract(self, call: Call) -> bytes:
        if unknown := sorted(call.parameters.keys() - EXTRACT_PARAMETERS):
            choices = ", ".join(sorted(EXTRACT_PARAMETERS))
            raise Refusal("invalid_request", f"{unknown[0][:100]!r} is not one of {choices}")
        page = _page_to_parse(call, call.text("url"), _formats(call))
        page.chunk_size = _chunk_size(call)

        async def work() -> bytes:
            with self._gate.paying(call):
                record, finished = await self._finished(call, page)
                if problem := what_to_allow(finished):
                    error = {"code": problem.code.value, "message": problem.message}
                    raise _Failed(record_bytes(record | {"error": error}))
                return record_bytes(record)

        # Apart from /parse's results, and from those in other formats.
        name = page.job_id and f"\0{page.formats}{page.chunk_size}\0{page.job_id}"
        try:
            return await self._jobs.result(call.key.organisation, name, work)
        except _Failed as failed:
            body: bytes = failed.args[0]
            return body

    async def html_parser(self, call: Call, sections: tuple[str, ...]) -> bytes:
        url, html, base_url = call.text("url"), _markup(call), call.text("base_url")
        if not (url or html):
            raise Refusal("invalid_request", 'Send "html" or "url".')
        page = Page(
            url=url and url.strip(),
            html=html,
            encoding="utf-8",
            base_url=base_url,
            formats=("html_parser",),
            sections=sections,
            html_only=True,
        )
        with self._gate.paying(call):
            document = (await self._finished(call, page))[0]["html_parser"]
            if error := document.get("error"):
                raise Refusal(error["code"] if html is None else "upstream_error", error["message"])
            return document_bytes(document)

    async def console(self, call: Call) -> bytes:
        """The whole record, since neither API says where a field came from."""
        typed = (call.text("url") or "").strip()
        try:
            url = typed and fetchable(typed).href
        except PageError as error:
            raise Refusal("job_failed", error.problem.message) from None
        page = _page_to_parse(call, url, tuple(name for name in FORMATS if name != "chunks"))
        if typed and page.html is None and not page.secret_url:
            page.url = typed  # without a scheme, it is tried as a crawl would try it
        page.needs_fields = frozenset({"published_as"})
        with self._gate.paying(call):
            record, page = await self._finished(call, page)
            if not record["parse"]["success"] and (problem := what_to_allow(page)):
                raise Refusal("job_failed", problem.message)
            written = page.content and page.content.published_as
            return json_bytes(record | {"preview": link_preview(record), "published_as": written})

    async def _finished(self, call: Call, page: Page) -> tuple[Record, Page]:
        record, page = await self._spider.finished(page)
        call.failure = page.error.code if page.error else None
        return record, page


class _Failed(Exception):
    """Holds a record that is an answer, but is neither charged for nor kept under its jobId."""


def _formats(call: Call) -> tuple[str, ...]:
    if (given := call.parameters.get("formats")) is None:
        return DEFAULT_FORMATS
    if not all(isinstance(each, str) for each in (given if isinstance(given, list) else [given])):
        raise Refusal("invalid_request", "formats must be a list of names")
    try:
        return read_formats(given)
    except ValueError as error:
        raise Refusal("invalid_request", str(error)[:300]) from None


def _chunk_size(call: Call) -> int:
    size = call.parameters.get("chunk_size")
    if size is not None and (type(size) is not int or size < MIN_CHUNK_SIZE):
        raise Refusal("invalid_request", f"chunk_size must be a whole number from {MIN_CHUNK_SIZE}")
    return size or 0


def _page_to_parse(call: Call, url: str | None, formats: tuple[str, ...]) -> Page:
    html, title, job_id = _markup(call), call.text("title"), call.text("jobId")
    url = url.strip() if url else None
    if not (url or html):
        fault = "Either url or html must be provided"
    elif url and not _is_url(url):
        fault = "url must be a whole http or https URL"
    elif html and len(html) > MAX_HTML_BYTES:
        fault = "html exceeds the 2MB size limit"
    elif len(title or "") > MAX_TITLE_LENGTH:
        fault = f"title exceeds the {MAX_TITLE_LENGTH:,} character limit"
    elif len(job_id or "") > MAX_JOB_ID_LENGTH:
        fault = f"jobId exceeds the {MAX_JOB_ID_LENGTH} character limit"
    else:
        page = Page(
            url=url, html=html, encoding="utf-8", title_hint=title, job_id=job_id, formats=formats
        )
        page.html_only = html is not None
        return page
    raise Refusal("invalid_request", fault)


def _markup(call: Call) -> bytes | None:
    """As UTF-8 from here on. As text, it would be encoded anew at each step of its way."""
    html = call.text("html")
    call.parameters.pop("html", None)  # the text takes up to four times the memory
    return html.encode(errors="replace") if html else None


def _is_url(text: str) -> bool:
    try:
        fetchable(text)
    except PageError:
        return False
    return has_scheme(text)
