"""One answer for a private address and for none, or a caller could learn which names exist."""

import logging

from scrapy import Request

from htmlparse_spiders.errors import Code, PageError, Problem
from htmlparse_spiders.runs.meta import BROWSER

logger = logging.getLogger(__name__)

_NOT_RENDERED = (
    "Rendering failed: the page was not ready within the limits, or leads to an address that "
    "cannot be reached. An operator can see the cause with --verbose."
)
_UNREACHABLE = Problem(
    Code.BLOCKED_ADDRESS,
    "The host has no public address. An operator can open a network with --allow-network.",
)


def discreet(problem: Problem) -> Problem:
    return _UNREACHABLE if problem.code in (Code.BLOCKED_ADDRESS, Code.DNS) else problem


class DiscreetBrowserMiddleware:
    """A page's scripts can lead to any name, and a missing one fails in no way of its own."""

    def process_exception(self, request: Request, exception: Exception) -> None:
        if BROWSER in request.meta and isinstance(exception, PageError):
            logger.info("A page was not rendered: %s", exception)
            raise PageError(Code.RENDER_FAILED, _NOT_RENDERED)
