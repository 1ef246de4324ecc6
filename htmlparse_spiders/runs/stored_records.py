"""Reading the records of an output again."""

import codecs
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, cast

from htmlparse_spiders.errors import RunError, failing_to
from htmlparse_spiders.items.record import Record
from htmlparse_spiders.support.json_arrays import array_items
from htmlparse_spiders.userinfo import url_without_user, without_users

RECORD_VERSION = 1
"""A record without a `version` key has this one."""
_RECORD_START = b'{"url": '
_BLOCK = 1 << 20


def read_record(line: bytes, number: int, path: Path) -> Record:
    try:
        # Quicker readers refuse NaN or half a surrogate pair, which a user's own values can hold.
        record = Record(json.loads(line))
        record.key, record.outcome, record["error"]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise RunError(f"line {number} of {path} is not a record that htmlparse wrote") from None
    if record.get("version", RECORD_VERSION) != RECORD_VERSION:
        upgrade = "was written by a newer htmlparse; upgrade to read it"
        raise RunError(f"line {number} of {path} {upgrade}")
    return without_credentials(record)


def without_credentials(record: Record) -> Record:
    """Earlier releases wrote a URL's credentials, in its links and pictures too."""
    origin, fetch = record.get("origin") or {}, record.get("fetch") or {}
    urls = record["url"], origin.get("from"), fetch.get("final_url")
    if all(url == url_without_user(url) for url in urls if isinstance(url, str)):
        return record
    clean = Record(without_users(record), url=record["url"] and url_without_user(record["url"]))
    clean.former_url = record["url"] if clean["url"] != record["url"] else None
    return clean


def is_torn(line: bytes) -> bool:
    if line.endswith(b"\n"):
        return False
    try:
        json.loads(line := line.rstrip(b"\0"))  # a power cut can leave zeros
    except ValueError:
        return _RECORD_START.startswith(line[: len(_RECORD_START)])
    return False


def earlier_records(path: Path) -> Iterator[tuple[int, Record]]:
    """Each record of a plain .jsonl output, with its line number."""
    with path.open("rb", _BLOCK) as lines:
        yield from ((number, read_record(line, number, path)) for number, line in _numbered(lines))


def record_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """The numbered records of a .jsonl or .json output, gzipped or not."""
    with (
        failing_to(f"read {path}", EOFError, zlib.error, ValueError),
        gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb", _BLOCK) as file,
    ):
        first = file.readline(_BLOCK).removeprefix(codecs.BOM_UTF8)
        if first.lstrip().startswith(b"["):
            yield from _numbered(_array_lines(first, cast("IO[bytes]", file)))
        else:
            first += b"" if first.endswith(b"\n") else file.readline()
            yield from _numbered(chain([first], file))


def _numbered(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    return ((number, line) for number, line in enumerate(lines, 1) if line and not line.isspace())


def _array_lines(first: bytes, rest: IO[bytes]) -> Iterator[bytes]:
    """A crawl writes a record on each line, and those can be read even if it was killed."""
    second = rest.readline() if first.strip() == b"[" else b""
    if second.startswith(b'{"') and second.rstrip(b", \r\n").endswith(b"}"):
        lines = (line for line in chain([second], rest) if line.strip() != b"]")
        return (line.rstrip(b", \r\n") + b"\n" * line.endswith(b"\n") for line in lines)
    blocks = chain([first, second], iter(partial(rest.read, _BLOCK), b""))
    return (json.dumps(item).encode() for item in array_items(codecs.iterdecode(blocks, "utf-8")))


class Failures:
    """The line numbers of failures, by whether a later record of the same input replaces them."""

    def __init__(self) -> None:
        self.standing: dict[bytes, int] = {}
        self.replaced: set[int] = set()

    def note(self, number: int, record: Record) -> None:
        if self.standing and (earlier := self.standing.pop(record.key, None)):
            self.replaced.add(earlier)
        if record.outcome != "ok":
            self.standing[record.key] = number
