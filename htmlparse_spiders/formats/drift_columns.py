"""Finding the bare figures in a column that is headed "Views", in a table or a list set as one."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from htmlparse_spiders.extraction.page.tree import (
    Element,
    Text,
    Tree,
    child_elements,
    collapse,
    parse_markup,
)
from htmlparse_spiders.extraction.phrases import fold, read_table

_FIGURE = re.compile(r"\d+(?:[.,\s]\d+)*(?: ?[kKmM万]\b)?")
_LEVELS = 3
"""How far above a heading's row the element that holds the other rows may be."""
_MOST_HEADINGS = 20


def view_cells(tree: Tree) -> list[Element]:
    is_heading = _headings().fullmatch
    words = (node for node in tree.descendants if isinstance(node, Text))
    headings = (each.parent for each in words if is_heading(fold(each.text.strip())))
    elements = (each for each in headings if isinstance(each, Element))
    return [cell for each in islice(elements, _MOST_HEADINGS) for cell in _cells_under(each)]


def clear_views(tree: Tree) -> bool:
    """Whether it had any."""
    for cell in (cells := view_cells(tree)):
        cell.clear()
    return bool(cells)


def without_views(markup: str) -> str:
    tree = parse_markup(markup)
    return tree.html if clear_views(tree) else markup


def names_views(text: str) -> bool:
    """A quick sieve."""
    return bool(_headings().search(fold(text)))


def _cells_under(heading: Element) -> Iterator[Element]:
    word = heading.text.strip()
    while isinstance(head := heading.parent, Element) and head.text.strip() == word:
        heading = head
    if not (isinstance(head, Element) and _headings().fullmatch(fold(word))):
        return
    # Beside a figure, or one other word, it is likelier a label or a value than a heading.
    if _FIGURE.search(head.text) or (len(_columns(head)) < 3 and heading.tag != "th"):
        return
    column = _column_of(heading, head)
    if heading.tag == "th" or column[0] == heading:
        for cell in column[column.index(heading) + 1 :]:
            if _FIGURE.fullmatch(text := collapse(cell.text)) and cell.attr("colspan") in (
                None,
                "1",
            ):
                yield cell
            elif any(map(str.isalpha, text)):  # another heading
                return


def _column_of(heading: Element, head: Element) -> list[Element]:
    """The cells at its place, in the nearest rows that are as wide as its own."""
    names, table = _columns(head), head.closest("table")
    place = names.index(heading)
    for outer in islice(head.ancestors, _LEVELS):
        rows = (_columns(row) for row in outer.select(head.tag) if row.closest("table") == table)
        cells = (row[place] for row in rows if len(row) == len(names))
        if len(column := [cell for cell in cells if _lines_up(heading, cell)]) > 1:
            return column
    return [heading]


def _lines_up(heading: Element, cell: Element) -> bool:
    """Outside a table, only a class that they share or one list shows that."""
    own, other = (set((each.attr("class") or "").split()) for each in (heading, cell))
    is_in_one_list = [*heading.ancestors][1] == [*cell.ancestors][1]
    return cell.tag in ("td", "th") or bool(own & other) or is_in_one_list


def _columns(row: Element) -> list[Element]:
    """Each cell, once for each column that it spans."""
    spans = ((cell, cell.attr("colspan") or "") for cell in child_elements(row))
    return [cell for cell, n in spans for _ in range(int(n) if re.fullmatch("[1-9]", n) else 1)]


@cache
def _headings() -> re.Pattern[str]:
    return re.compile("|".join(each["column"] for each in read_table("drift").values()))
