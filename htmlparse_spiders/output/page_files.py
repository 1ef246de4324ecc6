"""A page's files in `--output-dir`: one for each format."""

import json
import re
from collections.abc import Iterable
from html import escape
from pathlib import Path

from htmlparse_spiders.formats import FORMATS
from htmlparse_spiders.formats.format import Format
from htmlparse_spiders.items import Page
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.output.files import document_bytes, json_bytes, write_atomically
from htmlparse_spiders.output.front_matter import front_matter

_KINDS = FORMATS | {"fields": Format()}
_FRONT_MATTER = re.compile(r"\A---\nurl: .*?\n---\n\n", re.DOTALL)
_JOB_ID = re.compile(rb'"jobId": "[^"]*"')


class PageFiles:
    def __init__(self, folder: Path, *, has_front_matter: bool = False) -> None:
        self._folder, self._has_front_matter = folder, has_front_matter

    def write(self, record: Record) -> None:
        name = _name(record)
        for key in filter(record.__contains__, _KINDS):
            path, is_json = self._path(key, name), _KINDS[key].file_ending == "json"
            if record.is_back and path.exists():
                continue
            if record[key] and (is_json or not record.has_failed):
                content = self._content(key, record)
                if record.get("change") != "unchanged" or not _holds(path, content):
                    write_atomically(path, content)
            elif not record.has_failed:  # as when a story becomes a video
                path.unlink(missing_ok=True)

    def remove(self, record: Record) -> None:
        """Those of every format: an earlier run may have had others."""
        for key in _KINDS:
            self._path(key, _name(record)).unlink(missing_ok=True)

    def move(self, former: Record, record: Record, users: Iterable[str]) -> None:
        """To their new name, and without the `user:password@` that their URLs had."""
        for key in _KINDS:
            if (old := self._path(key, _name(former))).exists():
                content, new = old.read_bytes(), self._path(key, _name(record))
                for user in users:
                    for spelling in (user, escape(user), re.sub(r"([()])", r"\\\1", user)):
                        content = content.replace(f"//{spelling}".encode(errors="replace"), b"//")
                if not new.exists():
                    write_atomically(new, content)
                old.unlink()

    def stored_text(self, of: Page | Record, formats: Iterable[str]) -> tuple[str, str] | None:
        """One of those formats that has a file from an answer that worked, and its text."""
        name, empty = _name(of), None
        for key in formats:
            kind = FORMATS[key]
            try:
                text = self._path(key, name).read_text(kind.file_encoding)
                is_json = kind.file_ending == "json"
                found = kind.text_of(json.loads(text) if is_json else _FRONT_MATTER.sub("", text))
            except (OSError, ValueError, LookupError, TypeError, AttributeError):
                continue  # it is missing, or not as we wrote it
            if found:
                return key, found
            empty = empty or (None if found is None else (key, found))
        return empty

    def paths_of(self, record: Record) -> list[Path]:
        """Where its files would be, the most readable first."""
        keys = sorted(filter(record.__contains__, FORMATS), key=lambda key: key != "markdown")
        return [self._path(key, _name(record)) for key in keys]

    def _path(self, key: str, name: str) -> Path:
        return self._folder / key.replace("_", "-") / f"{name}.{_KINDS[key].file_ending}"

    def _content(self, key: str, record: Record) -> bytes:
        kind, value = _KINDS[key], record[key]
        if kind.file_ending == "json":
            return (document_bytes if key in FORMATS else json_bytes)(value) + b"\n"
        if kind.file_ending == "md":
            value = f"{front_matter(record) if self._has_front_matter else ''}{value}\n"
        return str(value).encode(kind.file_encoding, "replace")


def _holds(path: Path, content: bytes) -> bool:
    """But for the random jobId."""
    return path.exists() and _JOB_ID.sub(b"", path.read_bytes(), 1) == _JOB_ID.sub(b"", content, 1)


def _name(of: Page | Record) -> str:
    """Readable, the same on every run, and different for every input."""
    source = of.path or of.url if isinstance(of, Page) else of.get("path") or of["url"]
    slug = re.sub(r"[^a-z0-9]+", "-", re.sub(r"^https?://", "", source or "").lower())
    return f"{slug[:80].strip('-') or 'page'}-{of.key.hex()[:12]}"
