"""What a repeated job remembers of its pages, in SQLite."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from htmlparse_spiders.database import open_database
from htmlparse_spiders.extraction.links.trail import Signs
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.runs.found_pages import final_url, identity_key
from htmlparse_spiders.runs.run import run_of

_APPLICATION_ID = int.from_bytes(b"hpst")
_MIGRATIONS = (
    """CREATE TABLE pages (
        key BLOB PRIMARY KEY, final_url TEXT, etag TEXT, last_modified TEXT,
        digest BLOB NOT NULL, encoding TEXT, html BLOB
    )""",
    """ALTER TABLE pages RENAME COLUMN encoding TO content_type;
    UPDATE pages SET content_type = 'text/html' || char(59) || 'charset=' || content_type;
    ALTER TABLE pages ADD COLUMN targets BLOB;
    ALTER TABLE pages ADD COLUMN options BLOB;
    ALTER TABLE pages ADD COLUMN has_failed INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE pages ADD COLUMN entry_date REAL;
    ALTER TABLE pages ADD COLUMN site TEXT;
    ALTER TABLE pages ADD COLUMN identity BLOB;
    ALTER TABLE pages ADD COLUMN link TEXT;
    CREATE INDEX of_sites ON pages (site, key) WHERE site IS NOT NULL;
    CREATE INDEX identities ON pages (identity) WHERE identity IS NOT NULL;
    CREATE TABLE pending AS SELECT * FROM pages WHERE 0;
    CREATE UNIQUE INDEX pending_keys ON pending (key)""",
)
_BATCH = 1000
GONE = b""
"""In place of a digest: the user has been told that a link leads to no page, or no longer does."""


@dataclass(frozen=True)
class Remembered:
    """A page as it was when it last worked."""

    final_url: str | None
    etag: str | None
    last_modified: str | None
    digest: bytes
    content_type: str | None
    html: bytes | None
    """Compressed. Kept where an unchanged page must still give a record."""
    targets: bytes | None
    options: bytes | None
    """The digest of the options that made its record. Version 1 did not keep it."""
    has_failed: bool
    """Whether a failure has been written for it since."""
    entry_date: float | None
    """The latest date that a sitemap or feed gave it, as a timestamp."""
    site: str | None
    """For a page that a link led to, its start URL's key."""
    identity: bytes | None
    link: str | None
    """A `Followed`, as JSON."""


class Followed(NamedTuple):
    """How a page was found."""

    url: str
    parent: str
    depth: int
    scope: str
    signs: Signs


@dataclass(frozen=True)
class Options:
    """The options that shape a record."""

    digest: bytes
    are_plain: bool
    """None but the formats is in use."""
    changed_only: bool


