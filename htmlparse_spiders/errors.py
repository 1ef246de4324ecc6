"""What can go wrong: with one input, or with a whole run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum

from htmlparse_spiders.userinfo import without_users


class Code(StrEnum):
    """The values of a record's `error.code`."""

    INVALID_URL = "invalid_url"
    BLOCKED_ADDRESS = "blocked_address"
    ROBOTS_DISALLOWED = "robots_disallowed"
    DNS = "dns"
    CONNECTION = "connection"
    TLS = "tls"
    TIMEOUT = "timeout"
    TOO_LARGE = "too_large"
    TOO_MANY_REDIRECTS = "too_many_redirects"
    NOT_HTML = "not_html"
    HTTP_STATUS = "http_status"
    RENDER_FAILED = "render_failed"
    EXTRACTION_FAILED = "extraction_failed"


@dataclass(frozen=True, slots=True)
class Problem:
    """Why one input did not work. It becomes the record's `error`."""

    code: Code
    message: str
    is_outage: bool = False
    """Set where the code alone would pass for the site's wish, as with an unread robots.txt."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "message", without_users(self.message))


class RunError(Exception):
    """A whole run cannot start or go on. The message is one line, written for the user.

    >>> from htmlparse_spiders import crawl
    >>> try:
    ...     list(crawl("missing.txt"))
    ... except RunError as error:
    ...     print(error)
    'missing.txt' is not a file, a folder or a URL
    """

    def __init__(self, message: object) -> None:
        super().__init__(without_users(message))


class UsageError(RunError):
    """The command line is wrong."""


class OptionError(UsageError, ValueError):
    """An option has a value that it cannot take."""


class PageError(Exception):
    """Raised where one input's problem is found; caught where its record is made."""

    def __init__(self, code: Code, message: str, *, is_outage: bool = False) -> None:
        super().__init__(message)
        self.problem = Problem(code, message, is_outage)


def cause_of(error: Exception) -> str:
    """For a message that names the file itself: an OSError without its number and path."""
    return str(getattr(error, "strerror", None) or error)


@contextmanager
def failing_to(action: str, *others: type[Exception]) -> Iterator[None]:
    """Turn an OSError, or one of the `others`, into the RunError "cannot {action}: {cause}"."""
    kinds: tuple[type[Exception], ...] = (OSError, *others)
    try:
        yield
    except kinds as error:
        raise RunError(f"cannot {action}: {cause_of(error)}") from None
