"""Reading a JSON Lines output again, to go on from where it ends."""

import gzip
import json
import os
import shutil
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from htmlparse_spiders.errors import RunError, cause_of
from htmlparse_spiders.items.record import Record

RECORD_VERSION = 1
"""A record without a `version` key has this one."""
output_read = object()
"""A signal: a resumed run has read its output. `has_record(key)` tells what that holds."""
_RECORD_START = b'{"url": '


def read_record(line: bytes, place: str) -> Record:
    try:
        record = Record(json.loads(line))
        record.key, record.outcome, record["error"]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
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
        if is_torn(file.read()):
            file.truncate(start)
        else:
            file.write(b"\n")


def is_torn(line: bytes) -> bool:
    if line.endswith(b"\n"):
        return False
    try:
        json.loads(line := line.rstrip(b"\0"))  # a power cut can leave zeros
    except ValueError:
        return _RECORD_START.startswith(line[: len(_RECORD_START)])
    return False


def record_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """The numbered records of a .jsonl or .json output, gzipped or not."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            first = file.readline().removeprefix(b"\xef\xbb\xbf")
            lines: Iterator[bytes] = chain([first], file)
            if first.lstrip().startswith(b"["):
                lines = _array_items(first, file)
            yield from ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    except (OSError, EOFError, zlib.error, ValueError) as error:
        raise RunError(f"cannot read {path}: {cause_of(error)}") from None


def _array_items(first: bytes, rest: Iterator[bytes]) -> Iterator[bytes]:
    """An array with a record on each line, as a crawl writes it, is not loaded whole."""
    second = next(rest, b"")
    is_record = second.startswith(b'{"') and second.rstrip(b", \r\n").endswith(b"}")
    if first.strip() == b"[" and is_record:
        lines = (line for line in chain([second], rest) if line.strip() != b"]")
        return (line.rstrip(b", \r\n") + b"\n" * line.endswith(b"\n") for line in lines)
    whole = json.loads(b"".join(chain([first, second], rest)))
    return (json.dumps(each).encode() for each in whole)


class Failures:
    """The line numbers of failures, by whether a later record of the same input replaces them."""

    def __init__(self) -> None:
        self.standing: dict[bytes, int] = {}
        self.replaced: set[int] = set()

    def note(self, number: int, record: Record) -> None:
        if earlier := self.standing.pop(record.key, None):
            self.replaced.add(earlier)
        if record["error"]:
            self.standing[record.key] = number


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
    failures = Failures()
    for number, record in earlier_records(path):
        failures.note(number, record)
    replaced = failures.replaced | {n for key, n in failures.standing.items() if key in mended}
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
