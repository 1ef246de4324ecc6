"""From a WARC file's records to pages, as if each answer had just been fetched."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import IO, Any

from scrapy.exceptions import DownloadFailedError
from scrapy.http import Headers

from htmlparse_spiders.archives.records import NotAWarc, WarcRecord, WarcRecords
from htmlparse_spiders.errors import Code, PageError, Problem
from htmlparse_spiders.fetching import codings, http1
from htmlparse_spiders.fetching.chunks import ChunkDecoder, MalformedChunk, starts_with_chunk
from htmlparse_spiders.fetching.responses import is_read, media_type, read_answer, utc_time
from htmlparse_spiders.formats.loading import MAX_PAGE_BYTES, TOO_LARGE
from htmlparse_spiders.items import Fetch, Page
from htmlparse_spiders.readers.table import is_readable, may_be_readable

INPUT_HEADER = "Htmlparse-Input"
"""In our own files: the input whose page the answer is, as JSON, or null if it is nobody's."""
SAID = ("title", "author", "published_at", "tags")
"""What a feed or sitemap said of a page. It stands in for what the page lacks."""

_HEAD_END = re.compile(rb"\r?\n\r?\n|\r?\n\Z")
_ROBOTS_TXT = re.compile(r"https?://[^/?#]+/robots\.txt")
_TRUNCATED = {"length": Code.TOO_LARGE, "time": Code.TIMEOUT}


def warc_pages(file: IO[bytes], name: str) -> Iterator[Page]:
    """One for each answer and each damaged record. Those that need no record are `passed_over`."""
    try:
        records = WarcRecords(file)
    except NotAWarc:
        problem = Problem(Code.EXTRACTION_FAILED, f"{name} holds no WARC record.")
        yield Page(job_id=name, origin={"via": "warc", "from": name}, is_stored=True, error=problem)
        return
    for record in records:
        kind, place = record.headers.get("warc-type", "").lower(), f"byte {record.offset} of {name}"
        # wget puts the URL in angle brackets.
        url = record.headers.get("warc-target-uri", "").strip().removeprefix("<").removesuffix(">")
        page = Page(url=url or None, origin={"via": "warc", "from": name}, is_stored=True)
        is_web = url.lower().startswith(("http://", "https://"))
        if record.is_damaged:
            page.job_id = place
            message = f"The record at {place} is cut short or damaged."
            page.error = Problem(Code.EXTRACTION_FAILED, message)
        elif kind == "revisit":
            page.passed_over = "revisit"
        elif kind == "conversion":  # Common Crawl's WET files hold only such plain text
            page.passed_over = "not_html"
        elif kind == "response" or (kind == "resource" and is_web):
            record_id = record.headers.get("warc-record-id", "").strip("<> ")
            page.job_id = record_id.removeprefix("urn:uuid:") or place
            _read_answer(page, record, is_http=is_web and kind == "response")
        else:
            continue
        yield page


def listed_input(record: WarcRecord) -> dict[str, Any]:
    """What we noted of the input that this answer was the page of; {} if nothing."""
    with suppress(ValueError, AttributeError, RecursionError):
        return dict(json.loads(record.headers.get(INPUT_HEADER.lower(), "{}")).items())
    return {}


def _read_answer(page: Page, record: WarcRecord, *, is_http: bool) -> None:
    url, listed = page.url or "", listed_input(record)
    if listed:
        page.url, page.job_id = _text(listed, "url"), _text(listed, "id") or page.job_id
        page.title_hint, page.base_url = _text(listed, "title"), _text(listed, "base_url")
        if page.origin and isinstance(said := listed.get("said"), dict):
            page.origin |= {key: said[key] for key in SAID if key in said}
    try:
        status, headers, body = _message(record, is_http)
    except DownloadFailedError as error:
        page.error = Problem(Code.CONNECTION, str(error))
        return
    fetch = Fetch(url, status, _time(record), rendered=listed.get("rendered") is True)
    try:
        if listed.get("error") in list(Code):
            raise PageError(Code(listed["error"]), str(listed.get("message", "")))
        if not listed and (reason := _reason_to_pass_over(url, status, headers)):
            page.passed_over = reason
        elif not _may_start_a_page(headers, body):
            page.passed_over = "not_html"
        elif not listed and INPUT_HEADER.lower() in record.headers:
            page.passed_over = "not_a_page"
        elif is_read(page, status, headers, content := _content(record, status, headers, body)):
            page.html = content
            read_answer(page, fetch, headers)
        else:
            page.passed_over = "not_html"
    except PageError as error:
        page.fetch, page.error = fetch, error.problem


