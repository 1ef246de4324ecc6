"""Cookies on their way into the browser, and those that a site renews on their way back."""

import re
from contextlib import suppress
from http.cookiejar import Cookie
from typing import Any

from ada_url import URL
from playwright.async_api import Error as BrowserError
from playwright.async_api import Page
from scrapy import Request

from htmlparse_spiders.fetching.cookies import chain_cookies, cookie_pairs
from htmlparse_spiders.fetching.login_files import cookie
from htmlparse_spiders.fetching.logins import Logins
from htmlparse_spiders.fetching.proxies import Endpoint


class BrowserCookies:
    def __init__(self, request: Request, logins: Logins) -> None:
        self._logins, self._url = logins, URL(request.url)
        session: list[Any] = []
        if logins.has_session(self._url):
            # A file may hold all of a browser's cookies, and a page has business with few.
            site = _site(self._url.hostname)
            of_site = (each for each in logins.jar if not each.is_expired())
            session = [each for each in map(_described, of_site) if _site(each["domain"]) == site]
        renewed = {each["name"] for each in session}
        set_on_the_way = [_described(each) for each in chain_cookies(request)]
        known = {(each["name"], each["value"]) for each in set_on_the_way}
        users = self._of_header(logins.headers_for(self._url, request).getlist("Cookie"))
        own = self._of_header(request.headers.getlist("Cookie"))
        renewed |= {each["name"] for each in set_on_the_way}
        self._given: list[Any] = [
            *(each for each in users if each["name"] not in renewed),
            *(each for each in own if (each["name"], each["value"]) not in known),
            *set_on_the_way,
            *session,
        ]
        self._session_names = {each["name"] for each in (*users, *session)}

    async def give_to(self, page: Page) -> None:
        """Not with Playwright's `add_cookies`, which names no port; see `PORT_BOUND_COOKIES`."""
        if not self._given:
            return
        session, port = await page.context.new_cdp_session(page), Endpoint.of(self._url).port
        for each in self._given:
            with suppress(BrowserError):  # one that no browser would keep
                await session.send("Network.setCookie", each | {"sourcePort": port})

    def without_session(self, header: str) -> str:
        """A browser sends a cookie to every port of its host, and a header is for one origin."""
        pairs = (pair.strip() for pair in header.split(";"))
        return "; ".join(p for p in pairs if p.partition("=")[0] not in self._session_names)

    async def keep(self, page: Page) -> None:
        """Only what has changed: meanwhile, another page may have renewed the rest."""
        if not self._logins.has_session(self._url):
            return
        given = {(each["name"], each["value"]) for each in self._given}
        for each in await page.context.cookies():
            is_new = (each["name"], each["value"]) not in given
            if is_new and _site(each["domain"]) == _site(self._url.hostname):
                said = each["name"], each["value"], each["domain"], each["path"]
                expires = int(each["expires"]) if each["expires"] > 0 else None
                kept = cookie(*said, expires, secure=each["secure"], http_only=each["httpOnly"])
                self._logins.jar.set_cookie(kept)

    def _of_header(self, values: list[bytes]) -> list[Any]:
        pairs = (pair.decode(errors="replace").partition("=") for pair in cookie_pairs(values))
        return [{"name": n, "value": v, "url": f"{self._url.origin}/"} for n, _, v in pairs]


def _site(host: str) -> list[str]:
    return host.lstrip(".").split(".")[-2:]


def _described(each: Cookie) -> dict[str, Any]:
    return {
        "name": each.name,
        "value": each.value or "",
        # Python's jar calls a host without dots "host.local".
        "domain": re.sub(r"^([^.]+)\.local$", r"\1", each.domain),
        "path": each.path,
        "secure": each.secure,
        "httpOnly": each.has_nonstandard_attr("HttpOnly"),
    }
