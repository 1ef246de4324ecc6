"""Lines of text as rows of cells: a plain list, CSV or TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from htmlparse_spiders.fetching.urls import looks_like_url
from htmlparse_spiders.inputs.tables import (
    HEADER_ROWS,
    SAMPLE_ROWS,
    Row,
    is_header_name,
    names_html,
)

Line = tuple[int, str]

MAX_LINE_LENGTH = 64 * 1024 * 1024  # room for the largest page, with its escapes
_DELIMITERS = "\t,;|"
_TRAILING_COMMENT = re.compile(r"\s#(?:\s.*)?$")
_QUOTES = ('""', "''", "<>", "“”", "‘’")


def text_rows(lines: Iterable[Line], is_table: bool, url_column: str | None) -> Iterator[Row]:
    """`is_table` says that the file's name is a table's; a plain list's URLs may hold commas."""
    lines = iter(lines)
    sample = list(islice(lines, SAMPLE_ROWS))
    if sample and re.fullmatch(r"sep=.\s*", sample[0][1], re.IGNORECASE):  # Excel's hint
        delimiter: str | None = sample.pop(0)[1][4]
    else:
        delimiter = _delimiter(sample, is_table, url_column)
    if delimiter:
        return _split(chain(sample, lines), delimiter)
    return ((n, [_lone_url(line)]) for n, line in chain(sample, lines) if not is_comment(line))


def is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "// ", "```"))  # the fence of a list pasted from a chat


def _is_comment_row(line: str, delimiter: str) -> bool:
    """A first cell may be "#", "#1" or "#news" without the row being a comment."""
    if not is_comment(line):
        return False
    first, has_more, _ = line.partition(delimiter)
    return not (has_more and re.fullmatch(r"#[\w!/?-]*", first))


def _lone_url(line: str) -> str:
    text = _TRAILING_COMMENT.sub("", line.strip()) if "#" in line else line
    text = text.strip().rstrip(",;")
    return text[1:-1].strip() if text[:1] + text[-1:] in _QUOTES else text


def _delimiter(sample: list[Line], is_table: bool, url_column: str | None) -> str | None:
    """The one that gives a header, or else an even table; None for a URL on each line."""
    # Markup has every delimiter and runs over many lines, so beside it only the header can tell.
    for _, line in takewhile(lambda line: not re.search("<|://", line[1]), sample[:HEADER_ROWS]):
        for delimiter in ",\t;|":
            if names_html(cell.strip() for cell in line.split(delimiter)):
                return delimiter if delimiter in line or is_table else None
    scores = {}
    for delimiter in _DELIMITERS:
        rows = [cells for _, cells in _split(sample, delimiter) if any(cells)]
        data = [cells for cells in rows if any(map(looks_like_url, cells))]
        above = rows[: rows.index(data[0])] if data else rows
        data = data or (rows if is_table else [])
        headers = [row for row in above if any(is_header_name(cell, url_column) for cell in row)]
        width = max(map(len, headers), default=0)
        split = [cells for cells in data if len(cells) > 1]
        cuts_urls = all(looks_like_url(cells[0]) for cells in split)
        if width > 1:
            scores[delimiter] = 2, width
        elif (
            not headers
            and 2 * len(split) > len(data)
            and (not cuts_urls or delimiter == "\t" or (is_table and len(split) == len(data)))
        ):
            scores[delimiter] = 1, len(split)
            if cuts_urls and delimiter != "\t" and _may_be_whole_urls(sample, split):
                raise ValueError(
                    f"each {delimiter!r} may end a URL or be part of one; add a header row"
                )
    return max(scores, key=scores.__getitem__, default=None)


def _may_be_whole_urls(sample: list[Line], rows: list[list[str]]) -> bool:
    """Whether the rows read as well as URLs with lists in them, like /maps?at=52.1,4.3."""
    is_bare = not any(re.search(r'[\s"]', line.strip()) for _, line in sample)
    return is_bare and all(re.search("[?@]", cells[0]) for cells in rows)


def _split(lines: Iterable[Line], delimiter: str) -> Iterator[Row]:
    """Like `csv.reader`, but a stray quote spoils one row instead of swallowing the rest."""
    csv.field_size_limit(MAX_LINE_LENGTH)
    source = iter(lines)
    again: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, None):
            if taken or not _is_comment_row(line[1], delimiter):
                taken.append(line)
                yield line[1]

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, skipinitialspace=True, strict=True
            ):
                yield taken[0][0], [cell.strip() for cell in cells]
                taken.clear()
            return
        except csv.Error:
            number, text = taken[0]
            alone = csv.reader([text.strip()], delimiter=delimiter, skipinitialspace=True)
            yield number, [cell.strip() for cell in next(alone)]
            again.extendleft(reversed(taken[1:]))
            taken.clear()
