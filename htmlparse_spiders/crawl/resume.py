"""Reading a JSON Lines output again, to go on from where it ends."""

import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.items.record import Record

RECORD_VERSION = 1
"""A record without a `version` key has this one."""
_RECORD_START = b'{"url": '


def read_record(line: bytes, place: str) -> Record:
    try:
        record = Record(json.loads(line))
        record.key, record.outcome, record["error"]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise RunError(f"{place} is not a record that htmlparse wrote") from None
    if record.get("version", RECORD_VERSION) != RECORD_VERSION:
        raise RunError(f"{place} was written by a newer htmlparse; upgrade to read it")
    return record


def mend_last_line(path: Path) -> None:
    """Cut off a record that a kill or a full disk left unfinished. End any other line."""
    with path.open("r+b") as file:
        start = size = file.seek(0, os.SEEK_END)
        while start:
            block_start = file.seek(max(0, start - 65536))
            line_end = file.read(start - block_start).rfind(b"\n")
            start = block_start + line_end + 1
            if line_end >= 0:
                break
        if start == size:
            return
        file.seek(start)
        tail = file.read().rstrip(b"\0")  # a power cut can leave zeros
        try:
            json.loads(tail)
        except ValueError:
            if _RECORD_START.startswith(tail[: len(_RECORD_START)]):
                file.truncate(start)
                return
        file.write(b"\n")


def earlier_records(path: Path) -> Iterator[tuple[int, Record]]:
    """Each record, with its line number."""
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield number, read_record(line, f"line {number} of {path}")


def drop_replaced_failures(path: Path, mended: set[bytes]) -> None:
    """Rewrite the file without the failures that a later record replaces.

    A retried input's failure stays until then, so that no input is ever missing.
    `mended` has the keys of inputs that work now and so need no record: sitemaps and feeds.
    """
    failures: dict[bytes, int] = {}
    replaced = set()
    for number, record in earlier_records(path):
        if earlier := failures.pop(record.key, None):
            replaced.add(earlier)
        if record["error"]:
            failures[record.key] = number
    replaced.update(failures[key] for key in mended & failures.keys())
    if not replaced:
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.part")
    try:
        with path.open("rb") as lines, partial.open("wb") as file:
            file.writelines(line for n, line in enumerate(lines, 1) if n not in replaced)
            file.flush()
            os.fsync(file.fileno())
        shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
