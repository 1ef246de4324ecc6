"""Naming what went wrong in a download, and whether it may pass."""

import logging
import socket

from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    DownloadTimeoutError,
    IgnoreRequest,
    ResponseDataLossError,
)

from htmlparse_spiders.errors import Code, PageError, Problem

logger = logging.getLogger(__name__)

_CODES = {
    DownloadTimeoutError: Code.TIMEOUT,
    CannotResolveHostError: Code.DNS,
    DownloadConnectionRefusedError: Code.CONNECTION,
    DownloadFailedError: Code.CONNECTION,
    ResponseDataLossError: Code.CONNECTION,
}


def problem_of(error: Exception) -> Problem:
    if isinstance(error, PageError):
        return error.problem
    if code := _CODES.get(type(error)):
        return Problem(code, str(error))
    if isinstance(error, IgnoreRequest) and "max redirections" in str(error):
        return Problem(Code.TOO_MANY_REDIRECTS, "The redirects did not end (REDIRECT_MAX_TIMES).")
    if isinstance(error, ValueError):  # Scrapy could not make a request of a Location header
        return Problem(Code.CONNECTION, f"A redirect leads to no web address: {error}")
    logger.debug("A download failed in an unforeseen way", exc_info=error)
    return Problem(Code.CONNECTION, f"The fetch failed: {type(error).__name__}: {error}")


def may_pass(error: Exception) -> bool:
    if isinstance(error, CannotResolveHostError):
        return getattr(error.__cause__, "errno", None) == socket.EAI_AGAIN
    return type(error) in _CODES