class State:
    """Nothing counts as seen until the run's output is safely stored.

    Till then it is `pending`. A run that resumes a killed one takes over what the output holds.
    """

    def __init__(self, crawler: Crawler, path: Path, options: Options, *, resume: bool) -> None:
        self.options = options
        self._run = run_of(crawler)
        self._database = open_database(path, _APPLICATION_ID, _MIGRATIONS, alone=True)
        self._execute("PRAGMA journal_mode = WAL")
        self._execute("PRAGMA synchronous = NORMAL")
        self._execute("CREATE TEMP TABLE stored (key BLOB PRIMARY KEY) WITHOUT ROWID")
        if not resume:
            self._execute("DELETE FROM pending")
        crawler.signals.connect(self._close, signals.engine_stopped)

    def recall(self, page: Page) -> Remembered | None:
        row = self._execute("SELECT * FROM pages WHERE key = ? AND digest != ?", page.key, GONE)
        return Remembered(*row[1:]) if row else None

    def knows(self, page: Page) -> bool:
        return self._digest(page) not in (None, GONE)

    def knows_as_gone(self, page: Page) -> bool:
        return self._digest(page) == GONE

    def followed_url(self, identity: bytes) -> str | None:
        row = self._execute("SELECT link FROM pages WHERE identity = ?", identity)
        return json.loads(row[0])[0] if row else None

    def followed_pages(self, site: str) -> Iterator[list[Followed]]:
        query = "SELECT key, link FROM pages WHERE site = ? AND key > ? ORDER BY key LIMIT ?"
        last = b""
        while rows := self._rows(query, site, last, _BATCH):
            links, last = (json.loads(link) for _, link in rows), rows[-1][0]
            yield [Followed._make((*link, Signs.from_json(signs))) for *link, signs in links]

    def is_owed(self, earlier: Remembered) -> bool:
        """Whether the page needs a new record even if it has not changed."""
        return earlier.has_failed or earlier.options not in (None, self.options.digest)

    def needs_no_record(self, earlier: Remembered) -> bool:
        """Whether it would be enough to know that the page has not changed."""
        if earlier.options is None and not self.options.are_plain:
            return False
        return self.options.changed_only and not self.is_owed(earlier)

    def can_do_without_body(self, page: Page, earlier: Remembered) -> bool:
        return earlier.html is not None or (self.needs_no_record(earlier) and not page.trail)

    def has_its_date(self, page: Page, earlier: Remembered) -> bool:
        """Whether the date of its entry in a sitemap or feed says that it need not be fetched."""
        if page.entry_date is None or earlier.entry_date is None or self.is_owed(earlier):
            return False
        has_moved = page.entry_date.timestamp() > earlier.entry_date
        return not has_moved and self.can_do_without_body(page, earlier)

    def propose(self, page: Page, digests: tuple[bytes, bytes | None]) -> None:
        """Call it before the record is written, so that no kill can fall between the two."""
        fetch = page.fetch
        # What a script shows can change while the markup that loads it does not.
        headers = fetch.headers if fetch and not fetch.rendered else {}
        row = (
            *(page.key, fetch and fetch.final_url, headers.get("etag")),
            *(headers.get("last-modified"), digests[0], headers.get("content-type")),
            *(digests[1], self.options.digest, _entry_date(page), *_how_found(page)),
        )
        self._execute(
            "REPLACE INTO pending VALUES (?, ?, ?, ?, ?, ?, NULL, ?, ?, 0, ?, ?, ?, ?)", *row
        )

    def confirm(self, page: Page, html: bytes) -> None:
        """The page has been through the pipelines and the feeds."""
        self._execute("INSERT OR IGNORE INTO stored VALUES (?)", page.key)
        if page.error or not page.fetch or page.fetch.rendered:
            return
        can_be_spared = page.entry_date or page.fetch.headers.keys() & {"etag", "last-modified"}
        # A followed page's links are needed even when its record is not.
        if html and can_be_spared and (page.trail or not self.options.changed_only):
            update = "UPDATE pending SET html = ? WHERE key = ?"
            self._execute(update, zlib.compress(html, 1), page.key)

    def note_earlier(self, record: Record) -> None:
        """For each record that a resumed run finds in its output."""
        if record.has_failed:
            self.note_failure(record.key)
        self._execute(
            """INSERT OR IGNORE INTO stored
            SELECT key FROM pending WHERE key = ? AND (digest = ?) = ?""",
            *(record.key, GONE, record.has_failed),
        )

    def note_not_modified(self, page: Page) -> None:
        self._execute(
            """UPDATE pages SET options = coalesce(options, ?),
            entry_date = coalesce(?, entry_date), site = coalesce(?, site),
            identity = coalesce(?, identity), link = coalesce(?, link)
            WHERE key = ?""",
            *(self.options.digest, _entry_date(page), *_how_found(page), page.key),
        )

    def note_failure(self, key: bytes) -> None:
        self._execute("UPDATE pages SET has_failed = 1 WHERE key = ?", key)

    def _digest(self, page: Page) -> bytes | None:
        row = self._execute("SELECT digest FROM pages WHERE key = ?", page.key)
        return row[0] if row else None

    def _execute(self, statement: str, *values: object) -> Any:
        """Gives the first row."""
        return next(iter(self._rows(statement, *values)), None)

    def _rows(self, statement: str, *values: object) -> list[Any]:
        """A fault here is the run's, and no page's."""
        try:
            return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            self._run.fail(f"cannot use the state file: {error}")
            return []

    def _close(self) -> None:
        for statement in (
            "BEGIN",
            "DELETE FROM pages WHERE key IN (SELECT key FROM pending WHERE key IN stored)",
            "INSERT INTO pages SELECT * FROM pending WHERE key IN stored",
            "DELETE FROM pending WHERE key IN stored",
            "COMMIT",
            "PRAGMA journal_mode = DELETE",  # at rest it is one plain file
        ):
            if not self._run.fault:
                self._execute(statement)
        self._database.close()


def _entry_date(page: Page) -> float | None:
    """Only one that is past: a page dated today can change again under the same date."""
    fetched_at = page.fetch.fetched_at if page.fetch else None
    if page.entry_date and fetched_at and page.entry_date <= fetched_at:
        return page.entry_date.timestamp()
    return None


def _how_found(page: Page) -> tuple[str | None, bytes | None, str | None]:
    if page.error or not (page.trail and page.trail.depth and page.origin):
        return None, None, None
    trail = page.trail
    link = Followed(page.url or "", page.origin["from"], trail.depth, trail.scope, trail.signs)
    return trail.site, identity_key(final_url(page), page.job_id), json.dumps(link)


def state_of(crawler: Crawler) -> State:
    """For the components that have a job only in a run with a state file."""
    state: State | None = getattr(crawler.spider, "known_pages", None)
    if state is None:
        raise NotConfigured
    return state
