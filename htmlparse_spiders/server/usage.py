"""The log of calls made with a valid key. It holds no URL, page or key."""

import sqlite3
from time import time
from typing import Any

from htmlparse_spiders.server.keys import Key

_SECONDS_KEPT = 90 * 24 * 3600


class Usage:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def add(self, request_id: str, key: Key, path: str, status: int, credits: int) -> None:
        self._database.execute(
            "INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?)",
            (request_id, time(), key.organisation, key.id, path, status, credits),
        )

    def latest(self, limit: int, **wanted: str | None) -> list[Any]:
        given = {column: value for column, value in wanted.items() if value}
        where = "".join(f" AND {column} = ?" for column in given)
        statement = f"SELECT * FROM usage WHERE 1{where} ORDER BY time DESC LIMIT ?"
        return self._database.execute(statement, (*given.values(), limit)).fetchall()

    def forget_old(self) -> None:
        self._database.execute("DELETE FROM usage WHERE time < ?", (time() - _SECONDS_KEPT,))
