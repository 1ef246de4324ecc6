"""One answer for a private address and for none, or a caller could learn which names exist."""

import logging

from ada_url import HostType
from scrapy import Request

from htmlparse_spiders.errors import Code, PageError, Problem
from htmlparse_spiders.fetching.urls import fetchable
from htmlparse_spiders.items import Page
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


def what_to_allow(page: Page) -> Problem | None:
    """The page's error. An address that the caller wrote out is no secret, and so is named."""
    if page.error != _UNREACHABLE:
        return page.error
    url = fetchable(page.url or "")
    address = "127.0.0.1" if url.hostname == "localhost" else url.hostname.strip("[]")
    if page.fetch or (url.host_type == HostType.DEFAULT and url.hostname != "localhost"):
        subject = "The host that it redirects to" if page.fetch else url.hostname
        cause = f"{subject} has no public address. If it is on your own network, start"
        address = "and its address, as in --allow-network 10.0.0.0/8"
    else:
        cause = f"{url.hostname} is a private or reserved address. To fetch from it, start"
    return Problem(Code.BLOCKED_ADDRESS, f"{cause} the server with --allow-network {address}.")


class DiscreetBrowserMiddleware:
    """A page's scripts can lead to any name, and a missing one fails in no way of its own."""

    def process_exception(self, request: Request, exception: Exception) -> None:
        if BROWSER in request.meta and isinstance(exception, PageError):
            logger.info("A page was not rendered: %s", exception)
            raise PageError(Code.RENDER_FAILED, _NOT_RENDERED)
