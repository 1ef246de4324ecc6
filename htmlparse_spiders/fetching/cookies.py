"""Cookies that last for one chain of redirects: some sites loop until theirs comes back."""

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

SET_COOKIES = "htmlparse_set_cookies"
"""The `meta` key of each hop's (URL, Set-Cookie values). They are parsed only if a hop follows."""

_OWN_HEADER = "htmlparse_own_cookie_header"


class RedirectCookiesMiddleware:
    def process_request(self, request: Request) -> None:
        if not request.meta.get(SET_COOKIES):
            return
        request.meta[_OWN_HEADER] = own = request.headers.pop("Cookie", None) or []
        chain_cookies(request).add_cookie_header(request)
        # What the site has just set replaces the user's cookie of that name.
        if own:
            request.headers["Cookie"] = merged_cookies(own, request.headers.getlist("Cookie"))

    def process_response(self, request: Request, response: Response) -> Response:
        _restore_own_header(request)
        if values := response.headers.getlist("Set-Cookie"):
            request.meta[SET_COOKIES] = [*request.meta.get(SET_COOKIES, ()), (request.url, values)]
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        _restore_own_header(request)


def chain_cookies(request: Request) -> CookieJar:
    jar = CookieJar()
    for url, values in request.meta.get(SET_COOKIES, ()):
        jar.extract_cookies(Response(url, headers={"Set-Cookie": values}), Request(url))
    return jar


def cookie_pairs(header_values: list[bytes]) -> list[bytes]:
    return [pair for each in b";".join(header_values).split(b";") if (pair := each.strip())]


def merged_cookies(*headers: list[bytes]) -> bytes:
    """A later header's cookies replace an earlier one's of the same name."""
    kept: list[bytes] = []
    for pairs in map(cookie_pairs, headers):
        names = {pair.partition(b"=")[0] for pair in pairs}
        kept = [pair for pair in kept if pair.partition(b"=")[0] not in names] + pairs
    return b"; ".join(kept)


def _restore_own_header(request: Request) -> None:
    """The next hop or attempt starts from the user's header, not from this hop's."""
    if (own := request.meta.pop(_OWN_HEADER, None)) is not None:
        request.headers.pop("Cookie", None)
        if own:
            request.headers["Cookie"] = own
