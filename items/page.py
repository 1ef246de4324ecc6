"""One input on its way to becoming a record."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from htmlparse_spiders.errors import Problem
from htmlparse_spiders.extraction.links.trail import Links, Trail
from htmlparse_spiders.formats import DEFAULT_FORMATS, SECTIONS
from htmlparse_spiders.items.derived import Derived
from htmlparse_spiders.items.metadata import Metadata
from htmlparse_spiders.items.primary_content import PrimaryContent
from htmlparse_spiders.items.record import capture_time, input_key, is_failure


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
    asked_with: dict[str, Any] = field(default_factory=dict, repr=False)
    """The `headers` and `meta` of a request that asks for this page in the same way."""

    @property
    def timestamp(self) -> str | None:
        return timestamp(self.fetched_at)


@dataclass(slots=True)
class Page:
    """The item that spiders yield. The pipelines fill it in, then turn it into a record."""

    url: str | None = None
    """As it was listed."""
    path: str | None = None
    """The file that a saved page came from."""
    job_id: str | None = None
    title_hint: str | None = None
    base_url: str | None = None
    columns: dict[str, Any] = field(default_factory=dict)
    """The other columns of the list's row."""
    origin: dict[str, Any] | None = None
    """Where a page was found, if it was not listed: `via`, `from`, and what was said of it."""
    formats: tuple[str, ...] = DEFAULT_FORMATS
    sections: tuple[str, ...] = SECTIONS
    """The parts of html_parser to compute."""
    needs_verdict: bool = field(default=False, repr=False)
    """Fill `content` whatever the formats: rendering is decided by it."""
    needs_text: bool = field(default=False, repr=False)
    """An output has the body as plain text, whatever the formats."""
    is_stored: bool = field(default=False, repr=False)
    """It came from an archive or a table with its markup, so nothing is fetched for it."""
    passed_over: str | None = field(default=None, repr=False)
    """Why an archive's answer needs no record. It is counted, and goes no further."""
    ticket: int = field(default=0, repr=False)
    """Its number in the run, by which a dropped request is noticed."""
    trail: Trail | None = field(default=None, repr=False)
    """Set where its links are to be followed."""
    index_depth: int = field(default=0, repr=False)
    """1 for a sitemap or a feed, 2 for a sitemap that it lists, and so on."""
    since: datetime | None = field(default=None, repr=False)
    """If it is a sitemap or a feed, its entries from before this are skipped."""
    entry_date: datetime | None = field(default=None, repr=False)
    """When it last changed, by the sitemap or feed that lists it."""
    has_state: bool = field(default=False, repr=False)
    """Whether the run has a state file, and so its record has `change`."""

    html: str | bytes | None = field(default=None, repr=False)
    """The markup. It is None again once the loaders have run."""
    encoding: str | None = None
    """The charset in the Content-Type header."""
    fetch: Fetch | None = None
    error: Problem | None = None
    change: str | None = None
    """With a state file: new, changed, unchanged or removed."""
    has_moved: bool = field(default=False, repr=False)
    """Whether it was redirected, and only by redirects that are permanent."""
    links: Links | None = field(default=None, repr=False)
    """Set for a page with a trail."""

    content: PrimaryContent | None = field(default=None, repr=False)
    """Set for the parse, markdown and details formats."""
    metadata: Metadata | None = field(default=None, repr=False)
    """Set for the html_parser format."""
    structured: dict[str, Any] | None = field(default=None, repr=False)
    """Set for the structured format."""
    markup: str | None = field(default=None, repr=False)
    """Set for the html format."""
    fields: dict[str, Any] = field(default_factory=dict)
    """The user's own fields, from a rules file or a loader."""
    derived: Derived = field(default_factory=Derived, repr=False, compare=False)

    @property
    def has_failed(self) -> bool:
        return is_failure(self.error, self.fetch and self.fetch.render_error)

    @property
    def key(self) -> bytes:
        """What makes this input distinct; its record has the same key."""
        time = self.fetch.timestamp if self.fetch else None
        return input_key(self.url, self.path, self.job_id, capture_time(self.origin, time))
