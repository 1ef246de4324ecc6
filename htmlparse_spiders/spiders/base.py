"""What our spiders share: a request for each input, and a `Page` for each answer or failure."""

import logging
from collections.abc import AsyncIterator, Iterator
from inspect import Parameter, signature
from typing import Any, ClassVar, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.fetching.failures import problem_of, read_failure
from htmlparse_spiders.fetching.requests import request_for
from htmlparse_spiders.fetching.responses import page_from_response, read_response
from htmlparse_spiders.items import Page
from htmlparse_spiders.options import OPTIONS, RUN_OPTIONS, Options
from htmlparse_spiders.output.closing import conclude
from htmlparse_spiders.rendering.middleware import RunIsStopping
from htmlparse_spiders.runs.frontier import frontier_of
from htmlparse_spiders.runs.meta import BROWSER, LOCAL, pages_of
from htmlparse_spiders.runs.run import Run, run_of
from htmlparse_spiders.settings.defaults import Components
from htmlparse_spiders.settings.spiders import FRONTIER, prepare_settings

logger = logging.getLogger(__name__)

# A site of plain files has no other way than a meta refresh to say that a page has moved.
_PERMANENT = frozenset({301, 308, "meta refresh"})
_ARGUMENTS = {name for name, option in OPTIONS.items() if option.is_argument}


class RecordSpider(Spider):
    """The pipelines turn each `Page` into its record."""

    how_to_go_on = ""
    """What to tell a user whose run was cut short."""
    scheduler = FRONTIER
    components: ClassVar[Components] = {}
    """Those that this spider needs beside the usual ones; None turns one of those off."""
    run: Run

    def __init__(self, **arguments: Any) -> None:
        # Scrapy's own arguments, and Scrapyd's, start with an underscore.
        super().__init__(**{name: v for name, v in arguments.items() if name.startswith("_")})
        given = {name: v for name, v in arguments.items() if not name.startswith("_")}
        if unknown := [name for name in given if name not in _ARGUMENTS]:
            choices = ", ".join(self.arguments())
            raise RunError(f"unknown argument {unknown[0]!r}; choose from {choices}")
        self.options = Options(given)
        self.options.check_together()
        self.formats = self.options.formats

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        prepare_settings(crawler.settings, cls.scheduler, cls.components)
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.options.settings = crawler.settings
        RUN_OPTIONS.give(crawler, spider.options)
        spider.run = run_of(crawler)
        spider.run.how_to_go_on = cls.how_to_go_on
        crawler.signals.connect(spider._conclude_later, signals.spider_opened)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        return
        yield

    def request(self, pages: list[Page], meta: dict[str, Any] | None = None, **own: Any) -> Request:
        """The request for inputs that share a URL. From here on, each is sure of its record."""
        for page in pages:
            page.needs_verdict = self.options.renders
            page.html_only |= self.options.html_only
            page.joins_pages |= self.options.join_pages
        arguments = {"callback": self.parse, "errback": self.failed} | own
        request = request_for(pages, meta or {}, **arguments)
        frontier_of(self.crawler).ledger.note_sent(request)
        return request

    def parse(self, response: Response, **_: Any) -> Iterator[Any]:
        assert response.request
        if not (pages := pages_of(response.request)):  # a user's request, or `scrapy parse`'s
            page = page_from_response(response, self.formats)
            page.needs_verdict = self.options.renders
            yield page
        for page in pages:
            if not response.meta.get(LOCAL):
                reasons = response.meta.get("redirect_reasons", ())
                has_moved = bool(reasons) and _PERMANENT.issuperset(reasons)
                if BROWSER in response.meta and page.fetch:
                    has_moved = page.fetch.has_moved
                read_response(page, response)
                assert page.fetch
                page.fetch.has_moved = has_moved
            elif isinstance(page.html, bytes):
                page.html = response.body  # a middleware may have changed it
            yield page

    def failed(self, failure: Failure) -> Iterator[Any]:
        request: Request = failure.request  # type: ignore[attr-defined]
        assert failure.value
        for page in pages_of(request):
            read_failure(page, request, failure.value)
            yield page

    def not_rendered(self, failure: Failure) -> Iterator[Page]:
        [page] = pages_of(failure.request)  # type: ignore[attr-defined]
        assert failure.value and page.fetch and self.options.renders
        if failure.check(RunIsStopping):  # a resumed run renders it
            frontier_of(self.crawler).ledger.note_safe(page)
            return
        problem = problem_of(failure.value)
        if self.options.render == "always":
            page.fail(problem)
        else:  # the plain answer stands
            page.html, page.error, page.fetch.render_error = page.answer.body, None, problem.message
        yield page

    def _conclude_later(self) -> None:
        """In another project, `scrapy crawl` is Scrapy's own, and would say nothing of the run."""
        if not self.run.is_watched:
            self.crawler.signals.connect(self._conclude, signals.engine_stopped)

    def _conclude(self) -> None:
        summary, lines = conclude(self.crawler)
        for line in lines:
            logger.log(logging.INFO if summary.status == "finished" else logging.WARNING, line)

    @classmethod
    def arguments(cls) -> list[str]:
        """The declared ones, and those of a subclass."""
        parameters = (
            parameter
            for owner in cls.__mro__
            if issubclass(owner, RecordSpider)
            for parameter in signature(owner.__init__).parameters.values()
        )
        return sorted(_ARGUMENTS | {p.name for p in parameters if p.kind is Parameter.KEYWORD_ONLY})
