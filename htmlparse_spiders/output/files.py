"""Small things that every writer of files needs."""

import fcntl
import json
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO, Any

import msgspec

from htmlparse_spiders.errors import RunError
from htmlparse_spiders.formats import FORMATS

# Legal inside a JSON string, but some readers of JSON Lines take them for line ends.
_LINE_ENDS = {end.encode(): b"\\u%04x" % ord(end) for end in "\u2028\u2029\x85"}
_OUR_KEYS = frozenset({"url", "fetch", "error", *FORMATS})
_PART = re.compile(r"\..+\.([1-9]\d{0,6})\.part")
_TOO_ODD = (TypeError, ValueError, OverflowError, RecursionError, msgspec.MsgspecError)


def json_bytes(value: Any, indent: int | None = None) -> bytes:
    return safe_json(json.dumps(value, ensure_ascii=False, indent=indent, default=str))


def document_bytes(document: Any) -> bytes:
    """As `json_bytes`, in a third of the time, for a value that has only JSON's own types."""
    try:
        return _quick_json(document)
    except _TOO_ODD:
        return json_bytes(document)


def record_bytes(record: Mapping[str, Any], encode: Callable[[Any], bytes] = json_bytes) -> bytes:
    """The same for a record. Its user's own values may be of any type, and are left to `encode`."""
    try:
        keys = (key for key in record.keys() - _OUR_KEYS if type(record[key]) is not str)
        own = {key: msgspec.Raw(encode(record[key])) for key in keys}
        return _quick_json({**record, **own})
    except _TOO_ODD:
        return encode(record)


def safe_json(text: str) -> bytes:
    """As UTF-8. Half a surrogate pair, which a page's JSON-LD can hold, becomes "?"."""
    return _on_one_line(text.encode(errors="replace"))


def _quick_json(value: Any) -> bytes:
    # With the spaces that Python's own encoder writes: people search our outputs with grep.
    return _on_one_line(msgspec.json.format(msgspec.json.encode(value), indent=0))


def _on_one_line(content: bytes) -> bytes:
    for end, escape in _LINE_ENDS.items():
        if end[-1] in content:  # far quicker than a search for all of its bytes
            content = content.replace(end, escape)
    return content


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def remove_abandoned_parts(folder: Path) -> None:
    """Those that `write_atomically` was writing when its process was killed."""
    with os.scandir(folder) as entries:
        for found in filter(None, (_PART.fullmatch(entry.name) for entry in entries)):
            try:
                os.kill(int(found[1]), 0)
            except ProcessLookupError:
                (folder / found[0]).unlink(missing_ok=True)
            except PermissionError:
                continue  # another user's run is writing it


def open_alone(path: Path) -> IO[bytes]:
    """Open for appending, with a lock that ends when the file closes or the process dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("ab")
    try:
        if path.is_file():  # not /dev/null or a pipe
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # The other run may have put a new file in this one's place meanwhile.
            if not os.path.samestat(os.fstat(file.fileno()), path.stat()):
                raise BlockingIOError
    except BlockingIOError:
        file.close()
        raise RunError(f"another run is writing {path}") from None
    return file
