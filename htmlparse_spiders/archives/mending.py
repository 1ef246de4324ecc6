"""Making our own WARC file whole again after a kill."""

import os
from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from typing import IO

from htmlparse_spiders.archives.answers import listed_input
from htmlparse_spiders.archives.records import WarcRecords

OUTPUT_HEADER = "Htmlparse-Output"
"""In the warcinfo that starts a run: its output's mark. A warcinfo without it ends the run."""


def output_mark(output: Path, archive: Path) -> str:
    """It tells outputs apart without showing their paths, and lasts if both files are moved."""
    way = os.path.relpath(output.resolve(), archive.resolve().parent)
    return blake2b(os.fsencode(way), digest_size=8).hexdigest()


def offset_to_cut_at(
    file: IO[bytes], mark: str | None, has_record: Callable[[bytes], bool] | None
) -> int | None:
    """Where a torn last record starts, or the last pages that a killed run's output lacks.

    Those pages will be fetched again, and would be in the file twice. That holds only if the
    killed run wrote the output with this `mark`. `has_record` tells by an input's key whether
    that output has it.
    """
    torn, is_this_output, has_stored_one = None, False, False
    unstored: list[int] = []
    for record in WarcRecords(file):
        torn = record.offset if record.is_damaged else None
        if record.is_damaged:
            continue
        if record.headers["warc-type"] == "warcinfo":
            unstored, has_stored_one = [], False
            is_this_output = record.headers.get(OUTPUT_HEADER.lower(), "") == mark
        elif is_this_output and has_record and (key := listed_input(record).get("key")):
            if has_record(bytes.fromhex(key)):
                unstored, has_stored_one = [], True
            else:
                unstored.append(record.offset)
    # A kill leaves at most one. More, and none that the output has, mean that it was moved away.
    return unstored[0] if unstored and (has_stored_one or len(unstored) == 1) else torn
