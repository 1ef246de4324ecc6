"""The user's secrets, and which origin gets which.

They are added as a request is sent. So no redirect, retry, cache or queue can carry one along.
"""

import re
from collections.abc import Iterator
from http.cookiejar import DefaultCookiePolicy
from itertools import product
from urllib.parse import quote

from ada_url import URL
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from scrapy.http.cookies import CookieJar
from scrapy.settings import BaseSettings

from htmlparse_spiders.errors import PageError
from htmlparse_spiders.fetching.cookies import merged_cookies
from htmlparse_spiders.fetching.login_files import read_cookies, read_headers, read_netrc
from htmlparse_spiders.fetching.proxies import basic
from htmlparse_spiders.fetching.urls import fetchable
from htmlparse_spiders.items import Page
from htmlparse_spiders.options import Options
from htmlparse_spiders.runs.meta import SENT, USERS, pages_of
from htmlparse_spiders.support.parts import Part
from htmlparse_spiders.userinfo import userinfo_of

SECRET_NAME = re.compile(
    rb"(?i)^(?!proxy-).*(auth|cookie|token|key|secret|session|pass|credential)"
)
_LONGEST_FOLDER = 500
_LOGINS = Part["Logins"]("logins")


class Logins:
    def __init__(self, settings: BaseSettings) -> None:
        self._headers = Headers()
        for name, value in read_headers(Options.header.value_in(settings)):
            self._headers.appendlist(name, value)
        netrc, cookies = Options.netrc.value_in(settings), Options.cookies.value_in(settings)
        self._netrc = {
            host: f"{quote(user, safe='')}:{quote(password, safe='')}@"
            for host, (user, password) in (read_netrc(netrc) if netrc else {}).items()
        }
        # As in a browser, a cookie without a domain is not for subdomains.
        strict = DefaultCookiePolicy.DomainStrictNonDomain
        self.jar = CookieJar(DefaultCookiePolicy(strict_ns_domain=strict))
        for cookie in read_cookies(cookies) if cookies else ():
            self.jar.set_cookie(cookie)
        self._cookie_hosts = {cookie.domain.lstrip(".") for cookie in self.jar}
        self.has_header_cookie = "Cookie" in self._headers
        self.depend_on_list = bool(self._headers or self._netrc)
        self._origins: set[str] = set()
        self._hosts: set[str] = set()
        self._users: dict[tuple[str, str | None], str] = {}
        """By origin, the first. Since a site may have several: by a row's folder and id too."""
        for origin in Options.login_origin.value_in(settings):
            self.note_origin(origin)

    def note_listed(self, page: Page) -> None:
        """For an input that the user chose, and never one that a site or a caller did."""
        if self.depend_on_list and (url := listed_url(page)):
            self.note_origin(url.origin)
        self.note_users(page)

    def note_users(self, page: Page) -> None:
        if page.secret_url and (url := listed_url(page)):
            for origin, user in users_in(url.href).items():
                is_first = self._users.setdefault((origin, None), user) == user
                folder = origin + url.pathname[: url.pathname.rindex("/") + 1]
                self._users.setdefault((folder, None if is_first else page.job_id), user)

    def note_origin(self, origin: str) -> None:
        if self.depend_on_list and origin not in self._origins:
            self._origins.add(origin)
            self._hosts.add(URL(origin).hostname)

    @property
    def has_users(self) -> bool:
        return bool(self._users)

    def is_listed(self, url: URL) -> bool:
        return not self._origins.isdisjoint(_origins_of(url))

    def apply_to(self, request: Request) -> bool:
        """A quick test: if not, it has no log-in."""
        has_any = self.depend_on_list or self._cookie_hosts or self._users
        return bool(has_any) or USERS in request.meta

    def user_at(self, url: URL, job_id: str | None) -> str | None:
        """The `user:password@` that a listed URL had for this origin."""
        path = url.pathname
        folders = [path[: slash.end()] for slash in re.finditer("/", path[:_LONGEST_FOLDER])]
        places = product((job_id, None), (*reversed(folders), ""), _origins_of(url))
        keys = ((origin + folder, row) for row, folder, origin in places)
        return next(filter(None, map(self._users.get, keys)), None)

    def headers_for(self, url: URL, request: Request) -> Headers:
        """Without the jar's cookies. `request` is the one that led to the URL."""
        headers = self._headers.copy() if self.is_listed(url) else Headers()
        own, pages = request.meta.get(USERS, {}), pages_of(request)
        user = next(filter(None, map(own.get, _origins_of(url))), None)
        user = user or self.user_at(url, pages[0].job_id if pages else None) or self._in_netrc(url)
        if user:
            name, _, password = user.removesuffix("@").partition(":")
            headers.setdefault("Authorization", basic(name, password))
        return headers

    def to_send(self, request: Request) -> Headers:
        """The headers that take the place of the request's own. It notes them as `SENT`."""
        if not self.apply_to(request):
            return Headers()
        headers = self.headers_for(url := URL(request.url), request)
        if self.has_session(url):
            self.jar.add_cookie_header(bare := Request(request.url))
            sources = headers, request.headers, bare.headers
            if cookies := merged_cookies(*(each.getlist("Cookie") for each in sources)):
                headers["Cookie"] = cookies
        if "Authorization" in request.headers:
            headers.pop("Authorization", None)
        request.meta[SENT] = [value for _, values in headers.items() for value in values]
        return headers

    def keep_cookies(self, request: Request, answer: Headers) -> None:
        if self.apply_to(request) and "Set-Cookie" in answer and self.has_session(URL(request.url)):
            self.jar.extract_cookies(Response(request.url, headers=answer), request)

    def has_session(self, url: URL) -> bool:
        """Whether the user gave cookies for the host. Any other's are forgotten."""
        labels = (url.hostname if "." in url.hostname else f"{url.hostname}.local").split(".")
        domains = (".".join(labels[start:]) for start in range(len(labels)))
        is_in_header = self.has_header_cookie and self.is_listed(url)
        return is_in_header or not self._cookie_hosts.isdisjoint(domains)

    def is_logged_in(self, request: Request) -> bool:
        if not self.apply_to(request):
            return False
        url = URL(request.url)
        return self.has_session(url) or any(map(SECRET_NAME.match, self.headers_for(url, request)))

    def _in_netrc(self, url: URL) -> str | None:
        """The file names no scheme or port. Where the user has listed the host, that tells them."""
        user = self._netrc.get(url.host) or self._netrc.get(url.hostname.strip("[]"))
        if self.is_listed(url):
            return user or self._netrc.get("default")
        return None if url.hostname in self._hosts or url.hostname == "default" else user


def logins_of(crawler: Crawler) -> Logins:
    return _LOGINS.made_once(crawler, lambda: Logins(crawler.settings))


def listed_url(page: Page) -> URL | None:
    """With its credentials. None where nothing is fetched for the page."""
    try:
        return None if page.is_stored else fetchable(page.secret_url or page.url or "")
    except PageError:
        return None


def users_in(href: str) -> dict[str, str]:
    """A URL's `user:password@`, if any, under its origin."""
    return {URL(href).origin: user} if (user := userinfo_of(href)) else {}


def _origins_of(url: URL) -> Iterator[str]:
    """What was given for http holds for the same site over https, but not the other way round."""
    yield url.origin
    if url.protocol == "https:":
        yield f"http://{url.host}"
