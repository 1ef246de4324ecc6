"""A crawl's rows, and the questions put to them. They are kept on disk, so memory stays flat."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from htmlparse_spiders.errors import RunError, UsageError
from htmlparse_spiders.output.page_files import PageFiles
from htmlparse_spiders.report.causes import CAUSES, HARMLESS, STATUS_CAUSE, WALLS
from htmlparse_spiders.report.reading import Row, row_of
from htmlparse_spiders.runs.stored_records import read_record, record_lines
from htmlparse_spiders.support.database import scratch_database

CHANGES = ("new", "changed", "unchanged", "removed")
# The outcomes that gather several causes, or cut across them.
_GROUPS = {
    "all": "1",
    "ok": "outcome = 'ok'",
    "failed": "outcome != 'ok'",
    "readable": "is_readable",
    "unreadable": "outcome = 'ok' AND cause IS NOT NULL",
    "walled": "walls != '[]'",
    "doubtful": "excerpt != ''",
    "document": "is_document",
    "broken_link": "is_broken",
    **{name: f"change = '{name}'" for name in CHANGES},
    **{name: f"instr(walls, '\"{name}\"')" for name in WALLS},
}
# The column that tells each, and the option without which that column is empty.
_NEEDS = {
    **dict.fromkeys(
        ("readable", "walled", "script_shell", "index", *WALLS), ("walls", "`parse` in `--formats`")
    ),
    **dict.fromkeys(CHANGES, ("change", "`--state`")),
    **dict.fromkeys(("doubtful", "document"), ("confidence", "`details` in `--formats`")),
}
_MALFORMED = (
    RunError,
    LookupError,
    TypeError,
    AttributeError,
    ValueError,
    sqlite3.ProgrammingError,
)


class Findings:
    def __init__(self, path: Path, files: PageFiles | None = None) -> None:
        self._path = path
        self._database = scratch_database(
            f"CREATE TABLE rows ({', '.join(Row._fields)});"
            "CREATE INDEX failures ON rows (key) WHERE outcome != 'ok'"
        )
        self.skipped_lines = 0
        insert = f"INSERT INTO rows VALUES ({', '.join('?' * len(Row._fields))})"
        for number, line in record_lines(path):
            try:
                row = row_of(read_record(line, number, path), files)
                # A retry that was killed leaves the old failure above the new record.
                self._ask("DELETE FROM rows WHERE key = ? AND outcome != 'ok'", row.key)
                self._database.execute(insert, row)
            except _MALFORMED:
                self.skipped_lines += 1
        self.total = self.count("all")
        if self.skipped_lines and not self.total:  # a run that met no change leaves an empty file
            advice = "a report reads a crawl's .jsonl or .json output"
            raise RunError(f"{path} holds no records; {advice}")

    def count(self, group: str) -> int:
        return self._number(f"SELECT count(*) FROM rows WHERE {_GROUPS[group]}")

    def lacks(self, outcome: str) -> str | None:
        """What the crawl needed in order to tell this outcome, if it did not have it."""
        column, option = _NEEDS.get(outcome, ("key", None))
        is_told = not self.total or self._number(f"SELECT count({column}) FROM rows")
        return None if is_told else option

    def has_found_pages(self) -> bool:
        return bool(self._number("SELECT count(*) FROM rows WHERE via != 'warc'"))

    def has_urls_for(self, cause: str) -> bool:
        """Saved and archived pages cannot be fetched again."""
        statement = "SELECT count(*) FROM rows WHERE cause = ? AND is_fetched"
        return bool(self._number(statement, cause))

    def holders(self, source: str, limit: int) -> tuple[list[str], int]:
        """Some of the pages that hold this broken link, and their number."""
        _ = self.has_all_holders
        pages = self._ask("SELECT page FROM holders WHERE link = ? LIMIT ?", source, limit)
        total = self._number("SELECT count(*) FROM holders WHERE link = ?", source)
        return [page for (page,) in pages], total

    def broken_links(self) -> Iterator[tuple[str, str]]:
        """Each with each page that holds it."""
        _ = self.has_all_holders
        return self._ask("SELECT link, page FROM holders")

    @cached_property
    def has_all_holders(self) -> bool:
        """It reads the records again for their links. Only the html_parser format has those."""
        self._database.executescript(
            "CREATE TABLE holders (link, page, PRIMARY KEY (link, page)) WITHOUT ROWID;"
            "CREATE INDEX broken ON rows (source) WHERE is_broken;"
            "INSERT OR IGNORE INTO holders SELECT source, found_on FROM rows "
            "WHERE is_broken AND found_on IS NOT NULL"
        )
        has_links = False
        insert = """INSERT OR IGNORE INTO holders SELECT source, ? FROM rows
            WHERE is_broken AND source IN (SELECT value FROM json_each(?))"""
        is_worth_it = self.count("broken_link") and self._path.is_file()
        for number, line in record_lines(self._path) if is_worth_it else ():
            with suppress(*_MALFORMED):
                record = read_record(line, number, self._path)
                links = [each["url"].partition("#")[0] for each in record["html_parser"]["links"]]
                has_links = True
                self._ask(insert, record["url"], json.dumps(links))
        return has_links

    def rows(self, group: str, limit: int, order: str = "rowid") -> list[Row]:
        statement = f"SELECT * FROM rows WHERE {_GROUPS[group]} ORDER BY {order}, rowid LIMIT ?"
        return [Row(*row) for row in self._ask(statement, limit)]

    def causes(self) -> dict[str, int]:
        """The commonest first, and last those that need no mending."""
        return dict(
            self._ask(
                "SELECT cause, count(*) FROM rows WHERE cause IS NOT NULL GROUP BY 1 "
                f"ORDER BY cause IN {HARMLESS}, 2 DESC, 1"
            )
        )

    def examples(self, cause: str, limit: int) -> list[Row]:
        """Every host and message gets a turn before any gets a second."""
        statement = (
            "SELECT * FROM rows WHERE rowid IN (SELECT rowid FROM rows WHERE cause = ? "
            "ORDER BY row_number() OVER (PARTITION BY host, message), rowid LIMIT ?) "
            "ORDER BY message, rowid"
        )
        return [Row(*row) for row in self._ask(statement, cause, limit)]

    def host_count(self, *, troubled: bool = False) -> int:
        where = f"cause NOT IN {HARMLESS}" if troubled else "1"
        return self._number(f"SELECT count(DISTINCT host) FROM rows WHERE {where}")

    def worst_hosts(self, limit: int) -> list[tuple[str, int, int, str]]:
        """Each with its troubled records, all its records, and its causes as a JSON object."""
        statement = f"""
            SELECT host, sum(n) FILTER (WHERE is_trouble) AS troubled, sum(n),
                json_group_object(cause, n) FILTER (WHERE is_trouble)
            FROM (
                SELECT host, cause, cause NOT IN {HARMLESS} AS is_trouble, count(*) AS n
                FROM rows GROUP BY host, cause
            )
            GROUP BY host HAVING troubled ORDER BY troubled DESC, host LIMIT ?
        """
        return self._ask(statement, limit).fetchall()

    def coverage(self) -> dict[str, int]:
        """For each field that was measured, the pages that have it."""
        statement = "SELECT f.key, sum(f.value) FROM rows, json_each(fields) AS f GROUP BY 1"
        return dict(self._ask(statement))

    def count_of_length(self, least: int, most: float) -> int:
        return self._number("SELECT count(*) FROM rows WHERE words BETWEEN ? AND ?", least, most)

    def sources(self, outcomes: Iterable[str]) -> Iterator[str]:
        """Of the records with any of these outcomes: each once, in the file's order."""
        tests, values = [], []
        for name in outcomes:
            if option := self.lacks(name):
                raise RunError(f"{name} was not measured: the crawl needs {option}")
            if name in _GROUPS:
                tests.append(f"({_GROUPS[name]})")
            elif name in CAUSES or STATUS_CAUSE.fullmatch(name) or name in self.causes():
                tests.append("? IN (cause, outcome)")
                values.append(name)
            else:
                choices = ", ".join({**_GROUPS, **CAUSES})
                raise UsageError(f"unknown outcome {name!r}; choose from {choices}, or as http_404")
        where = " OR ".join(tests)
        statement = f"SELECT source FROM rows WHERE {where} GROUP BY source ORDER BY min(rowid)"
        return (source for (source,) in self._ask(statement, *values) if source)

    def _ask(self, statement: str, *values: Any) -> sqlite3.Cursor:
        return self._database.execute(statement, values)

    def _number(self, statement: str, *values: Any) -> int:
        return int(self._ask(statement, *values).fetchone()[0])
