"""Asking in the browser as the plain fetch asked: with the user's headers and cookies."""

import re
from contextlib import suppress
from typing import Any

from ada_url import URL
from playwright.async_api import Error as BrowserError
from playwright.async_api import Page
from scrapy import Request
from scrapy.settings.default_settings import DEFAULT_REQUEST_HEADERS

from htmlparse_spiders.fetching.cookies import merged_cookies
from htmlparse_spiders.fetching.logins import Logins
from htmlparse_spiders.fetching.responses import header_text
from htmlparse_spiders.rendering.cookies import BrowserCookies

_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]{2}\b)?", re.IGNORECASE)
# The browser's own business, or the plain fetch's, or given to the browser in another way.
_NOT_ADDED = re.compile(
    r"accept-encoding|connection|content-.*|cookie|host|if-.*|keep-alive|proxy-.*|range|referer"
    r"|te|transfer-encoding|upgrade|user-agent"
)


class Identity:
    def __init__(self, request: Request, logins: Logins) -> None:
        self._request, self._logins = request, logins
        self._url = URL(request.url)
        self._headers = header_text(request.headers)
        if self._headers.get("accept") == DEFAULT_REQUEST_HEADERS["Accept"]:
            del self._headers["accept"]
        self._added = {k: v for k, v in self._headers.items() if not _NOT_ADDED.fullmatch(k)}
        self._has_login = bool(logins.to_send(request))
        """A page without one cannot use it on the origins that have."""
        self._cookies = BrowserCookies(request, logins)
        self.keep_cookies = self._cookies.keep
        self.referer = self._headers.get("referer")

    @property
    def context_options(self) -> dict[str, Any]:
        """What every host may see."""
        language = _LANGUAGE.match(self._headers.get("accept-language", ""))
        return {"user_agent": self._headers.get("user-agent"), "locale": language and language[0]}

    async def give_to(self, page: Page) -> None:
        await self._cookies.give_to(page)
        is_usual = self._added in ({}, {"accept-language": self.context_options["locale"]})
        if self._has_login or not is_usual:
            await self._add_headers(page)

    async def _add_headers(self, page: Page) -> None:
        """Request by request. Playwright's own would follow a redirect anywhere."""
        session = await page.context.new_cdp_session(page)

        async def add(event: dict[str, Any]) -> None:
            headers = self._headers_for(event["request"], event["resourceType"] == "Document")
            listed = [{"name": name, "value": value} for name, value in headers.items()]
            with suppress(BrowserError):  # the page has closed
                await session.send(
                    "Fetch.continueRequest", {"requestId": event["requestId"], "headers": listed}
                )

        session.on("Fetch.requestPaused", add)
        own = f"{self._url.protocol}//*{self._url.host}/*"  # with or without a user's name
        pattern = "http*" if self._has_login else own
        await session.send("Fetch.enable", {"patterns": [{"urlPattern": pattern}]})

    def _headers_for(self, asked: dict[str, Any], is_document: bool) -> dict[str, str]:
        url = URL(asked["url"])
        headers = {name.lower(): value for name, value in asked["headers"].items()}
        added = self._added if url.origin == self._url.origin else {}
        if self._has_login:
            login = header_text(self._logins.headers_for(url, self._request))
            left_out = {"cookie", "host", *added.keys() & {"authorization"}}
            added = added | {name: value for name, value in login.items() if name not in left_out}
            if "cookie" in headers and not self._logins.has_session(url):
                headers["cookie"] = self._cookies.without_session(headers["cookie"])
            elif "cookie" in login and url.origin != self._url.origin:
                pairs = ([each.get("cookie", "").encode()] for each in (login, headers))
                headers["cookie"] = merged_cookies(*pairs).decode()
        if is_document:
            return headers | added
        # What a script sets for its own request stands. These two it cannot have set.
        fixed = {k: v for k, v in added.items() if k in ("accept-language", "user-agent")}
        return added | headers | fixed
