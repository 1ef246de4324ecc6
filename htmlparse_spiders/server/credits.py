"""An organisation's quota: a monthly allowance, then a balance."""

import sqlite3
from dataclasses import dataclass

from htmlparse_spiders.errors import RunError

DEFAULT_ALLOWANCE = 1_000_000
_THIS_MONTH = "strftime('%Y-%m', 'now')"
_USED = f"(CASE WHEN month = {_THIS_MONTH} THEN used ELSE 0 END)"


@dataclass(frozen=True)
class Account:
    allowance: int
    used: int
    """Of this month's allowance. Months are UTC's."""
    balance: int

    @property
    def remaining(self) -> int:
        return max(0, self.allowance - self.used) + self.balance


class Credits:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def open_account(self, organisation: str) -> None:
        self._database.execute(
            "INSERT OR IGNORE INTO organisations (name, allowance) VALUES (?, ?)",
            (organisation, DEFAULT_ALLOWANCE),
        )

    def account(self, organisation: str) -> Account:
        row = self._database.execute(
            f"SELECT allowance, {_USED}, balance FROM organisations WHERE name = ?", (organisation,)
        ).fetchone()
        if row is None:
            raise RunError(f"there is no organisation {organisation!r}; its first key makes it")
        return Account(*row)

    def adjust(self, organisation: str, *, allowance: int | None, top_up: int) -> None:
        self._database.execute(
            "UPDATE organisations SET allowance = coalesce(?, allowance), balance = balance + ? "
            "WHERE name = ?",
            (allowance, top_up, organisation),
        )

    def charge(self, organisation: str) -> bool:
        """Take one credit, if there is one. A single statement, so nothing can overdraw."""
        return bool(
            self._database.execute(
                f"UPDATE organisations SET month = {_THIS_MONTH}, "
                f"used = {_USED} + ({_USED} < allowance), "
                f"balance = balance - ({_USED} >= allowance) "
                f"WHERE name = ? AND ({_USED} < allowance OR balance > 0)",
                (organisation,),
            ).rowcount
        )
