"""Asking in the browser as the plain fetch asked: with the user's headers and cookies."""

import re
from contextlib import suppress
from typing import Any

from ada_url import URL
from playwright.async_api import Error as BrowserError
from playwright.async_api import Page
from scrapy import Request
from scrapy.settings.default_settings import DEFAULT_REQUEST_HEADERS

from htmlparse_spiders.fetching.cookies import chain_cookies, cookie_pairs
from htmlparse_spiders.fetching.responses import header_text

_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]{2}\b)?", re.IGNORECASE)
# The browser's own business, or the plain fetch's, or given to the browser in another way.
_NOT_ADDED = re.compile(
    r"accept-encoding|connection|content-.*|cookie|host|if-.*|keep-alive|proxy-.*|range|referer"
    r"|te|transfer-encoding|upgrade|user-agent"
)


class Identity:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._url = URL(request.url)
        self._headers = header_text(request.headers)
        if self._headers.get("accept") == DEFAULT_REQUEST_HEADERS["Accept"]:
            del self._headers["accept"]
        self._added = {k: v for k, v in self._headers.items() if not _NOT_ADDED.fullmatch(k)}
        self.referer = self._headers.get("referer")

    @property
    def context_options(self) -> dict[str, Any]:
        """What every host may see."""
        language = _LANGUAGE.match(self._headers.get("accept-language", ""))
        return {"user_agent": self._headers.get("user-agent"), "locale": language and language[0]}

    async def give_to(self, page: Page) -> None:
        for cookie in self._cookies():
            with suppress(BrowserError):  # one that no browser would keep
                await page.context.add_cookies([cookie])
        if self._added and self._added != {"accept-language": self.context_options["locale"]}:
            await self._add_headers(page)

    def _cookies(self) -> list[Any]:
        set_by_sites = list(chain_cookies(self._request))
        cookies: list[Any] = [
            {
                "name": each.name,
                "value": each.value or "",
                # Python's jar calls a host without dots "host.local".
                "domain": re.sub(r"^([^.]+)\.local$", r"\1", each.domain),
                "path": each.path,
                "secure": each.secure,
            }
            for each in set_by_sites
        ]
        known = {(each.name, each.value) for each in set_by_sites}
        for pair in cookie_pairs(self._request.headers.getlist("Cookie")):
            name, _, value = pair.decode(errors="replace").partition("=")
            if (name, value) not in known:
                cookies.append({"name": name, "value": value, "url": f"{self._url.origin}/"})
        return cookies

    async def _add_headers(self, page: Page) -> None:
        """For the page's own origin alone. Playwright's own would follow a redirect anywhere."""
        session = await page.context.new_cdp_session(page)

        async def add(event: dict[str, Any]) -> None:
            headers = {name.lower(): value for name, value in event["request"]["headers"].items()}
            if URL(event["request"]["url"]).origin == self._url.origin:
                if event["resourceType"] == "Document":
                    headers |= self._added
                else:  # what a script sets for its own request stands
                    language = {k: v for k, v in self._added.items() if k == "accept-language"}
                    headers = self._added | headers | language
            listed = [{"name": name, "value": value} for name, value in headers.items()]
            with suppress(BrowserError):  # the page has closed
                await session.send(
                    "Fetch.continueRequest", {"requestId": event["requestId"], "headers": listed}
                )

        session.on("Fetch.requestPaused", add)
        pattern = f"{self._url.protocol}//*{self._url.host}/*"  # with or without a user's name
        await session.send("Fetch.enable", {"patterns": [{"urlPattern": pattern}]})
