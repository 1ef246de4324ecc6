"""The timeout middleware: one allowance for an attempt, shared by all of its redirects."""

from asyncio import Timeout, timeout
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from time import monotonic

from scrapy import Request
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import Response

from htmlparse_spiders.runs.component import Component

SPENT = "htmlparse_seconds_spent"
_clock: ContextVar[Timeout] = ContextVar("clock")


class TimeLimitMiddleware(Component):
    """It sits after the redirect middleware, so it sees only an attempt's last response."""

    def process_request(self, request: Request) -> None:
        request.meta.setdefault("download_timeout", self._options.timeout)

    def process_response(self, request: Request, response: Response) -> Response:
        request.meta.pop(SPENT, None)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        request.meta.pop(SPENT, None)


@asynccontextmanager
async def time_limit(request: Request) -> AsyncIterator[None]:
    """Charge the enclosed work to the attempt. The handler does so, which leaves queues free."""
    allowance = request.meta["download_timeout"]
    spent = request.meta.get(SPENT, 0.0)
    started = monotonic()
    try:
        async with timeout(allowance - spent) as clock:
            _clock.set(clock)
            yield
    except TimeoutError:
        allowance = request.meta["download_timeout"]
        raise DownloadTimeoutError(f"No whole answer came within {allowance:g} s.") from None
    request.meta[SPENT] = spent + monotonic() - started


def lengthen(request: Request, seconds: float) -> None:
    """From within `time_limit`, give the attempt this allowance in place of its own."""
    clock = _clock.get()
    if not clock.expired():
        clock.reschedule((clock.when() or 0) + seconds - request.meta["download_timeout"])
    request.meta["download_timeout"] = seconds
