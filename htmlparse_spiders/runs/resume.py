"""Mending a JSON Lines output, so that a run can go on from where it ends."""

import os
import shutil
from pathlib import Path

from htmlparse_spiders.runs.stored_records import Failures, earlier_records, is_torn

output_read = object()
"""A signal: a resumed run has read its output. `has_record(key)` tells what that holds."""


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
