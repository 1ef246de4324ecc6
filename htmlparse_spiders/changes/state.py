"""What a repeated job remembers of its pages, in SQLite."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from scrapy import signals
from scrapy.crawler import Crawler

from htmlparse_spiders.changes.impressions import Earlier, Impression, compare
from htmlparse_spiders.changes.old_digests import has_old_digests
from htmlparse_spiders.changes.record_options import options_digest
from htmlparse_spiders.changes.state_file import APPLICATION_ID, GONE, MIGRATIONS, Remembered
from htmlparse_spiders.extraction.links.context import TrapEvidence
from htmlparse_spiders.following.found_pages import (
    final_url,
    fingerprint_keys,
    identity_key,
    kin_key,
)
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.answer import Wholeness
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.options import options_of
from htmlparse_spiders.runs.run import run_of
from htmlparse_spiders.support.database import open_database
from htmlparse_spiders.support.digests import digest

_BATCH = 1000


class Followed(NamedTuple):
    """How a page was found."""

    url: str
    parent: str
    depth: int
    scope: str
    evidence: TrapEvidence


class State:
    """A page's row is written before its record and files, so that no kill can fall between.

    Its change stays `untold`, and is written again by later runs, until a run that wrote it ends
    with its output stored. A run that resumes another takes over what the output holds.
    """

    def __init__(self, crawler: Crawler, path: Path) -> None:
        options = options_of(crawler)
        self.changed_only, self._options_digest = options.changed_only, options_digest(options)
        self._run = run_of(crawler)
        self._database = open_database(path, APPLICATION_ID, MIGRATIONS, alone=True)
        for table in ("told", "stood_in_for"):
            self._execute(f"CREATE TEMP TABLE {table} (key BLOB PRIMARY KEY) WITHOUT ROWID")
        self._last_old_row = (self._execute("SELECT max(rowid) FROM pages") or [0])[0]
        self._marks_met: set[str] = set()
        crawler.signals.connect(self._close, signals.engine_stopped)

    def recall(self, key: bytes) -> Remembered | None:
        row = self._execute("SELECT * FROM pages WHERE key = ? AND digest != ?", key, GONE)
        return Remembered(*row) if row else None

    def knows(self, page: Page) -> bool:
        query = "SELECT 1 FROM pages WHERE key = ? AND digest != ?"
        return bool(self._execute(query, page.key, GONE))

    def rename(self, former: bytes, key: bytes) -> None:
        self._execute("UPDATE OR IGNORE pages SET key = ? WHERE key = ?", key, former)
        self._execute("UPDATE pages SET start = ? WHERE start = ?", key.hex(), former.hex())

    def forget_notice(self, page: Page) -> None:
        """A link that only ever gave a notice has no better right to a record than its twins."""
        query = "DELETE FROM pages WHERE key = ? AND json_extract(impression, '$[0]') = ?"
        self._execute(query, page.key, Wholeness.NOTICE)

    def has_told_of_broken_link(self, page: Page) -> bool:
        query = "SELECT 1 FROM pages WHERE key = ? AND digest = ? AND untold IS NULL"
        return bool(self._execute(query, page.key, GONE))

    def known_pages(self, site: str) -> int:
        query = "SELECT count(*) FROM pages WHERE site = ? AND digest != ? AND untold IS NOT 'new'"
        return int((self._execute(query, site, GONE) or [0])[0])

    def followed_url(self, identity: bytes) -> str | None:
        row = self._execute("SELECT link FROM pages WHERE identity = ? AND link NOTNULL", identity)
        return json.loads(row[0])[0] if row else None

    def entries_like(self, identity: bytes, kin: bytes | None, prints: list[bytes]) -> list[Any]:
        """The key and URL of each entry that led to the same place, or had the same content."""
        query = """SELECT key, entry_url FROM pages WHERE entry_url NOTNULL AND rowid <= ?
            AND (identity = ? OR (kin = ? AND fingerprint = ?))"""
        return self._rows(query, self._last_old_row, identity, kin, prints[0] if prints else None)

    def kin_not_met(self, kin: bytes | None, start: str | None, most: int) -> list[Any]:
        """Pages that this run has not written, and that may be the same as one with this kin.

        Gives each one's key, and whether a link led to it.
        """
        query = """SELECT key, link NOTNULL FROM pages WHERE kin IN (?, x'') AND rowid <= ?
            AND (kin != x'' OR (start = ? AND NOT has_failed)) LIMIT ?"""
        return self._rows(query, kin, self._last_old_row, start, most) if self._last_old_row else []

    def followed_pages(self, start: str) -> Iterator[list[Followed]]:
        query = "SELECT key, link FROM pages WHERE start = ? AND key > ? ORDER BY key LIMIT ?"
        last = b""
        while rows := self._rows(query, start, last, _BATCH):
            links, last = (json.loads(link) for _, link in rows), rows[-1][0]
            yield [
                Followed._make((*link, TrapEvidence.from_json(evidence)))
                for *link, evidence in links
            ]

    def is_owed(self, row: Remembered) -> bool:
        """Whether the page needs a new record even if it has not changed."""
        return row.has_failed or self.has_stale_files(row)

    def has_stale_files(self, row: Remembered) -> bool:
        """Whether its files were made with other options, or by a run that did not finish."""
        return bool(row.untold) or row.options not in (None, self._options_digest)

    def needs_no_record(self, row: Remembered) -> bool:
        """Whether it would be enough to know that the page has not changed."""
        return self.changed_only and bool(row.impression) and not self.is_owed(row)

    def can_do_without_body(self, page: Page, row: Remembered) -> bool:
        return row.html is not None or (self.needs_no_record(row) and not page.following)

    def has_its_date(self, page: Page, row: Remembered) -> bool:
        """Whether the date of its entry in a sitemap or feed says that it need not be fetched."""
        if page.entry_date is None or row.entry_date is None or self.is_owed(row):
            return False
        has_moved = page.entry_date.timestamp() > row.entry_date
        return not has_moved and self.can_do_without_body(page, row)

    def remember(self, page: Page, now: Impression, site: str, untold: str | None) -> None:
        fetch = page.fetch
        # What a script shows can change while the markup that loads it does not.
        # So can a later page, while the first does not, or its piece come to take it in.
        headers = fetch.headers if fetch and not (fetch.rendered or fetch.pages) else {}
        headers = {} if page.waited_for else headers
        date = _entry_date(page) if now.wholeness is Wholeness.WHOLE else None
        can_be_spared = headers and (date or headers.keys() & {"etag", "last-modified"})
        # A followed page's links are needed even when its record is not.
        is_needed = can_be_spared and (page.following or not self.changed_only)
        copy = zlib.compress(page.answer.body, 1) if is_needed and page.answer.body else None
        row = (
            *(page.key, fetch and fetch.final_url, headers.get("etag")),
            *(headers.get("last-modified"), digest([now.title, now.gist])),
            *(headers.get("content-type"), copy, None, self._options_digest, False, date),
            *(*_how_found(page), untold, site, json.dumps(now), fetch and fetch.timestamp, False),
            *(kin_key(page), next(iter(fingerprint_keys(page)), None), _entry_url(page)),
        )
        self._execute(f"REPLACE INTO pages VALUES ({', '.join('?' * len(row))})", *row)
        if untold or date:
            self._note_told(page.key)

    def note_removed(self, page: Page) -> None:
        """Its row stays until the user is told, so that a later run asks for it again."""
        self._execute("UPDATE pages SET untold = 'removed' WHERE key = ?", page.key)
        self._note_told(page.key)

    def note_broken_link(self, page: Page) -> None:
        self._execute(
            "REPLACE INTO pages (key, digest, untold) VALUES (?, ?, 'unchanged')", page.key, GONE
        )
        self._note_told(page.key)

    def note_not_modified(self, page: Page) -> None:
        self._execute(
            """UPDATE pages SET fetched_at = ?, is_set_aside = 0, start = coalesce(?, start),
            identity = coalesce(?, identity), link = coalesce(?, link), kin = coalesce(?, kin),
            entry_date = CASE json_extract(impression, '$[0]') WHEN ? THEN ? END WHERE key = ?""",
            *(page.fetch and page.fetch.timestamp, *_how_found(page), kin_key(page)),
            *(Wholeness.WHOLE, _entry_date(page), page.key),
        )

    def note_failure(self, key: bytes) -> None:
        self._execute("UPDATE pages SET has_failed = 1 WHERE key = ?", key)
        self._execute("DELETE FROM told WHERE key = ?", key)

    def note_earlier(self, record: Record) -> None:
        """For each record that a resumed run finds in its output."""
        change, time = record.get("change"), (record.get("fetch") or {}).get("fetched_at")
        if record.has_failed and change != "removed":
            self.note_failure(record.key)
        self._execute(
            """INSERT OR IGNORE INTO told SELECT key FROM pages WHERE key = ? AND CASE
            WHEN digest = ? THEN ? WHEN untold = 'removed' THEN ? = untold
            ELSE coalesce(fetched_at = ?, ? = untold) END""",
            *(record.key, GONE, record.has_failed, change, time, change),
        )

    def note_stand_in(self, mark: str) -> None:
        """It is remembered until a run finishes without meeting it."""
        self._execute("INSERT OR IGNORE INTO stand_ins VALUES (?)", mark)
        self._marks_met.add(mark)

    def meets_stand_in(self, mark: str) -> bool:
        if is_known := bool(self._execute("SELECT 1 FROM stand_ins WHERE mark = ?", mark)):
            self._marks_met.add(mark)
        return is_known

    def note_stood_in_for(self, page: Page) -> None:
        self._execute("INSERT OR IGNORE INTO stood_in_for VALUES (?)", page.key)

    def end_run(self, sites_in_trouble: list[str]) -> None:
        """For a run that has judged every page."""
        others = "NOT IN (SELECT value FROM json_each(?))"
        self._execute(f"DELETE FROM stand_ins WHERE mark {others}", json.dumps([*self._marks_met]))
        self._execute(
            f"UPDATE pages SET is_set_aside = 1 WHERE key IN stood_in_for AND site {others}",
            json.dumps(sites_in_trouble),
        )

    def _note_told(self, key: bytes) -> None:
        self._execute("INSERT OR IGNORE INTO told VALUES (?)", key)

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
            """REPLACE INTO pages (key, digest)
            SELECT key, x'' FROM pages WHERE key IN told AND untold = 'removed'""",
            # New stories that all read the same may have been caught during an outage, so their
            # dates spare no request yet. Nor do they in a story's first week.
            """UPDATE pages SET entry_date = NULL WHERE key IN told AND digest IN (
                SELECT digest FROM pages WHERE key IN told
                AND (untold = 'new' OR entry_date > strftime('%s', 'now', '-7 days') + 0)
                GROUP BY digest HAVING count(*) > 1)""",
            "UPDATE pages SET untold = NULL WHERE key IN told",
            "COMMIT",
        ):
            if self._run.has_reached_its_end:
                self._execute(statement)
        if not self._run.fault:
            self._execute("PRAGMA journal_mode = DELETE")  # at rest it is one plain file
        self._database.close()


def earlier_in(row: Remembered, page: Page, now: Impression) -> Earlier:
    if row.impression:
        wholeness, *others = json.loads(row.impression)
        earlier = compare(page, now, Impression(Wholeness(wholeness), *others))
    else:
        is_same = has_old_digests(page, row.digest, row.targets) or _is_same_answer(row, page)
        wholeness = now.wholeness if is_same else Wholeness.WHOLE
        earlier = Earlier(wholeness, is_same, is_same, row.digest.hex())
    return earlier._replace(final_url=row.final_url)


def _is_same_answer(row: Remembered, page: Page) -> bool:
    """Extraction may have changed since the row was written, though the page has not."""
    if row.html is not None and zlib.decompress(row.html) == page.answer.body:
        return True
    headers = page.fetch.headers if page.fetch and page.wholeness is Wholeness.WHOLE else {}
    validators = headers.get("etag"), headers.get("last-modified")
    return any(validators) and validators == (row.etag, row.last_modified)


def _entry_date(page: Page) -> float | None:
    """Only one that is past: a page dated today can change again under the same date."""
    fetched_at = page.fetch.fetched_at if page.fetch else None
    if page.entry_date and fetched_at and page.entry_date <= fetched_at:
        return page.entry_date.timestamp()
    return None


def _entry_url(page: Page) -> str | None:
    return page.url if page.may_have_twins and page.origin and not page.is_link else None


def _how_found(page: Page) -> tuple[str | None, bytes | None, str | None]:
    if page.error or not (page.may_have_twins and page.origin):
        return None, None, None
    # A link that leads to a log-in form is not that form's URL.
    url = page.url if page.wholeness is Wholeness.NOTICE else final_url(page)
    identity = identity_key(url or "", page.job_id)
    if not (page.following and page.is_link):
        return None, identity, None
    following = page.following
    link = Followed(
        page.url or "", page.origin["from"], following.depth, following.scope, following.evidence
    )
    return following.start_key, identity, json.dumps(link)
