"""One fetch for rows that have the same URL under different ids."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from copy import copy

from htmlparse_spiders.items import Page

_URLS_KEPT = 50


class SharedFetches:
    """Only the latest answers are kept, so rows that lie far apart are fetched again."""

    def __init__(self, fetch: Callable[[Page], Awaitable[None]]) -> None:
        self._fetch = fetch
        self._answers: OrderedDict[str | None, tuple[Page, asyncio.Event]] = OrderedDict()

    async def fetch(self, page: Page) -> None:
        if page.url in self._answers:
            answer, done = self._answers[page.url]
            await done.wait()
        else:
            answer, done = self._answers[page.url] = Page(url=page.url), asyncio.Event()
            if len(self._answers) > _URLS_KEPT:
                self._answers.popitem(last=False)
            await self._fetch(answer)
            done.set()
        page.html, page.encoding = answer.html, answer.encoding
        page.fetch, page.error = copy(answer.fetch), answer.error
