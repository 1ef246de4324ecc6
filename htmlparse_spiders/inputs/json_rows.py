"""A list whose rows are JSON values: objects with a URL, or bare strings."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from htmlparse_spiders.errors import Code, Problem
from htmlparse_spiders.inputs.delimited import Line, is_comment
from htmlparse_spiders.inputs.rows import page_from_row, plain_name
from htmlparse_spiders.inputs.tables import SAMPLE_ROWS, choose_url_column, is_header_name
from htmlparse_spiders.items import Page
from htmlparse_spiders.support.json_arrays import DECODER


def json_line_pages(lines: Iterable[Line], source: str, url_column: str | None) -> Iterator[Page]:
    values = ((n, _value(line)) for n, line in lines if line.strip() and not is_comment(line))
    return json_pages(values, source, url_column)


def json_pages(
    values: Iterator[tuple[int, Any]], source: str, url_column: str | None
) -> Iterator[Page]:
    sample = list(islice(values, SAMPLE_ROWS))
    url_key = _url_key([v for _, v in sample if isinstance(v, dict)], source, url_column)
    for number, value in chain(sample, values):
        place = f"row {number} of {source}"
        if isinstance(value, dict):
            keys = [key for key in value if plain_name(key) == url_key]
            keys = keys or [key for key in value if is_header_name(key, url_column)]
            yield page_from_row(value.pop(keys[0]) if keys else None, value, place)
        elif isinstance(value, _NotJson):
            page = page_from_row(value.line, {}, place)
            page.error = Problem(Code.INVALID_URL, f"Row {number} of {source} is not valid JSON.")
            yield page
        else:
            yield page_from_row(value, {}, place)


class _NotJson(NamedTuple):
    line: str


def _value(line: str) -> Any:
    try:
        return DECODER.decode(line.strip().rstrip(","))
    except (ValueError, RecursionError):
        return _NotJson(line)


def _url_key(objects: list[dict[str, Any]], source: str, url_column: str | None) -> str:
    names = list(dict.fromkeys(plain_name(key) for each in objects for key in each))
    if not names:
        return ""
    texts = [{plain_name(k): v for k, v in each.items() if isinstance(v, str)} for each in objects]
    rows = [[text.get(name, "") for name in names] for text in texts]
    index = choose_url_column(names, rows, source, url_column)
    return "url" if index is None else names[index]
