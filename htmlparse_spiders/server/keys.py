"""API keys. Only their hashes are stored."""

import secrets
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from time import time

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.server.credits import Credits

SCOPES = ("parse", "html-parser")
"""Those of a key that is given none."""
ALL_SCOPES = (*SCOPES, "metrics")
DEFAULT_RATE = 60


@dataclass(frozen=True)
class Key:
    id: str
    """The key's first part, which is not secret."""
    organisation: str
    is_test: bool
    scopes: str
    """Joined by commas."""
    rate: int
    """Calls a minute."""
    expires: float | None
    revoked: float | None

    @property
    def state(self) -> str:
        has_expired = self.expires is not None and self.expires <= time()
        return "revoked" if self.revoked else "expired" if has_expired else "active"


_SELECT = "SELECT id, organisation, is_test, scopes, rate, expires, revoked FROM keys"


class Keys:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def create(
        self,
        organisation: str,
        *,
        is_test: bool = False,
        scopes: Iterable[str] = SCOPES,
        rate: int = DEFAULT_RATE,
        expires: float | None = None,
    ) -> str:
        """The new key's text, which cannot be had again."""
        key_id = f"hp_{'test' if is_test else 'live'}_{secrets.token_hex(5)}"
        text = f"{key_id}_{secrets.token_hex(24)}"
        Credits(self._database).open_account(organisation)
        self._database.execute(
            "INSERT INTO keys VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)",
            (key_id, _hash(text), organisation, is_test, ",".join(scopes), rate, time(), expires),
        )
        return text

    def active(self, text: str) -> Key | None:
        row = self._database.execute(f"{_SELECT} WHERE hash = ?", (_hash(text),)).fetchone()
        return key if row and (key := Key(*row)).state == "active" else None

    def all(self) -> list[Key]:
        return [Key(*row) for row in self._database.execute(f"{_SELECT} ORDER BY created")]

    def revoke(self, id_or_text: str) -> None:
        self._change(id_or_text, "revoked = ?", time())

    def set_rate(self, id_or_text: str, rate: int) -> None:
        self._change(id_or_text, "rate = ?", rate)

    def _change(self, id_or_text: str, assignment: str, value: float) -> None:
        statement = f"UPDATE keys SET {assignment} WHERE id = ? OR hash = ?"
        if not self._database.execute(statement, (value, id_or_text, _hash(id_or_text))).rowcount:
            raise RunError("there is no such key; `htmlparse keys list` shows their ids")


def _hash(text: str) -> bytes:
    """A key is 192 random bits, so a slow hash would add nothing."""
    return sha256(text.encode(errors="replace")).digest()
