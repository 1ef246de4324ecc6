"""Small things that every writer of files needs."""

import fcntl
import json
import os
from pathlib import Path
from typing import IO, Any

from htmlparse_spiders.errors import RunError

# Legal inside a JSON string, but some readers of JSON Lines take them for line ends.
_LINE_ENDS = {"\u2028": "\\u2028", "\u2029": "\\u2029", "\x85": "\\u0085"}


def json_bytes(value: Any, indent: int | None = None) -> bytes:
    return safe_json(json.dumps(value, ensure_ascii=False, indent=indent, default=str))


def safe_json(text: str) -> bytes:
    """As UTF-8. Half a surrogate pair, which a page's JSON-LD can hold, becomes "?"."""
    for character, escape in _LINE_ENDS.items():
        text = text.replace(character, escape)
    return text.encode(errors="replace")


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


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
