"""Opening a versioned SQLite file."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.userinfo import url_without_user

_KEYS_AT_ONCE = 50_000


class NewerStoreError(RunError):
    """A later release wrote the file."""


def open_database(
    path: Path, application_id: int, migrations: Sequence[str], *, alone: bool = False
) -> sqlite3.Connection:
    """A connection in autocommit mode. The schema's version is the number of migrations run."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(path, timeout=0 if alone else 10, isolation_level=None)
        if alone:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
        database.execute("BEGIN IMMEDIATE")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        (owner,) = database.execute("PRAGMA application_id").fetchone()
        if owner != application_id and database.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise RunError(f"{path} is a database of another kind")
        if version > len(migrations):
            raise NewerStoreError(f"{path} was written by a newer htmlparse; upgrade to open it")
        database.create_function("without_user", 1, lambda url: url and url_without_user(url))
        for migration in migrations[version:]:
            for statement in migration.split(";"):
                database.execute(statement)
        database.execute(f"PRAGMA application_id = {application_id}")
        database.execute(f"PRAGMA user_version = {len(migrations)}")
        database.execute("COMMIT")
        if 0 < version < len(migrations):
            database.execute("VACUUM")  # or what a migration took out stays in the file's gaps
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
    except (OSError, sqlite3.Error) as error:
        busy = getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY"
        cause = "another run is using it" if busy else error
        raise RunError(f"cannot open {path}: {cause}") from None
    return database


def scratch_database(schema: str) -> sqlite3.Connection:
    """A nameless database that spills to a temporary file, which not even a kill leaves behind."""
    database = sqlite3.connect("", isolation_level=None)
    database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -4000; {schema}")
    database.execute("BEGIN")
    return database


class PendingKeys:
    """Keys on their way into a table. Inserted in order, many at once, each costs a third."""

    def __init__(self, database: sqlite3.Connection, insert: str) -> None:
        self._database, self._insert = database, insert
        self._keys: list[bytes] = []

    def add(self, key: bytes) -> None:
        self._keys.append(key)
        if len(self._keys) >= _KEYS_AT_ONCE:
            self.store()

    def store(self) -> None:
        """Call it before reading the table."""
        if self._keys:
            self._database.executemany(self._insert, zip(sorted(self._keys)))
            self._keys.clear()
