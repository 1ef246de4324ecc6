"""The links that a crawl has found, on disk, so that it needs little memory and outlives a kill.

The output stays the judge of what is done: a page's links are stored before its record is, and a
page counts as done only if both are there. So whatever is lost here is mended by reading again.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.extraction.links.context import NO_EVIDENCE, Link, TrapEvidence
from htmlparse_spiders.support.database import NewerStoreError, open_database, scratch_database

_APPLICATION_ID = int.from_bytes(b"hpfl")
# `status` is waiting, taken, done, or the name of the limit that stopped the link.
# `record` is the key of the record that stands for the page: its own, or another spelling's.
_MIGRATIONS = (
    """CREATE TABLE links (
        place TEXT NOT NULL UNIQUE, site TEXT NOT NULL, url TEXT NOT NULL, parent TEXT,
        depth INTEGER NOT NULL, signs TEXT, status TEXT NOT NULL,
        record BLOB, likeness BLOB, counts INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX turns ON links (site, depth, url) WHERE status = 'waiting';
    CREATE TABLE sites (site TEXT PRIMARY KEY, scope TEXT NOT NULL, is_up INTEGER NOT NULL);
    CREATE TABLE reach (options TEXT)""",
)
_CLAIMS = """CREATE TEMP TABLE claims (
    key BLOB PRIMARY KEY, record BLOB, territory TEXT, earlier TEXT
) WITHOUT ROWID"""
_COUNTED = "CREATE TEMP TABLE counted (site TEXT PRIMARY KEY, pages)"
_STOPPED = "status NOT IN ('waiting', 'taken', 'done')"
_ADD = f"""INSERT INTO links (place, site, url, parent, depth, signs, status)
    VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (place) DO UPDATE
    SET (site, url, parent, depth, signs, status) = (
        excluded.site, excluded.url, excluded.parent, excluded.depth, excluded.signs, 'waiting')
    WHERE excluded.status = 'waiting' AND (
        links.{_STOPPED}
        OR (links.status, links.site) = ('waiting', excluded.site) AND links.depth > excluded.depth
    )"""


class Waiting(NamedTuple):
    place: str
    url: str
    parent: str
    depth: int
    signs: TrapEvidence


class Claim(NamedTuple):
    """A page, or a spelling of one, that has its record or is sure to get it."""

    record: bytes
    territory: str | None
    """Where its links have been stored, if they have."""
    earlier: str | None
    """If an earlier run wrote the record: "worked", "failed", or "counted" once it is met again."""


class LinkStore:
    """A *place* is an address within a *territory*: the start URLs that share their links."""

    def __init__(self, path: Path | None, options: str, *, keep: bool) -> None:
        """Without a path, nothing outlasts the run. What other `options` found is not kept."""
        database = _reopened(path, options) if path and keep else None
        self._database = database or _created(path, options)
        self._database.execute(_CLAIMS)
        self._database.execute(_COUNTED)

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def at_once(self) -> Iterator[None]:
        self._database.execute("SAVEPOINT page")
        try:
            yield
        finally:
            if self._database.in_transaction:  # a full disk ends it
                self._database.execute("RELEASE page")

    def add(self, territory: str, site: str, found: Iterable[tuple[Link, str, int]]) -> None:
        """Each link comes with the page that holds it, and its depth."""
        rows = (
            (
                *(territory + link.address, site, link.url, parent, depth),
                None if link.limit or link.evidence == NO_EVIDENCE else json.dumps(link.evidence),
                link.limit or "waiting",
            )
            for link, parent, depth in found
        )
        self._database.executemany(_ADD, rows)

    def add_start(self, site: str, url: str, scope: str) -> None:
        """Its place is its site."""
        self._database.execute("REPLACE INTO sites VALUES (?, ?, 1)", (site, scope))
        self._database.execute(_ADD, (site, site, url, None, 0, None, "taken"))

    def finished_start(self, site: str) -> str | None:
        """Its scope."""
        query = """SELECT scope FROM sites JOIN links ON place = sites.site
            WHERE sites.site = ? AND status = 'done'"""
        row = self._database.execute(query, (site,)).fetchone()
        return str(row[0]) if row else None

    def earlier_pages(self, site: str) -> int:
        """How many of its pages were done when this run began."""
        row = self._database.execute("SELECT pages FROM counted WHERE site = ?", (site,)).fetchone()
        return row[0] if row else 0

    def take(self, site: str, most: int) -> list[Waiting]:
        """The nearest first. Call `mark` for each that is used."""
        rows = self._database.execute(
            """SELECT place, url, parent, depth, signs FROM links
            WHERE site = ? AND status = 'waiting' ORDER BY depth, url LIMIT ?""",
            (site, most),
        )
        return [Waiting._make((*row, _read_signs(signs))) for *row, signs in rows]

    def mark(
        self,
        place: str,
        status: str,
        record: bytes | None = None,
        likeness: bytes | None = None,
        *,
        counts: bool = False,
    ) -> None:
        self._database.execute(
            "UPDATE links SET (status, record, likeness, counts) = (?, ?, ?, ?) WHERE place = ?",
            (status, record, likeness, counts, place),
        )

    def stop_waiting(self, site: str, limit: str) -> None:
        update = "UPDATE links SET status = ? WHERE site = ? AND status = 'waiting'"
        self._database.execute(update, (limit, site))

    def limits(self) -> dict[str, dict[str, Any]]:
        rows = self._database.execute(
            f"SELECT status, count(*), min(url) FROM links WHERE {_STOPPED} GROUP BY status"
        )
        return {name: {"links": count, "example": url} for name, count, url in rows}

    def claimed(self, key: bytes) -> Claim | None:
        query = "SELECT record, territory, earlier FROM claims WHERE key = ?"
        row = self._database.execute(query, (key,)).fetchone()
        return row and Claim(*row)

    def claim(self, keys: Iterable[bytes], claim: Claim) -> None:
        rows = ((key, *claim) for key in keys)
        self._database.executemany("REPLACE INTO claims VALUES (?, ?, ?, ?)", rows)

    def square_with_output(self) -> int:
        """Call it once the output's records are claimed. Gives how many have lost their links."""
        for statement in (
            """UPDATE links SET (status, record, likeness, counts) = ('waiting', NULL, NULL, 0)
            WHERE status IN ('taken', 'max_pages', 'unread')
            OR record NOT IN (SELECT key FROM claims WHERE earlier IS NOT NULL)""",
            "DELETE FROM links WHERE status = 'waiting' AND depth = 0",
            "INSERT INTO counted SELECT site, sum(counts) FROM links GROUP BY site",
            """UPDATE claims SET earlier = 'counted'
            WHERE record IN (SELECT record FROM links WHERE counts)""",
            """INSERT OR IGNORE INTO claims
            SELECT likeness, record, NULL, 'counted' FROM links WHERE likeness IS NOT NULL""",
        ):
            self._database.execute(statement)
        query = "SELECT count(*) FROM claims WHERE key = record AND earlier = 'worked'"
        return int(self._database.execute(query).fetchone()[0])


def _read_signs(text: str | None) -> TrapEvidence:
    return TrapEvidence.from_json(json.loads(text)) if text else NO_EVIDENCE


def _reopened(path: Path, options: str) -> sqlite3.Connection | None:
    """None if the file is missing or damaged, or holds what other options found."""
    try:
        database = _opened(path)
    except NewerStoreError:
        raise
    except (RunError, sqlite3.Error):
        return None
    try:
        is_whole = database.execute("PRAGMA quick_check").fetchone() == ("ok",)
        if is_whole and database.execute("SELECT options FROM reach").fetchone() == (options,):
            return database
    except sqlite3.Error:
        pass
    database.close()
    return None


def _created(path: Path | None, options: str) -> sqlite3.Connection:
    if path is None:
        return scratch_database(_MIGRATIONS[0])
    for ending in ("", "-wal", "-journal"):
        Path(f"{path}{ending}").unlink(missing_ok=True)
    database = _opened(path)
    database.execute("INSERT INTO reach VALUES (?)", (options,))
    return database


def _opened(path: Path) -> sqlite3.Connection:
    database = open_database(path, _APPLICATION_ID, _MIGRATIONS, alone=True)
    database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
    return database
