"""A table as Markdown: a pipe table where one can hold it.

turbohtml's own writes a table with one short row as HTML, and runs a cell's paragraphs together.
"""

from bisect import bisect_left

from htmlparse_spiders.extraction.page.tree import BLOCK_TAGS, Element, Text, child_elements
from htmlparse_spiders.extraction.writing.markdown_text import (
    LINE_BREAK,
    VERBATIM,
    as_html,
    split_code,
)

_MOST_LINES_A_CELL = 3
# Other names for the tags that stay HTML in a cell, so that turbohtml does not lay them out.
_IN_CELLS = {f"cell-{tag}": tag for tag in ("ul", "ol", "li")}

Rows = list[list[Element]]


def reshape(table: Element) -> None:
    """Leave it as the grid that `CONVERTERS` write, or put other blocks in its place."""
    if table.tag != "table":
        return  # it was in a cell
    parts = child_elements(table)
    groups = (child_elements(part) if part.tag != "tr" else [part] for part in parts)
    rows = [child_elements(row) for group in groups for row in group if row.tag == "tr"]
    rows = [row for row in rows if row]
    if any(code.text.count("\n") >= _MOST_LINES_A_CELL for code in table.iter_elements("pre")):
        blocks = _unfolded(rows)
    elif any(map(_has_span, table.select("[colspan], [rowspan]"))):
        # A blank line would end the HTML.
        table.replace_with(Element(VERBATIM, None, [Text(table.html.replace("\n", "&#10;"))]))
        return
    else:
        blocks = _grid(rows)
    for part in (*(part for part in parts if part.tag == "caption"), *blocks):
        part.tag = "div" if part.tag in ("caption", "td", "th") else part.tag
        table.insert_before(part)
    table.extract()


def _unfolded(rows: Rows) -> list[Element]:
    """A table of listings, cell by cell under its column's name: no cell can hold a fence."""
    names: list[str] = []
    blocks = []
    for row, following in zip(rows, [*rows[1:], []], strict=True):
        if len(row) == len(following) > 1 and _is_header(row) and not _is_header(following):
            names = [cell.text.strip()[:100] for cell in row]
            continue
        for column, cell in enumerate(row):
            if len(cell) and len(row) == len(names) and names[column]:
                blocks.append(Element("p", None, [Element("strong", None, [Text(names[column])])]))
            blocks.append(cell)
    return blocks


def _grid(rows: Rows) -> list[Element]:
    """A table whose first row is its header, or the cells of one that is only a column."""
    has_header = bool(rows) and _is_header(rows[0]) and any(map(len, rows[0]))
    filled = sorted({at for row in rows for at, cell in enumerate(row) if len(cell)})
    if len(filled) < 2 and not has_header:
        return [cell for row in rows for cell in row]
    # Empty rows and columns are only there for spacing.
    rows = [[row[at] for at in filled[: bisect_left(filled, len(row))]] for row in rows]
    header = rows.pop(0) if has_header else []
    # Only the header is padded: a parser fills in the other rows.
    header += [Element("th") for _ in filled[len(header) :]]
    lines = [header, *(row for row in rows if any(map(len, row)))]
    grid = Element("table", None, [Element("tr", None, line) for line in lines])
    for inner in grid.select(":scope > tr > * *"):
        if inner.tag in BLOCK_TAGS:
            _flatten(inner)
    return [grid]


def _flatten(block: Element) -> None:
    """A cell has lines, and no blocks."""
    if block.tag == "pre":
        split_code(block.wrap_children(Element("code")))
    block.tag = f"cell-{block.tag}" if block.tag in _IN_CELLS.values() else "div"


def _is_header(row: list[Element]) -> bool:
    """Many tables mark their header only by making it bold."""
    return row[0].closest("thead") is not None or all(
        cell.tag == "th" or cell.text == "".join(bold.text for bold in cell.select("strong"))
        for cell in row
    )


def _has_span(cell: Element) -> bool:
    """A cell that is a whole row loses nothing without its span."""
    is_alone = cell.previous_sibling is None and cell.next_sibling is None
    is_wide = not is_alone and cell.attr("colspan") not in (None, "1")
    return is_wide or cell.attr("rowspan") not in (None, "1")


def _table(table: Element, content: str) -> str:
    header, _, rows = content.partition("\n")
    return f"{header}\n|{' --- |' * len(table[0])}\n{rows}".rstrip()


def _cell(cell: Element, content: str) -> str:
    line = content.replace("\n\n", "<br>").replace(LINE_BREAK, "<br>").replace("|", r"\|")
    return f" {line} |"


def _list_in_cell(element: Element, content: str) -> str:
    return as_html(_IN_CELLS[element.tag], content)


CONVERTERS = {
    "table": _table,
    "tr": lambda row, content: f"|{content}\n",
    **dict.fromkeys(("td", "th"), _cell),
    **dict.fromkeys(_IN_CELLS, _list_in_cell),
}
