"""The server's database."""

import os
import sqlite3
from pathlib import Path

from htmlparse_spiders.support.database import open_database

_APPLICATION_ID = int.from_bytes(b"hpsv")
_MIGRATIONS = (
    """
    CREATE TABLE organisations (
        name TEXT PRIMARY KEY, allowance INTEGER NOT NULL, balance INTEGER NOT NULL DEFAULT 0,
        month TEXT NOT NULL DEFAULT '', used INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE keys (
        id TEXT PRIMARY KEY, hash BLOB NOT NULL UNIQUE, organisation TEXT NOT NULL,
        is_test INTEGER NOT NULL, scopes TEXT NOT NULL, rate INTEGER NOT NULL,
        created REAL NOT NULL, expires REAL, revoked REAL
    );
    CREATE TABLE jobs (
        organisation TEXT, id BLOB, expires REAL NOT NULL, result BLOB,
        PRIMARY KEY (organisation, id)
    );
    CREATE INDEX jobs_by_expiry ON jobs (expires);
    CREATE TABLE usage (
        request_id TEXT NOT NULL, time REAL NOT NULL, organisation TEXT NOT NULL,
        key_id TEXT NOT NULL, path TEXT NOT NULL, status INTEGER NOT NULL, credits INTEGER NOT NULL
    );
    CREATE INDEX usage_by_request ON usage (request_id);
    CREATE INDEX usage_by_time ON usage (time)
    """,
)


def open_store() -> sqlite3.Connection:
    from platformdirs import user_data_path  # `htmlparse --help` imports this module

    home = Path(os.environ.get("HTMLPARSE_HOME") or user_data_path("htmlparse"))
    usual = os.umask(0o077)  # it holds pages that organisations sent
    try:
        return open_database(home / "server.db", _APPLICATION_ID, _MIGRATIONS)
    finally:
        os.umask(usual)
