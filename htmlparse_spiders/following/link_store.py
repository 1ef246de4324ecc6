"""The links that a crawl has found, on disk, so that it needs little memory and outlives a kill.

The output stays the judge of what is done: a page's links are stored before its record is, and a
page counts as done only if both are there. So whatever is lost here is mended by reading again.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.extraction.links.context import NO_EVIDENCE, Link, TrapEvidence
from htmlparse_spiders.following.found_pages import (
    context_of,
    link_group,
    linked_page,
    start_key_of,
)
from htmlparse_spiders.following.store import Claim, Query, Standing, Status
from htmlparse_spiders.items import Page
from htmlparse_spiders.support.database import NewerStoreError, open_database, scratch_database
from htmlparse_spiders.userinfo import userinfo_of

_APPLICATION_ID = int.from_bytes(b"hpfl")
# A link's `id` is its link group and its address; a start URL's is its key.
# `status` is waiting, taken, done, or the name of the limit that stopped the link.
# `record` and `counts` are those of the policy's decision. `fingerprint` is one key, or two.
_MIGRATIONS = (
    """CREATE TABLE links (
        place TEXT NOT NULL UNIQUE, site TEXT NOT NULL, url TEXT NOT NULL, parent TEXT,
        depth INTEGER NOT NULL, signs TEXT, status TEXT NOT NULL,
        record BLOB, likeness BLOB, counts INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX turns ON links (site, depth, url) WHERE status = 'waiting';
    CREATE TABLE sites (site TEXT PRIMARY KEY, scope TEXT NOT NULL, is_up INTEGER NOT NULL);
    CREATE TABLE reach (options TEXT)""",
    """ALTER TABLE links RENAME place TO id;
    ALTER TABLE links RENAME site TO start;
    ALTER TABLE links RENAME signs TO evidence;
    ALTER TABLE links RENAME likeness TO fingerprint;
    ALTER TABLE reach RENAME TO options;
    CREATE TABLE scopes (start TEXT PRIMARY KEY, scope TEXT NOT NULL, keeps_noindex INTEGER);
    INSERT INTO scopes SELECT site, scope, 0 FROM sites;
    DROP TABLE sites""",
)
_THIS_RUN = (
    """CREATE TEMP TABLE claims (key BLOB PRIMARY KEY, record, status, link_group, depth)
    WITHOUT ROWID""",
    "CREATE TEMP TABLE counted (start TEXT PRIMARY KEY, pages) WITHOUT ROWID",
)
_STOPPED = "status NOT IN ('waiting', 'taken', 'done')"
_ADD = f"""INSERT INTO links (id, start, url, parent, depth, evidence, status)
    VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
    SET (start, url, parent, depth, evidence, status) = (
        excluded.start, excluded.url, excluded.parent, excluded.depth, excluded.evidence, 'waiting')
    WHERE excluded.status = 'waiting' AND (
        links.{_STOPPED}
        OR links.depth > excluded.depth
        AND (? OR (links.status, links.start) = ('waiting', excluded.start))
    )"""
_COUNT = """INSERT INTO counted VALUES (?, 1)
    ON CONFLICT (start) DO UPDATE SET pages = pages + 1 WHERE pages < ?"""


class LinkStore:
    """One crawl has it to itself, and none of its coroutines ever waits."""

    def __init__(self, path: Path | None, options: str, *, keep: bool) -> None:
        """Without a path, nothing outlasts the run. What other `options` found is not kept."""
        database = _reopened(path, options) if path and keep else None
        self._database = database or _created(path, options)
        for statement in _THIS_RUN:
            self._database.execute(statement)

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

    async def look_up(self, queries: Sequence[Query]) -> list[Standing]:
        pages = {start: self.pages(start) for start in {query.start_key for query in queries}}
        return [
            Standing({k: claim for k in keys if (claim := self.claim_on(k))}, pages[start])
            for start, _, keys in queries
        ]

    async def claim(
        self, keys: Collection[bytes], claim: Claim, unclaimed: Query, count_up_to: int | None
    ) -> bool:
        start, _, unclaimed_keys = unclaimed
        query = f"SELECT 1 FROM claims WHERE key IN ({','.join('?' * len(unclaimed_keys))})"
        if self._database.execute(query, unclaimed_keys).fetchone():
            return False
        if count_up_to and not self._database.execute(_COUNT, (start, count_up_to)).rowcount:
            return False
        self.put_claim(keys, claim)
        return True

    async def add_links(self, page: Page, links: Sequence[Link]) -> None:
        parent, depth = page.url or "", context_of(page).depth + 1
        self.add(page, ((link, parent, depth) for link in links))

    def add(self, row: Page, found: Iterable[tuple[Link, str, int]]) -> None:
        """Each link comes with the URL of the page that holds it, and its depth."""
        group, start = link_group(row), start_key_of(row)
        options = context_of(row).options
        minds_depth = options.is_entry and options.max_depth is not None
        rows = (
            (
                *(group + link.address, start, link.url, parent, depth),
                None if link.limit or link.evidence == NO_EVIDENCE else json.dumps(link.evidence),
                link.limit or "waiting",
                minds_depth,
            )
            for link, parent, depth in found
        )
        self._database.executemany(_ADD, rows)

    def add_start(self, page: Page) -> None:
        start = start_key_of(page)
        if context := page.following:
            row = start, context.scope, context.options.keeps_noindex
            self._database.execute("REPLACE INTO scopes VALUES (?, ?, ?)", row)
        link_id = start or page.key.hex()
        self._database.execute(_ADD, (link_id, start, page.url or "", None, 0, None, "taken", 0))

    def scope_if_finished(self, start: str) -> tuple[str, bool] | None:
        """And whether its `noindex` pages get records."""
        query = """SELECT scope, keeps_noindex FROM links JOIN scopes USING (start)
            WHERE id = ? AND status = 'done'"""
        row = self._database.execute(query, (start,)).fetchone()
        return row and (row[0], bool(row[1]))

    def status_of(self, link_id: str) -> str | None:
        row = self._database.execute("SELECT status FROM links WHERE id = ?", (link_id,)).fetchone()
        return row and str(row[0])

    def done_among(self, urls: Iterable[str]) -> set[str]:
        query = """SELECT url FROM links WHERE url IN (SELECT value FROM json_each(?))
            GROUP BY url HAVING min(status = 'done')"""
        return {url for (url,) in self._database.execute(query, (json.dumps([*urls]),))}

    def add_to_count(self, start: str, pages: int) -> None:
        update = "UPDATE counted SET pages = pages + ? WHERE start = ?"
        self._database.execute(update, (pages, start))

    def pages(self, start: str) -> int:
        query = "SELECT pages FROM counted WHERE start = ?"
        return int((self._database.execute(query, (start,)).fetchone() or [0])[0])

    def waiting(self, row: Page, most: int, max_depth: int) -> dict[str, Page]:
        """By id, the nearest links from the row's start URL. Call `mark` for each that is used."""
        rows = self._database.execute(
            """SELECT id, url, parent, depth, evidence FROM links
            WHERE start = ? AND status = 'waiting' AND depth <= ? ORDER BY depth, url LIMIT ?""",
            (start_key_of(row), max_depth, most),
        )
        return {
            link_id: linked_page(row, url, parent, depth, _read_evidence(evidence))
            for link_id, url, parent, depth, evidence in rows
        }

    def mark(
        self,
        link_id: str,
        status: str,
        record: bytes | None = None,
        fingerprint: bytes | None = None,
        *,
        counts: bool = False,
    ) -> None:
        self._database.execute(
            "UPDATE links SET (status, record, fingerprint, counts) = (?, ?, ?, ?) WHERE id = ?",
            (status, record, fingerprint, counts, link_id),
        )

    def stop_waiting(self, start: str, limit: str) -> None:
        update = "UPDATE links SET status = ? WHERE start = ? AND status = 'waiting'"
        self._database.execute(update, (limit, start))

    def limits(self) -> dict[str, dict[str, Any]]:
        rows = self._database.execute(
            f"SELECT status, count(*), min(url) FROM links WHERE {_STOPPED} GROUP BY status"
        )
        return {name: {"links": count, "example": url} for name, count, url in rows}

    def put_claim(self, keys: Iterable[bytes], claim: Claim) -> None:
        rows = ((key, *claim) for key in keys)
        self._database.executemany("REPLACE INTO claims VALUES (?, ?, ?, ?, ?)", rows)

    def reserve(self, record: bytes, other_key: bytes) -> None:
        if not self.claim_on(record):
            keys = [record] if self.claim_on(other_key) else [record, other_key]
            self.put_claim(keys, Claim(record, Status.RESERVED))

    def square_with_output(self) -> int:
        """Call it once the output's records are claimed. Gives how many have lost their links."""
        for statement in (
            """UPDATE links SET (status, record, fingerprint, counts) = ('waiting', NULL, NULL, 0)
            WHERE status IN ('taken', 'max_pages', 'unread')
            OR (status IN ('waiting', 'done') AND record NOT IN (SELECT key FROM claims))""",
            "DELETE FROM links WHERE status = 'waiting' AND depth = 0",
            "INSERT INTO counted SELECT start, sum(counts) FROM links GROUP BY start",
            """UPDATE claims SET status = 'granted'
            WHERE record IN (SELECT record FROM links WHERE counts)""",
            """INSERT OR IGNORE INTO claims
            SELECT substr(fingerprint, value, 16), record, 'granted', NULL, 0
            FROM links, json_each('[1, 17]') WHERE length(fingerprint) > value""",
        ):
            self._database.execute(statement)
        query = "SELECT count(*) FROM claims WHERE key = record AND status = 'worked'"
        return int(self._database.execute(query).fetchone()[0])

    def claim_on(self, key: bytes) -> Claim | None:
        query = "SELECT record, status, link_group, depth FROM claims WHERE key = ?"
        row = self._database.execute(query, (key,)).fetchone()
        return row and Claim(row[0], Status(row[1]), *row[2:])


def _read_evidence(text: str | None) -> TrapEvidence:
    return TrapEvidence.from_json(json.loads(text)) if text else NO_EVIDENCE


def _reopened(path: Path, options: str) -> sqlite3.Connection | None:
    """None if the file is missing or damaged, or holds what other options found."""
    try:
        database = open_database(path, _APPLICATION_ID, _MIGRATIONS, alone=True)
    except NewerStoreError:
        raise
    except (RunError, sqlite3.Error):
        return None
    try:
        is_whole = database.execute("PRAGMA quick_check").fetchone() == ("ok",)
        # Earlier releases kept credentials in URLs, and so in keys. Reading again mends that.
        urls = database.execute("SELECT url FROM links WHERE depth = 0 AND url LIKE '%@%'")
        is_whole &= not any(userinfo_of(url) for (url,) in urls)
        if is_whole and database.execute("SELECT options FROM options").fetchone() == (options,):
            return database
    except sqlite3.Error:
        pass
    database.close()
    return None


def _created(path: Path | None, options: str) -> sqlite3.Connection:
    if path is None:
        return scratch_database(";".join(_MIGRATIONS))
    for ending in ("", "-wal", "-journal"):
        Path(f"{path}{ending}").unlink(missing_ok=True)
    database = open_database(path, _APPLICATION_ID, _MIGRATIONS, alone=True)
    database.execute("INSERT INTO options VALUES (?)", (options,))
    return database
