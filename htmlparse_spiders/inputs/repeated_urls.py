"""Keeping apart rows that have one URL and no id, but differ in their other columns."""

import json
import pickle
from collections.abc import Callable, Mapping
from hashlib import blake2b
from typing import Any
from uuid import UUID

from htmlparse_spiders.inputs.rows import html_digest
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.support.database import PendingKeys, scratch_database
from htmlparse_spiders.userinfo import userinfo_of

_ID_LENGTH = 36
_SORTED = json.JSONEncoder(sort_keys=True, default=str)
_AS_STORED = json.JSONEncoder(sort_keys=True, default=str, ensure_ascii=False)


class EarlierRows:
    """What a resumed output tells of the rows behind its records. They may have moved since."""

    def __init__(self, has_record: Callable[[bytes], bool]) -> None:
        self._has_record = has_record
        self._has_ids = self._has_records = False
        self._execute = scratch_database(
            "CREATE TABLE ids (id BLOB PRIMARY KEY) WITHOUT ROWID;"
            "CREATE TABLE columns (key BLOB PRIMARY KEY, digest BLOB) WITHOUT ROWID"
        ).execute

    def note(self, record: Record, *, is_kept: bool) -> None:
        """A failure that is to be fetched again is not kept."""
        self._has_records = True
        if job_id := record.get("id"):
            if isinstance(job_id, str) and len(job_id) == _ID_LENGTH and job_id.isascii():
                self._has_ids = True
                self._execute("INSERT OR IGNORE INTO ids VALUES (?)", (job_id,))
        elif is_kept and isinstance(columns := record.get("input"), dict):
            self._execute("REPLACE INTO columns VALUES (?, ?)", (record.key, _of_columns(columns)))

    def has_id(self, digest: bytes) -> bool:
        query = "SELECT 1 FROM ids WHERE id = ?"
        return self._has_ids and bool(self._execute(query, (_id(digest),)).fetchone())

    def has_its_columns(self, key: bytes, page: Page) -> bool | None:
        """Whether the record with this key does. None if there is none."""
        if not self._has_records:
            return None
        if row := self._execute("SELECT digest FROM columns WHERE key = ?", (key,)).fetchone():
            return bool(row[0] == _of_columns(page.columns))
        return not _filled(page.columns) if self._has_record(key) else None


class RepeatedUrls:
    """The first such row keeps the key that stores know it by. The others get an id.

    If the output's record under that key has other columns, the first row only stands in for
    that record's: either its cells were edited, or the record's own row is still to come.
    """

    def __init__(self, earlier: EarlierRows) -> None:
        self._earlier = earlier
        database = scratch_database(
            "CREATE TABLE first_rows (key BLOB PRIMARY KEY, digest BLOB) WITHOUT ROWID;"
            "CREATE TABLE stand_ins (key BLOB PRIMARY KEY, page BLOB)"
        )
        self._execute = database.execute
        self._bare = PendingKeys(database, "INSERT OR IGNORE INTO first_rows VALUES (?, NULL)")
        self._are_all_bare = True

    def tell_apart(self, page: Page) -> Page:
        """Gives the page, or else one that was skipped in its place."""
        if page.job_id or page.path or page.passed_over:
            return page
        key, digest, execute = page.key, _of_row(page), self._execute
        self._are_all_bare = self._are_all_bare and not digest
        if self._are_all_bare:  # so none differs from an earlier one
            self._bare.add(key)
            return page
        self._bare.store()
        if digest and self._earlier.has_id(digest):
            return _with_id(page, digest)
        if execute("INSERT OR IGNORE INTO first_rows VALUES (?, ?)", (key, digest)).rowcount:
            if digest and self._earlier.has_its_columns(key, page) is False:
                execute("INSERT INTO stand_ins VALUES (?, ?)", (key, pickle.dumps(page)))
            return page
        (first,) = execute("SELECT digest FROM first_rows WHERE key = ?", (key,)).fetchone()
        if digest == first:
            return page
        if self._earlier.has_its_columns(key, page):
            stand_in = execute("SELECT page FROM stand_ins WHERE key = ?", (key,)).fetchone()
            if stand_in or (first is None and _filled(page.columns)):
                execute("DELETE FROM stand_ins WHERE key = ?", (key,))
                execute("UPDATE first_rows SET digest = ? WHERE key = ?", (digest, key))
                return _with_id(pickle.loads(stand_in[0]), first) if stand_in else page
        return _with_id(page, digest) if digest else page


def _with_id(page: Page, digest: bytes) -> Page:
    page.job_id = _id(digest)
    return page


def _id(digest: bytes) -> str:
    return str(UUID(bytes=digest, version=4))


def _filled(columns: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in columns.items() if value not in ("", None)}


def _of_columns(columns: Mapping[str, Any]) -> bytes:
    text = _AS_STORED.encode(_filled(columns))
    return blake2b(text.encode(errors="replace"), digest_size=8).digest()


def _of_row(page: Page) -> bytes | None:
    """Stores hold the ids made from this, so the recipe must not change. None for a bare URL."""
    filled = _filled(page.columns) if page.columns else {}
    if page.html:
        filled["html"] = html_digest(page.html)
    if page.secret_url:  # two users may see two pages. A password's digest could be guessed at
        filled["@"] = userinfo_of(page.secret_url).partition(":")[0]
    if not (filled or page.title_hint or page.base_url):
        return None
    row = [page.url, page.title_hint, page.base_url, filled]
    return blake2b(_SORTED.encode(row).encode(), digest_size=16).digest()