def _text(listed: dict[str, Any], key: str) -> str | None:
    return value if isinstance(value := listed.get(key), str) else None


def _time(record: WarcRecord) -> datetime | None:
    with suppress(ValueError, OverflowError):
        return utc_time(record.headers.get("warc-date"))
    return None


def _message(record: WarcRecord, is_http: bool) -> tuple[int, Headers, bytes]:
    block, start = record.block, 0
    if not is_http:
        return 200, Headers({"Content-Type": record.headers.get("content-type", "")}), block
    while True:
        _, status = http1.read_status_line(block[start : start + 256].lstrip())
        if not (end := _HEAD_END.search(block, start + 2, start + http1.MAX_HEAD_BYTES)):
            raise DownloadFailedError("The answer's headers do not end.")
        fields, start = block[start : end.start()].lstrip().partition(b"\n")[2], end.end()
        if not http1.is_interim(status):
            return status, http1.read_headers(fields), block[start:]


def _reason_to_pass_over(url: str, status: int, headers: Headers) -> str | None:
    if status == 304:
        return "revisit"
    if 300 <= status < 400 and "Location" in headers:
        return "redirect"
    return "not_a_page" if _ROBOTS_TXT.fullmatch(url) else None


def _may_start_a_page(headers: Headers, body: bytes) -> bool:
    """A large or cut file without a type is still no page."""
    is_coded = "Content-Encoding" in headers or "Transfer-Encoding" in headers
    kind = media_type(headers)
    return may_be_readable(kind) if is_coded else is_readable(kind, body)


def _content(record: WarcRecord, status: int, headers: Headers, body: bytes) -> bytes:
    if len(record.block) < record.size:
        raise PageError(TOO_LARGE.code, TOO_LARGE.message)
    if "warc-segment-number" in record.headers:
        raise PageError(Code.TOO_LARGE, "The answer is split into segments, which are not joined.")
    if (cause := record.headers.get("warc-truncated")) is None:
        return _decoded(status, headers, body)
    with suppress(PageError):  # older Common Crawl files mark whole pages too
        if codings.ends_as_page(content := _decoded(status, headers, body)):
            return content
    message = f"The archive holds only the start of the answer (WARC-Truncated: {cause[:20]})."
    raise PageError(_TRUNCATED.get(cause.lower(), Code.CONNECTION), message)


def _decoded(status: int, headers: Headers, body: bytes) -> bytes:
    """Some archivers store a body as it came, and some decode it but keep its headers."""
    transfer = http1.listed(headers, "Transfer-Encoding")
    if "chunked" in transfer and starts_with_chunk(body):
        body, is_whole = _unchunked(body)
    else:
        declared = next(filter(str.isdecimal, http1.listed(headers, "Content-Length")), "0")
        is_whole = status != 206 and ("chunked" in transfer or len(body) >= int(declared[:19]))
    names = http1.codings_of(headers)
    try:
        content = codings.decode_body(body, names, MAX_PAGE_BYTES)
    except codings.BodyTooLarge:
        raise PageError(TOO_LARGE.code, TOO_LARGE.message) from None
    except codings.DamagedBody as error:
        if not codings.is_decoded_page(body):
            raise PageError(Code.CONNECTION, str(error)) from None
        content = body
    if not is_whole and not codings.ends_as_page(content):
        raise PageError(Code.CONNECTION, "The archived answer ends before its body does.")
    return content


def _unchunked(body: bytes) -> tuple[bytes, bool]:
    """The chunks joined, and whether they reach the last one."""
    content, decoder = bytearray(), ChunkDecoder()
    with suppress(MalformedChunk):
        for piece in decoder.decode(body):
            content += piece
    return bytes(content), decoder.has_all_content
