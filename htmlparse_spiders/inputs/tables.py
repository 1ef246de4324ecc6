"""Finding the header and the URL column among rows of cells."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from htmlparse_spiders.errors import Code, Problem, RunError
from htmlparse_spiders.fetching.urls import has_scheme, looks_like_url
from htmlparse_spiders.inputs.cells import Formula, Link, holds_url, shown
from htmlparse_spiders.inputs.rows import page_from_row, plain_name
from htmlparse_spiders.items import Page

Row = tuple[int, list[str]]
"""A line number and its cells."""

SAMPLE_ROWS = 200
HEADER_ROWS = 10
"""How far down a header with an html column is looked for."""
_URL_NAMES = frozenset(
    """url urls link links uri href address loc page pages website websites site permalink
    pageurl pagelink webaddress webpage weburl articleurl articlelink toppages landingpage
    adresse lien enlace""".split()  # noqa: SIM905
)
_ROW_FIELDS = ("baseurl", "id", "jobid", "title")
_MEANT_AS_URL = re.compile(r"[:/]/|^www\W|^h+t+p+s?[:;/]|\w\.\w+/|\.[a-z]{2,}\b", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    names: list[str]
    url_index: int | None
    """None for a table of markup alone."""
    first_row: int
    """How many rows of title and header come before the data."""


def is_header_name(cell: str, url_column: str | None) -> bool:
    name = plain_name(cell)
    return name == plain_name(url_column) if url_column else name in _URL_NAMES


def names_html(names: Iterable[str]) -> bool:
    return any(len(name) < 10 and plain_name(name) == "html" for name in names)


def table_pages(rows: Iterable[Row], source: str, url_column: str | None) -> Iterator[Page]:
    rows = (row for row in rows if any(row[1]))
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return
    layout = _layout([cells for _, cells in sample], source, url_column)
    header = sample[layout.first_row - 1][1] if layout.first_row else None
    is_bare = not layout.names and layout.url_index == 0
    for number, cells in chain(sample[layout.first_row :], rows):
        if cells == header:  # files joined end to end
            continue
        url = cells[at] if (at := layout.url_index) is not None and at < len(cells) else ""
        others = {} if is_bare and len(cells) == 1 else _other_columns(layout, cells)
        page = page_from_row(url, others, place := f"row {number} of {source}")
        if isinstance(url, Formula):
            page.job_id = page.job_id or place
            page.error = Problem(
                Code.INVALID_URL,
                f"Row {number} of {source} has a formula whose URL is not saved in the workbook; "
                "put the URLs in a column as values.",
            )
        yield page


def _other_columns(layout: Layout, cells: list[str]) -> dict[str, str]:
    return {
        name or f"column_{index + 1}": shown(cell)
        for index, (name, cell) in enumerate(zip_longest(layout.names, cells, fillvalue=""))
        if (name or cell) and (index != layout.url_index or _is_linked_field(name, cell))
    }


def _is_linked_field(name: str, cell: str) -> bool:
    """A linked title is both the row's URL and its title."""
    return isinstance(cell, Link) and plain_name(name) in _ROW_FIELDS


