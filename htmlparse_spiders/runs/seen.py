"""Telling repeats from new inputs, in memory that does not grow with the list."""

from htmlparse_spiders.support.database import PendingKeys, scratch_database


class Seen:
    def __init__(self) -> None:
        self._database = scratch_database(
            "CREATE TABLE seen (key BLOB PRIMARY KEY, listed) WITHOUT ROWID"
        )
        self._finished = PendingKeys(self._database, "INSERT OR IGNORE INTO seen VALUES (?, 0)")
        self._has_finished = False

    def add_finished(self, key: bytes) -> None:
        """Note an input that an earlier run has a record for."""
        self._finished.add(key)
        self._has_finished = True

    def has(self, key: bytes) -> bool:
        self._finished.store()
        return bool(self._database.execute("SELECT 1 FROM seen WHERE key = ?", (key,)).fetchone())

    def reason_to_skip(self, key: bytes) -> str | None:
        """Note a listed input. The reason is "repeated" or "resumed"; None for a new one."""
        execute = self._database.execute
        if self._has_finished:
            self._finished.store()
            if execute("UPDATE seen SET listed = 1 WHERE key = ? AND NOT listed", (key,)).rowcount:
                return "resumed"
        is_new = execute("INSERT OR IGNORE INTO seen VALUES (?, 1)", (key,)).rowcount
        return None if is_new else "repeated"
