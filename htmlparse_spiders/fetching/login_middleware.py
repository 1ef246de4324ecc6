"""Keeping a crawl logged in, and saying so where a redirect leaves the log-in behind."""

from ada_url import URL
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.fetching.logins import logins_of
from htmlparse_spiders.runs.component import Component
from htmlparse_spiders.runs.meta import BROWSER, pages_of


class LoginMiddleware(Component):
    """The handler adds the secrets themselves."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._logins = logins_of(crawler)
        self._has_advised = False

    def process_request(self, request: Request) -> None:
        if not self._logins.apply_to(request) or BROWSER in request.meta:
            return
        pages, is_redirected = pages_of(request), "redirect_urls" in request.meta
        # A spider's own start requests are its list.
        if request.meta.get("is_start_request") and not is_redirected:
            for page in pages:
                self._logins.note_listed(page)
            if not pages:
                self._logins.note_origin(URL(request.url).origin)
        if self._options.avoid_actions and self._logins.is_logged_in(request):
            from htmlparse_spiders.extraction.links.actions import limit_by_address  # slow

            for page in pages:
                page.avoids_actions = True
            # Links are judged where they are found. Left are redirects, a feed's entries, and the
            # links that a run without a log-in has stored.
            limit = limit_by_address(request.url) if pages and pages[0].origin else None
            if limit == "log_out":
                raise PageError(Code.BLOCKED_ADDRESS, "It leads to the address for logging out.")
            if limit and pages[0].is_link and not is_redirected:
                raise PageError(Code.BLOCKED_ADDRESS, "With a log-in, it could change the site.")

    def process_response(self, request: Request, response: Response) -> Response:
        earlier = request.meta.get("redirect_urls")
        if response.status in (401, 403) and earlier and not self._has_advised:
            had_login = self._logins.is_logged_in(request.replace(url=earlier[0]))
            if had_login and not self._logins.is_logged_in(request):
                self._has_advised = True
                self._run.notes.append(
                    f"{URL(earlier[0]).origin} redirects to {URL(request.url).origin}, which did "
                    "not get your log-in. If it should, start from its URL."
                )
        return response
