"""Following redirects as a browser that has just opened would."""

import re
from urllib.parse import urldefrag

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from htmlparse_spiders.extraction.page.tree import parse_page
from htmlparse_spiders.fetching.responses import charset
from htmlparse_spiders.fetching.size_limit import HTML_ONLY

_HEAD_BYTES = 16 * 1024
_REFRESH = re.compile(rb"""equiv\s*=\s*["']?refresh""")
_COOKIES = "htmlparse_cookies"


class RefreshMiddleware(MetaRefreshMiddleware):
    """Unlike Scrapy's, it leaves a page that reloads itself, and decodes no ordinary page."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        head = response.body[:_HEAD_BYTES]
        wanted = response.status == 200 and request.meta.get(HTML_ONLY)
        if not wanted or not _REFRESH.search(head.lower()):
            return response
        tree = parse_page(head, charset(response.headers))
        delay, target = tree.meta_refresh(response.url) or (0, "")
        if (
            delay > self._maxdelay
            or not target.lower().startswith(("http://", "https://"))
            or urldefrag(target).url == urldefrag(response.url).url
        ):
            return response
        redirected = self._redirect_request_using_get(request, response, target)
        return self._redirect(redirected, request, "meta refresh")


class RedirectCookiesMiddleware:
    """Cookies that last for one chain of redirects: some sites loop until theirs comes back."""

    def process_request(self, request: Request) -> None:
        if (jar := request.meta.get(_COOKIES)) is not None:
            request.headers.pop("Cookie", None)
            jar.add_cookie_header(request)

    def process_response(self, request: Request, response: Response) -> Response:
        if "Location" in response.headers and "Set-Cookie" in response.headers:
            request.meta.setdefault(_COOKIES, CookieJar()).extract_cookies(response, request)
        return response
