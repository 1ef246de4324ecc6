"""Following redirects as a browser that has just opened would."""

import re
from urllib.parse import quote_from_bytes

from ada_url import URL, join_url
from scrapy import Request
from scrapy.downloadermiddlewares.redirect import RedirectMiddleware
from scrapy.http import Response
from scrapy.settings import BaseSettings

from htmlparse_spiders.errors import Code, PageError
from htmlparse_spiders.extraction.page.assembly import parse_page
from htmlparse_spiders.fetching.http1 import REDIRECT_STATUSES
from htmlparse_spiders.fetching.logins import users_in
from htmlparse_spiders.fetching.responses import charset, media_type
from htmlparse_spiders.fetching.size_limit import HTML_ONLY
from htmlparse_spiders.readers.html import HtmlReader
from htmlparse_spiders.runs.meta import USERS
from htmlparse_spiders.userinfo import url_without_user

_HEAD_BYTES = 256 * 1024
_REFRESH_TAG = re.compile(rb"""-equiv\s*=\s*["']?refresh""", re.IGNORECASE)
_REFRESH = re.compile(
    r"""\s*(?=[\d.])(\d*)[\d.]*(?:\s*[;,]|\s|$)\s*(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))""",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)


class LocationMiddleware(RedirectMiddleware):
    """Unlike Scrapy's, it reads and spells the target as a browser does."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        location = response.headers.get("Location")
        if response.status not in REDIRECT_STATUSES or not location:
            return response
        if request.meta.get("dont_redirect"):
            return response
        if not (target := _resolve(_header_url(location), request.url)):
            shown = location[:200].decode("latin-1")
            raise PageError(Code.CONNECTION, f"A redirect leads to no web address: {shown!r}")
        if "#" not in target and "#" in request.url:
            target += request.url[request.url.index("#") :]
        return self.follow(request, response, target, response.status)

    def follow(
        self, request: Request, response: Response, target: str, status: int
    ) -> Request | Response:
        """Scrapy counts the hop, and drops the headers that another host must not see."""
        if not target.startswith(("http://", "https://")):
            return response
        if users := users_in(target):
            request.meta[USERS] = request.meta.get(USERS, {}) | users
            target = url_without_user(target)
        headers = response.headers.copy()
        headers["Location"] = target
        result = super().process_response(request, response.replace(status=status, headers=headers))
        if not isinstance(result, Request):
            return response
        return result.replace(url=target, meta=result.meta | {"verbatim_url": True})


class RefreshMiddleware(LocationMiddleware):
    """Follows a `Refresh` header or tag, but leaves a page that reloads itself."""

    enabled_setting = "METAREFRESH_ENABLED"

    def __init__(self, settings: BaseSettings) -> None:
        super().__init__(settings)
        self._longest_delay = settings.getfloat("METAREFRESH_MAXDELAY")

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if response.status != 200 or not request.meta.get(HTML_ONLY):
            return response
        # Of several, a browser obeys the soonest, and the last of those.
        refreshes = reversed(_refreshes(response))
        delay, target = min(refreshes, key=lambda refresh: refresh[0], default=(0, ""))
        if not target:
            return response
        if delay > self._longest_delay or target.partition("#")[0] == _without_fragment(response):
            return response
        result = self.follow(request, response, target, 303)
        if isinstance(result, Request):
            result.meta["redirect_reasons"][-1] = "meta refresh"
        return result


def _refreshes(response: Response) -> list[tuple[float, str]]:
    """Each one's delay and target."""
    written = [(_header_url(value), response.url) for value in response.headers.getlist("Refresh")]
    may_be_html = media_type(response.headers) in (*HtmlReader.media_types, "")
    if may_be_html and _REFRESH_TAG.search(response.body, 0, _HEAD_BYTES):
        tree = parse_page(response.body[:_HEAD_BYTES], charset(response.headers))
        base = _resolve(tree.base_url(), response.url) or response.url
        tags = tree.select('meta[http-equiv="refresh" i][content]:not(noscript *, template *)')
        written += [(str(tag.attrs["content"]), base) for tag in tags]
    refreshes = []
    for content, base in written:
        if found := _REFRESH.match(content):
            link = (found[2] or found[3] or found[4] or "").strip()
            if target := _resolve(link, base) if link else _without_fragment(response):
                refreshes.append((float(found[1] or 0), target))
    return refreshes


def _without_fragment(response: Response) -> str:
    return URL(response.url).href.partition("#")[0]


def _header_url(value: bytes) -> str:
    """Bytes outside ASCII are sent back as they came, whatever their encoding."""
    return quote_from_bytes(value, safe=bytes(range(128)))


def _resolve(link: str, base: str) -> str | None:
    try:
        return join_url(base, link)
    except ValueError:
        return None
