"""Telling repeats from new inputs, in memory that does not grow with the list."""

from htmlparse_spiders.database import scratch_database


class Seen:
    def __init__(self) -> None:
        self._database = scratch_database(
            "CREATE TABLE seen (key BLOB PRIMARY KEY, listed) WITHOUT ROWID"
        )

    def add_finished(self, key: bytes) -> None:
        """Note an input that an earlier run has a record for."""
        self._database.execute("INSERT OR IGNORE INTO seen VALUES (?, 0)", (key,))

    def has(self, key: bytes) -> bool:
        return bool(self._database.execute("SELECT 1 FROM seen WHERE key = ?", (key,)).fetchone())

    def reason_to_skip(self, key: bytes) -> str | None:
        """Note a listed input. The reason is "repeated" or "resumed"; None for a new one."""
        execute = self._database.execute
        if execute("INSERT OR IGNORE INTO seen VALUES (?, 1)", (key,)).rowcount:
            return None
        first = execute("UPDATE seen SET listed = 1 WHERE key = ? AND NOT listed", (key,)).rowcount
        return "resumed" if first else "repeated"
