"""The extension behind `--warc`: it keeps every answer, and marks those that became pages."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response, TextResponse

from htmlparse_spiders.archives.answers import SAID
from htmlparse_spiders.archives.mending import offset_to_cut_at, output_mark
from htmlparse_spiders.archives.writing import Answer, answer_bytes, warcinfo_bytes
from htmlparse_spiders.errors import Code, RunError, failing_to
from htmlparse_spiders.fetching.responses import ANSWERS, media_type
from htmlparse_spiders.fetching.size_limit import HTML_ONLY
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Turn
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.feeds import resumable_path
from htmlparse_spiders.output.files import open_alone
from htmlparse_spiders.readers.table import is_readable
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.ledger import on_page_end
from htmlparse_spiders.runs.meta import BROWSER, pages_of
from htmlparse_spiders.runs.resume import output_read

_TRUNCATED_BY = {Code.TOO_LARGE: "length", Code.TIMEOUT: "time", Code.CONNECTION: "disconnect"}


@dataclass(slots=True)
class _Held:
    page: Page
    answer: Answer
    has_reached_spider: bool


class WarcKeeper(Component):
    """A page's answer is held until we know whether a redirect, retry or render replaces it.

    It is made before the feed exporter, so an answer is stored just before its record.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._path = path = Path(self._options.warc or "")
        self._mark: str | None = None
        self._is_gzip = path.suffix.lower() == ".gz"
        self._held: dict[int, _Held] = {}
        self._resumes = self._options.resumes
        feeds = list(crawler.settings.getdict("FEEDS").values())
        self._replaces = not self._resumes and any(
            feed.get("overwrite") or feed.get("mode") == "overwrite" for feed in feeds
        )
        adds = self._resumes or (feeds and not any(feed.get("keep") for feed in feeds))
        self._is_new, self._has_begun = not path.exists(), False
        with failing_to(f"write {path}"):
            self._file = open_alone(path)
        if path.stat().st_size and not (adds or self._replaces):
            ways = "--resume to go on with it, or --overwrite to replace it"
            raise RunError(f"{path} already holds answers; pass {ways}")
        for signal, handler in (
            (output_read if self._resumes else signals.engine_started, self._begin),
            (signals.headers_received, self._note_head),
            (signals.response_downloaded, self._note_answer),
            (signals.request_scheduled, self._note_next_hop),
            (signals.response_received, self._note_last_answer),
            (signals.spider_closed, self._close),
        ):
            crawler.signals.connect(handler, signal)
        on_page_end(crawler, self._note_end)

    def _begin(self, has_record: Callable[[bytes], bool] | None = None) -> None:
        """By now every output has been checked."""
        if self._run.fault:
            return
        if output := resumable_path(self._crawler):
            self._mark = output_mark(output, self._path)
        with self._run.stopping_on_faults(), failing_to(f"add to {self._path}", ValueError):
            if self._path.is_file():
                with self._path.open("rb") as earlier:
                    end = 0 if self._replaces else offset_to_cut_at(earlier, self._mark, has_record)
                if end is not None:
                    self._file.truncate(end)
        self._has_begun = True
        self._write(lambda: warcinfo_bytes(self._mark, self._is_gzip))

    def _note_head(self, headers: Headers, request: Request) -> None:
        """This is all that is kept of an answer whose body fails."""
        if answers := request.meta.get(ANSWERS):
            url, status = answers[-1]
            answer = Answer(request, url, status, headers.copy(), truncated="unspecified")
            self._hold(_pages_in(request), answer)

    def _note_answer(self, response: Response, request: Request) -> None:
        if pages := _pages_in(request):
            self._hold(pages, _answer(response, request))
        else:  # robots.txt, a sitemap or a feed; or a later page, which is read back by itself
            later = next((page.answer.later_url for page in pages_of(request)), None)
            listed = {"url": later} if later and response.status == 200 else None
            self._keep(_answer(response, request), listed)

    def _note_next_hop(self, request: Request) -> None:
        if self._held and BROWSER not in request.meta:  # a render may fail
            self._keep_as_hop(_first_pages(request))

    def _note_last_answer(self, response: Response, request: Request) -> None:
        """As the spider gets it, so that extracting it again gives the same documents."""
        rendered = BROWSER in request.meta
        if not (pages := _first_pages(request) if rendered else _pages_in(request)):
            return
        answer, earlier = _answer(response, request), self._held.get(pages[0].ticket)
        if rendered and isinstance(response, TextResponse):
            kind = media_type(response.headers) or "text/html"
            answer.headers["Content-Type"] = f"{kind}; charset={response.encoding}"
            answer.is_rendered = True
        if rendered or (earlier and earlier.answer.status != response.status):  # as after a 304
            self._keep_as_hop(pages)
        self._hold(pages, answer, has_reached_spider=True)
        # It may be a feed, which has no record.
        if not is_readable(media_type(answer.headers), answer.body):
            self._keep_as_hop(pages)

    def _note_end(self, page: Page, item: Any) -> None:
        # A held page's record comes later, with no new answer.
        if item is None and page.answer.turn is not Turn.HELD:
            self._keep_as_hop([page])
        elif held := self._held.pop(page.ticket, None):
            # A random jobId becomes the WARC record's id, and so comes back with the page.
            is_random = isinstance(item, Record) and page.job_id is None
            self._keep_as_page(held, item.parse_data.get("jobId") if is_random else None)

    def _hold(self, pages: list[Page], answer: Answer, has_reached_spider: bool = False) -> None:
        self._held |= {page.ticket: _Held(page, answer, has_reached_spider) for page in pages}

    def _keep_as_hop(self, pages: list[Page]) -> None:
        if held := [each for page in pages if (each := self._held.pop(page.ticket, None))]:
            self._keep(held[0].answer)

    def _keep_as_page(self, held: _Held, record_id: str | None) -> None:
        page, answer = held.page, held.answer
        listed = {
            "url": page.url,
            "id": page.job_id,
            "title": page.title_hint,
            "base_url": page.base_url,
            "said": {key: value for key, value in (page.origin or {}).items() if key in SAID},
            "rendered": answer.is_rendered,
            "key": page.key.hex(),
        }
        if page.error and not held.has_reached_spider:
            listed |= {"error": page.error.code, "message": page.error.message}
            cause = answer.truncated and _TRUNCATED_BY.get(page.error.code, answer.truncated)
            answer = replace(answer, truncated=cause)
        answer = replace(answer, time=(page.fetch and page.fetch.fetched_at) or answer.time)
        self._keep(answer, {name: value for name, value in listed.items() if value}, record_id)

    def _keep(
        self, answer: Answer, listed: dict[str, Any] | None = None, record_id: str | None = None
    ) -> None:
        self._write(lambda: answer_bytes(answer, listed, record_id, self._is_gzip))

    def _write(self, record: Callable[[], bytes]) -> None:
        if self._run.fault:
            return  # a record after a torn one could not be cut off
        with self._run.stopping_on_faults(), failing_to(f"write {self._path}", Exception):
            self._file.write(record())
            self._file.flush()

    def _close(self) -> None:
        for held in list(self._held.values()):
            self._keep_as_hop([held.page])
        if self._mark:  # so no later run takes this one for killed
            self._write(lambda: warcinfo_bytes(None, self._is_gzip))
        with self._run.stopping_on_faults(), failing_to(f"write {self._path}"), self._file:
            if self._is_new and not self._has_begun:
                self._path.unlink()
            elif self._path.is_file():
                os.fsync(self._file.fileno())


def _pages_in(request: Request) -> list[Page]:
    """Not those of a sitemap or feed, nor those that need no fetch."""
    return _first_pages(request) if request.meta.get(HTML_ONLY) else []


def _first_pages(request: Request) -> list[Page]:
    """A later page that is joined to an input is kept under its own URL."""
    return [page for page in pages_of(request) if not page.answer.later_url]


def _answer(response: Response, request: Request) -> Answer:
    truncated = "unspecified" if "download_stopped" in response.flags else None
    said = response.url, response.status, response.headers.copy(), response.body
    return Answer(request, *said, truncated, response.ip_address)