def choose_url_column(
    names: Sequence[str], rows: Sequence[Sequence[str]], source: str, url_column: str | None
) -> int | None:
    """By the option, else by name, else by content. Two that fit equally are an error.

    Beside an html column there need be none.
    """
    width = max(len(names), *map(len, rows), 0)
    labels = [name or f"column_{n + 1}" for n, name in zip_longest(range(width), names)]
    named = [n for n, label in enumerate(labels) if is_header_name(label, url_column)]
    if url_column and not named:
        raise RunError(f"{source} has no column {url_column!r}; it has {', '.join(labels)}")
    columns = [[row[n] for row in rows if n < len(row) and row[n]] for n in range(width)]
    with_urls = [
        n for n, cells in enumerate(columns) if 2 * sum(map(holds_url, cells)) >= max(len(cells), 1)
    ]
    linked = [n for n in with_urls if not any(looks_like_url(shown(cell)) for cell in columns[n])]
    filled = [n for n in with_urls if n in linked or plain_name(labels[n]) not in _ROW_FIELDS]
    # Beside whole URLs, a column of bare names such as example.com is a label.
    whole = [n for n in filled if any(has_scheme(cell) or "/" in cell for cell in columns[n])]
    filled = whole or filled
    # Beside URLs that are written out, linked words are a label too.
    by_content = [n for n in filled if n not in linked] or filled
    fitting = named if url_column else [n for n in named if n in filled] or by_content or named
    if names_html(label for n, label in enumerate(labels) if n not in with_urls):
        # Any other would be a guess at what the page's links resolve against.
        fitting = [n for n in fitting if n in named or "url" in plain_name(labels[n])] or named
        if not (fitting := [n for n in fitting if plain_name(labels[n]) == "url"] or fitting):
            return None
    if len(fitting) == 1 or width == 1:
        return fitting[0] if fitting else 0
    option = "choose with --url-column NAME (-a url_column=NAME)"
    if fitting:
        both = " and ".join(repr(labels[n]) for n in fitting)
        raise RunError(f"{source} has more than one possible URL column, {both}; {option}")
    raise RunError(f"{source} has no URL column among {', '.join(labels)}; {option}")


def _layout(rows: list[list[str]], source: str, url_column: str | None) -> Layout:
    if (header := _header_index(rows, url_column)) is not None:
        names, data = _distinct(rows[header]), rows[header + 1 :]
        url_index = choose_url_column(names, data, source, url_column)
        if url_index is None or not _is_bad_first_row(rows[header], data, url_index, url_column):
            return Layout(names, url_index, header + 1)
    return Layout([], choose_url_column([], rows, source, url_column), 0)


def _is_bad_first_row(
    row: list[str], below: list[list[str]], url_index: int, url_column: str | None
) -> bool:
    """Whether what passed for a header is a row like the others, with a malformed URL or none."""
    name = row[url_index] if url_index < len(row) else ""
    if url_column or is_header_name(name, None) or not below:
        return False
    others = [other for other in below if other != row]
    pairs = (pair for other in others for pair in zip(row, other, strict=False))
    is_like_the_others = any(cell and _shape(cell) == _shape(under) for cell, under in pairs)
    return is_like_the_others or _MEANT_AS_URL.search(name) is not None


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def _header_index(rows: list[list[str]], url_column: str | None) -> int | None:
    for number, row in enumerate(rows[:HEADER_ROWS]):
        if any(map(looks_like_url, row)):
            break
        if names_html(row):
            return number
    widest = max(map(_width, rows))
    is_data = [any(map(_is_whole_url, row)) and not _is_linked_title(row, widest) for row in rows]
    if not any(is_data):
        is_data = [any(map(looks_like_url, row)) for row in rows]
    above = rows[: is_data.index(True)] if any(is_data) else rows
    named = [n for n, row in enumerate(above) if any(is_header_name(c, url_column) for c in row)]
    if named:
        return max(named, key=lambda n: (_width(rows[n]), n))
    # An unusual name: the first full row, in a table of several columns.
    wide = [
        n for n, row in enumerate(above) if _width(row) > 1 and not any(map(looks_like_url, row))
    ]
    return max(wide, key=lambda n: (_width(rows[n]), -n), default=None)


def _is_whole_url(cell: str) -> bool:
    return holds_url(cell) and ("/" in cell or isinstance(cell, Formula))


def _is_linked_title(row: list[str], widest: int) -> bool:
    return _width(row) == 1 < widest and any(isinstance(cell, Link) for cell in row)


def _width(row: list[str]) -> int:
    return sum(map(bool, row))


def _distinct(names: list[str]) -> list[str]:
    first = {name: n for n, name in reversed(list(enumerate(names)))}
    return [f"{name}_{n + 1}" if name and first[name] < n else name for n, name in enumerate(names)]
