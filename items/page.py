"""One input on its way to becoming a record."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Generic, TypeVar

from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.extraction.links.context import FollowContext, FollowOptions
from htmlparse_spiders.items.answer import Answer, Fetch, Wholeness
from htmlparse_spiders.items.metadata import SECTIONS, Metadata
from htmlparse_spiders.items.primary_content import PrimaryContent
from htmlparse_spiders.items.record import capture_time, former_record, input_key, is_failure
from htmlparse_spiders.items.results import Results
from htmlparse_spiders.userinfo import url_without_user

T = TypeVar("T")

DEFAULT_FORMATS = ("parse", "html_parser")


@dataclass
class Input:
    """What is asked for, and how."""

    url: str | None = None
    """As it was listed, but for `user:password@`."""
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
    html_only: bool = field(default=False, repr=False)
    """A document is then `not_html`."""
    joins_pages: bool = field(default=False, repr=False)
    """Whether the later pages of its story or thread go into its record."""
    chunk_size: int = field(default=0, repr=False)
    """0 is the setting's."""
    needs_verdict: bool = field(default=False, repr=False)
    """Fill `content` whatever the formats: rendering and what is stored depend on it."""
    needs_text: bool = field(default=False, repr=False)
    """An output has the body as plain text, whatever the formats."""
    needs_fields: frozenset[str] = field(default=frozenset(), repr=False)
    """Those of `content` that an output or a user's pipeline may read, beside the formats' own."""
    is_stored: bool = field(default=False, repr=False)
    """It came from an archive or a table with its markup, so nothing is fetched for it."""
    passed_over: str | None = field(default=None, repr=False)
    """Why an archive's answer needs no record. It is counted, and goes no further."""
    ticket: int = field(default=0, repr=False)
    """Its number in the run, by which a dropped request is noticed."""
    following: FollowContext | None = field(default=None, repr=False)
    """Set where its links are to be followed."""
    index_depth: int = field(default=0, repr=False)
    """1 for a sitemap or a feed, 2 for a sitemap that it lists, and so on."""
    since: datetime | None = field(default=None, repr=False)
    """A sitemap's or feed's entries from before this are skipped. An undated one may keep it."""
    entry_patterns: FollowOptions | None = field(default=None, repr=False)
    """If it is a sitemap or a feed, the entries that these do not allow are skipped."""
    entry_date: datetime | None = field(default=None, repr=False)
    """When it last changed, by the sitemap or feed that lists it."""
    waited_for: str | None = field(default=None, repr=False)
    """The first page of the piece that it looks like a later page of, and that lacked a record."""
    has_state: bool = field(default=False, repr=False)
    """Whether the run has a state file, and so its record has `change`."""
    secret_url: str | None = field(default=None, repr=False)
    """The URL as it was listed, if that had credentials. Write it nowhere."""
    avoids_actions: bool = field(default=False, repr=False)
    """It was fetched with a log-in, so links that would do something are not followed."""

    def __post_init__(self) -> None:
        if self.url and "@" in self.url and (url := url_without_user(self.url)) != self.url:
            self.url, self.secret_url = url, self.url
        if self.base_url:
            self.base_url = url_without_user(self.base_url)


class _Of(Generic[T]):
    """A field of `Page` that is kept in one of its parts, under the same name."""

    def __init__(self, part: str) -> None:
        self._part = part

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, page: object, owner: type) -> T:
        # Read from the class, it is the field's default: "not given".
        found: T = getattr(getattr(page, self._part), self._name) if page else self  # type: ignore[assignment]
        return found

    def __set__(self, page: object, value: T) -> None:
        if value is not self:
            setattr(getattr(page, self._part), self._name, value)


@dataclass(repr=False)
class Page(Input):
    """The item that spiders yield. The pipelines fill it in, then turn it into a record."""

    answer: Answer = field(default_factory=Answer)
    results: Results = field(default_factory=Results)

    html: _Of[str | bytes | None] = _Of("answer")
    encoding: _Of[str | None] = _Of("answer")
    fetch: _Of[Fetch | None] = _Of("answer")
    error: _Of[Problem | None] = _Of("answer")
    change: _Of[str | None] = _Of("answer")
    content: _Of[PrimaryContent | None] = _Of("results")
    metadata: _Of[Metadata | None] = _Of("results")
    fields: _Of[dict[str, Any]] = _Of("results")

    def fail(self, problem: Problem) -> None:
        """Whatever was made of its answer is void."""
        self.html, self.error, self.results = None, problem, Results()

    @property
    def has_failed(self) -> bool:
        answer = self.answer
        return is_failure(answer.error, answer.fetch and answer.fetch.render_error, answer.stand_in)

    @property
    def wholeness(self) -> Wholeness:
        """Without a verdict, it is taken to be whole."""
        if not (content := self.results.content):
            return Wholeness.WHOLE
        has_content = bool(content.simplified_html or content.is_consumable)
        is_walled = bool(content.access_restrictions or content.is_notice)
        return Wholeness.of(has_content=has_content, is_walled=is_walled)

    @property
    def is_link(self) -> bool:
        return bool(self.following and self.following.depth)

    @property
    def is_undated_entry(self) -> bool:
        """Whether only the page itself can tell if it is recent enough for `since`."""
        return bool(self.since and self.origin and self.origin.get("via") == "sitemap")

    @property
    def may_have_twins(self) -> bool:
        """Whether it is compared with the other pages that the crawl finds."""
        return bool(self.following or (self.origin and self.origin["via"] in ("feed", "sitemap")))

    @property
    def is_not_found(self) -> bool:
        """Whether the server says that there is no such page."""
        error, fetch = self.answer.error, self.answer.fetch
        return bool(
            error and error.code is Code.HTTP_STATUS and fetch and fetch.status in (404, 410)
        )

    @property
    def key(self) -> bytes:
        """What makes this input distinct; its record has the same key."""
        time = self.fetch.timestamp if self.fetch else None
        return input_key(self.url, self.path, self.job_id, capture_time(self.origin, time))

    @property
    def former_key(self) -> bytes:
        """Earlier releases left a URL's credentials in its key."""
        if not (self.url and self.secret_url):
            return self.key
        return former_record(self.url, self.job_id, self.secret_url).key
