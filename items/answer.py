"""What came back for an input."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, IntEnum, auto
from typing import Any

from htmlparse_spiders.errors import Problem


def timestamp(time: datetime | None) -> str | None:
    """A time in UTC, as a record has it."""
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z") if time else None


class Wholeness(IntEnum):
    """How much of a page an answer holds, by its verdict. State files hold these numbers."""

    NOTICE = 0
    """A wall, a bot check or an error message."""
    EMPTY = 1
    """No text of its own, as in a script shell. It may still have the data that is asked for."""
    TEASER = 2
    WHOLE = 3

    @classmethod
    def of(cls, *, has_content: bool, is_walled: bool) -> "Wholeness":
        if has_content:
            return cls.TEASER if is_walled else cls.WHOLE
        return cls.NOTICE if is_walled else cls.EMPTY


class Turn(Enum):
    """An answer that could be part of an outage waits for the others, and then comes again."""

    FIRST = auto()
    HELD = auto()
    SECOND = auto()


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
    pages: list[str] = field(default_factory=list)
    """The URLs of the pages that were joined, if the piece goes on."""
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
    body: bytes | None = field(default=None, repr=False)
    """A fetched page's markup as it came, whatever becomes of `html`."""
    encoding: str | None = None
    """The charset in the Content-Type header."""
    fetch: Fetch | None = None
    error: Problem | None = None
    change: str | None = None
    """With a state file: new, changed, unchanged or removed."""
    stand_in: str | None = None
    """Why it is not taken for the page."""
    is_back: bool = False
    """Whether it is as it was before a failure, so that its files need no writing."""
    later_url: str | None = None
    """Set while it is that of a later page, to be joined to the first."""
    is_part: bool = False
    """Whether it is a later page that the record of its first page stands for."""
    turn: Turn = Turn.FIRST
