"""What came back for an input."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from htmlparse_spiders.errors import Problem


def timestamp(time: datetime | None) -> str | None:
    """A time in UTC, as a record has it."""
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z") if time else None


@dataclass(slots=True)
class Fetch:
    """How a server answered."""

    final_url: str
    status: int
    fetched_at: datetime | None
    """In UTC. None for a stored answer that came without its time."""
    headers: dict[str, str] = field(default_factory=dict)
    """Under lower-case names."""
    rendered: bool = False
    render_error: str | None = None
    """Why `render=auto` fell back on the plain answer."""
    has_moved: bool = False
    """Whether it was redirected, and only by redirects that are permanent."""
    asked_with: dict[str, Any] = field(default_factory=dict, repr=False)
    """The `headers` and `meta` of a request that asks for this page in the same way."""

    @property
    def timestamp(self) -> str | None:
        return timestamp(self.fetched_at)


@dataclass(slots=True)
class Answer:
    """From a server, a file or a table's row."""

    html: str | bytes | None = field(default=None, repr=False)
    """The markup. It is None again once the loaders have run."""
    encoding: str | None = None
    """The charset in the Content-Type header."""
    fetch: Fetch | None = None
    error: Problem | None = None
    change: str | None = None
    """With a state file: new, changed, unchanged or removed."""
