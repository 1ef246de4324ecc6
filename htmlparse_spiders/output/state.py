"""What a repeated job remembers of its pages, in SQLite."""

import zlib
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

from htmlparse_spiders.database import open_database
from htmlparse_spiders.extraction.writing.plain_text import plain_text
from htmlparse_spiders.items import Page

_APPLICATION_ID = int.from_bytes(b"hpst")
_MIGRATIONS = (
    """CREATE TABLE pages (
        key BLOB PRIMARY KEY, final_url TEXT, etag TEXT, last_modified TEXT,
        digest BLOB NOT NULL, encoding TEXT, html BLOB
    )""",
)


@dataclass(frozen=True)
class Remembered:
    final_url: str | None
    etag: str | None
    last_modified: str | None
    digest: bytes
    encoding: str | None
    html: bytes | None
    """Compressed. Kept where an unchanged page must still give a record."""

    @property
    def conditions(self) -> dict[str, str]:
        headers = {"If-None-Match": self.etag, "If-Modified-Since": self.last_modified}
        return {name: value for name, value in headers.items() if value}

    def restore(self, page: Page) -> None:
        """Answer a 304 from the stored copy, as a browser's cache does."""
        assert page.fetch and self.html is not None
        page.fetch.status, page.error = 200, None
        page.html, page.encoding = zlib.decompress(self.html), self.encoding
        validators = {"etag": self.etag, "last-modified": self.last_modified}
        page.fetch.headers |= {name: value for name, value in validators.items() if value}


class State:
    """One transaction a run: nothing counts as seen until the run's output is safely stored."""

    def __init__(self, path: Path) -> None:
        self._database = open_database(path, _APPLICATION_ID, _MIGRATIONS, alone=True)
        self._database.execute("BEGIN")

    def recall(self, page: Page) -> Remembered | None:
        row = self._database.execute("SELECT * FROM pages WHERE key = ?", (page.key,)).fetchone()
        return row and Remembered(*row[1:])

    def remember(self, page: Page, digest: bytes, html: bytes | None) -> None:
        fetch = page.fetch
        # What a script shows can change while the markup that loads it does not.
        headers = fetch.headers if fetch and not (fetch.rendered or fetch.render_error) else {}
        etag, modified = headers.get("etag"), headers.get("last-modified")
        kept = zlib.compress(html, 1) if html is not None and (etag or modified) else None
        self._database.execute(
            "REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?)",
            (page.key, fetch and fetch.final_url, etag, modified, digest, page.encoding, kept),
        )

    def close(self, *, keep: bool) -> None:
        self._database.execute("COMMIT" if keep else "ROLLBACK")
        self._database.close()


def content_digest(page: Page) -> bytes:
    """Of what a reader reads: adverts, tokens in links and "3 hours ago" are no change."""
    if content := page.content:
        parts = [content.title, content.author, plain_text(content.simplified_html or "")]
    else:
        parts = [page.metadata.title, page.metadata.text] if page.metadata else []
    text = "\0".join(" ".join((part or "").split()) for part in parts)
    return blake2b(text.encode(errors="replace"), digest_size=16).digest()
