"""Keeping apart rows that have one URL and no id, but differ in their other columns."""

import json
from hashlib import blake2b
from uuid import UUID

from htmlparse_spiders.database import scratch_database
from htmlparse_spiders.inputs.rows import html_digest
from htmlparse_spiders.items import Page


class Variants:
    """The first such row keeps the key that stores know it by. The others get an id."""

    def __init__(self) -> None:
        self._database = scratch_database(
            "CREATE TABLE first_rows (key BLOB PRIMARY KEY, digest BLOB) WITHOUT ROWID"
        )

    def tell_apart(self, page: Page) -> Page:
        if page.job_id or page.path or page.passed_over:
            return page
        key, digest, execute = page.key, _digest(page), self._database.execute
        is_first = execute("INSERT OR IGNORE INTO first_rows VALUES (?, ?)", (key, digest)).rowcount
        if not is_first and digest:
            (first,) = execute("SELECT digest FROM first_rows WHERE key = ?", (key,)).fetchone()
            if digest != first:
                page.job_id = str(UUID(bytes=digest, version=4))
        return page


def _digest(page: Page) -> bytes | None:
    """Stores hold the ids made from this, so the recipe must not change. None for a bare URL."""
    filled = {name: value for name, value in page.columns.items() if value not in ("", None)}
    if page.html:
        filled["html"] = html_digest(page.html)
    if not (filled or page.title_hint or page.base_url):
        return None
    row = [page.url, page.title_hint, page.base_url, filled]
    return blake2b(json.dumps(row, sort_keys=True, default=str).encode(), digest_size=16).digest()
