"""Making our own WARC file whole again after a kill."""

from collections.abc import Callable
from typing import IO

from htmlparse_spiders.archives.answers import listed_input
from htmlparse_spiders.archives.records import warc_records


def offset_to_cut_at(file: IO[bytes], has_record: Callable[[bytes], bool] | None) -> int | None:
    """Where a torn last record starts, or the last pages that the output lacks.

    Those pages will be fetched again, and would be in the file twice. `has_record` tells by an
    input's key whether the output has it; without it, only a torn record is cut.
    """
    torn, is_this_crawl = None, False
    unstored: list[int] = []
    for record in warc_records(file):
        torn = record.offset if record.is_damaged else None
        if record.is_damaged:
            continue
        if record.headers["warc-type"] == "warcinfo":  # each run starts with one
            unstored, is_this_crawl = [], False
        elif has_record and (key := listed_input(record).get("key")):
            if has_record(bytes.fromhex(key)):
                unstored, is_this_crawl = [], True
            else:
                unstored.append(record.offset)
    # A kill leaves at most one. More, and none that the output has, are another crawl's.
    return unstored[0] if unstored and (is_this_crawl or len(unstored) == 1) else torn
