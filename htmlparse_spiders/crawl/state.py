"""What a repeated job remembers of its pages, in SQLite."""

import sqlite3
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from htmlparse_spiders.crawl.run import run_of
from htmlparse_spiders.database import open_database
from htmlparse_spiders.items import Page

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
    ALTER TABLE pages ADD COLUMN has_failed INTEGER NOT NULL DEFAULT 0""",
)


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


@dataclass(frozen=True)
class Options:
    """The options that shape a record."""

    digest: bytes
    are_plain: bool
    """None but the formats is in use."""
    changed_only: bool


class State:
    """One transaction a run: nothing counts as seen until the run's output is safely stored."""

    def __init__(self, crawler: Crawler, path: Path, options: Options) -> None:
        self.options = options
        self._run = run_of(crawler)
        self._database = open_database(path, _APPLICATION_ID, _MIGRATIONS, alone=True)
        self._database.execute("BEGIN")
        crawler.signals.connect(self._close, signals.engine_stopped)

    def recall(self, page: Page) -> Remembered | None:
        row = self._execute("SELECT * FROM pages WHERE key = ?", page.key)
        return Remembered(*row[1:]) if row else None

    def is_owed(self, earlier: Remembered) -> bool:
        """Whether the page needs a new record even if it has not changed."""
        return earlier.has_failed or earlier.options not in (None, self.options.digest)

    def can_use_304(self, earlier: Remembered) -> bool:
        """Whether "not modified" would be enough to go on."""
        if earlier.html is not None:
            return True
        if earlier.options is None and not self.options.are_plain:
            return False
        return self.options.changed_only and not self.is_owed(earlier)

    def remember(self, page: Page, digests: tuple[bytes, bytes | None], html: bytes) -> None:
        fetch = page.fetch
        # What a script shows can change while the markup that loads it does not.
        headers = fetch.headers if fetch and not fetch.rendered else {}
        etag, modified = headers.get("etag"), headers.get("last-modified")
        needs_copy = (etag or modified) and not self.options.changed_only
        row = (
            *(page.key, fetch and fetch.final_url, etag, modified, digests[0]),
            *(headers.get("content-type"), zlib.compress(html, 1) if needs_copy else None),
            *(digests[1], self.options.digest),
        )
        self._execute("REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)", *row)

    def note_not_modified(self, key: bytes) -> None:
        update = "UPDATE pages SET options = ? WHERE key = ? AND options IS NULL"
        self._execute(update, self.options.digest, key)

    def note_failure(self, key: bytes) -> None:
        self._execute("UPDATE pages SET has_failed = 1 WHERE key = ?", key)

    def _execute(self, statement: str, *values: object) -> Any:
        """Gives the first row. A fault here is the run's, and no page's."""
        try:
            return self._database.execute(statement, values).fetchone()
        except sqlite3.Error as error:
            self._run.fail(f"cannot use the state file: {error}")
            return None

    def _close(self) -> None:
        self._execute("ROLLBACK" if self._run.fault else "COMMIT")
        self._database.close()


def state_of(crawler: Crawler) -> State:
    """For the components that have a job only in a run with a state file."""
    state: State | None = getattr(crawler.spider, "known_pages", None)
    if state is None:
        raise NotConfigured
    return state
