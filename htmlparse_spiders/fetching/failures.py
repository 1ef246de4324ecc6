"""Naming what went wrong in a download."""

import logging
from datetime import UTC, datetime

from scrapy import Request
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    DownloadTimeoutError,
    IgnoreRequest,
    ResponseDataLossError,
)

from htmlparse_spiders.errors import Code, PageError, Problem
from htmlparse_spiders.fetching.responses import ANSWERS
from htmlparse_spiders.items import Fetch, Page

logger = logging.getLogger(__name__)

_CODES = {
    DownloadTimeoutError: Code.TIMEOUT,
    CannotResolveHostError: Code.DNS,
    DownloadConnectionRefusedError: Code.CONNECTION,
    DownloadFailedError: Code.CONNECTION,
    ResponseDataLossError: Code.CONNECTION,
}


def read_failure(page: Page, request: Request, error: BaseException) -> None:
    """Set the page's error, and its `fetch` if any hop answered."""
    answers = request.meta.get(ANSWERS)
    page.html = None
    if answers:
        page.fetch = Fetch(answers[-1][0], answers[-1][1], datetime.now(UTC))
    page.error = problem_of(error)


def problem_of(error: BaseException) -> Problem:
    if isinstance(error, PageError):
        return error.problem
    for kind, code in _CODES.items():
        if isinstance(error, kind):
            return Problem(code, str(error))
    if isinstance(error, IgnoreRequest):
        if "max redirections" in str(error):
            message = "The redirects did not end (REDIRECT_MAX_TIMES)."
            return Problem(Code.TOO_MANY_REDIRECTS, message)
        cause = f": {error}" if str(error) else "."
        return Problem(Code.EXTRACTION_FAILED, f"A middleware dropped the request{cause}"[:300])
    logger.debug("A download failed in an unforeseen way", exc_info=error)
    cause = f"{type(error).__name__}: {error}"[:300]
    if isinstance(error, OSError):
        return Problem(Code.CONNECTION, f"The fetch failed: {cause}")
    return Problem(Code.EXTRACTION_FAILED, f"A middleware or the download handler raised {cause}")
