"""A hidden file beside an output, with the command that wrote it and how that run ended."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from htmlparse_spiders.output.files import json_bytes, write_atomically

VERSION = 1


def note_path(output: Path) -> Path:
    return output.with_name(f".{output.name}.run")


def write_note(output: Path, note: dict[str, Any]) -> None:
    """No record depends on it, so a run does not fail for want of it."""
    with suppress(OSError):
        if output.is_file():
            write_atomically(note_path(output), json_bytes({"version": VERSION} | note))


def read_note(output: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, LookupError, TypeError):
        note: dict[str, Any] = json.loads(note_path(output).read_bytes())
        if note["version"] == VERSION:
            return note
    return {}
