"""A table as Markdown: a pipe table where one can hold it."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from htmlparse_spiders.extraction.page.tree import (
    Element,
    Node,
    Text,
    child_elements,
    is_block,
    is_one_text,
)
from htmlparse_spiders.extraction.writing.markdown_inline import inline_markdown
from htmlparse_spiders.extraction.writing.markdown_text import code_span

_MOST_LINES_A_CELL = 3


class TableWriter:
    def __init__(self, blocks: Callable[[Sequence[Node]], list[str]], *, tex: bool) -> None:
        """`blocks` writes what stands outside a pipe table."""
        self._blocks = blocks
        self._tex = tex

    def write(self, table: Element) -> list[str]:
        parts = child_elements(table)
        caption = self._blocks([part for part in parts if part.tag == "caption"])
        groups = (child_elements(part) if part.tag != "tr" else [part] for part in parts)
        rows = [child_elements(row) for group in groups for row in group if row.tag == "tr"]
        rows = [row for row in rows if row]
        if not rows:
            return caption
        if any(code.text.count("\n") >= _MOST_LINES_A_CELL for code in table.select("pre")):
            return caption + list(self._unfolded(rows))
        if any(map(_has_span, table.select("[colspan], [rowspan]"))):
            # A blank line would end the HTML.
            return [table.html.replace("\n", "&#10;")]
        cells = [[self._cell(cell.children).replace("|", r"\|") for cell in row] for row in rows]
        has_header = _is_header(rows[0]) and any(cells[0])
        filled = sorted({at for row in cells for at, cell in enumerate(row) if cell})
        if len(filled) < 2 and not has_header:
            return caption + [
                text for row in rows for cell in row for text in self._blocks(cell.children)
            ]
        # Empty rows and columns are only there for spacing.
        cells = [
            [row[at] for at in filled[: bisect_left(filled, len(row))]] for row in cells if any(row)
        ]
        header = cells.pop(0) if has_header else []
        width = max(map(len, [header, *cells]))
        # Only the header is padded: a parser fills in the other rows.
        lines = [header + [""] * (width - len(header)), ["---"] * width, *cells]
        return [*caption, "\n".join(f"| {' | '.join(line)} |" for line in lines)]

    def _unfolded(self, rows: list[list[Element]]) -> Iterator[str]:
        """A table of listings, cell by cell under its column's name: no cell can hold a fence."""
        names: list[str] = []
        for row, following in zip(rows, [*rows[1:], []], strict=True):
            if len(row) == len(following) > 1 and _is_header(row) and not _is_header(following):
                strong = (Element("strong", None, [Text(cell.text.strip()[:100])]) for cell in row)
                names = [name.text and self._line([name]) for name in strong]
                continue
            for column, cell in enumerate(row):
                if blocks := self._blocks(cell.children):
                    yield from names[column : column + 1] if len(row) == len(names) else ()
                    yield from blocks

    def _line(self, nodes: Sequence[Node]) -> str:
        return inline_markdown(nodes, tex=self._tex, line_break="<br>")

    def _cell(self, nodes: Sequence[Node]) -> str:
        if is_one_text(nodes):
            return self._line(nodes)
        lines = []
        for are_blocks, group in groupby(nodes, is_block):
            if are_blocks:
                lines += [self._in_cell(node) for node in group if isinstance(node, Element)]
            else:
                lines.append(self._line(list(group)))
        return "<br>".join(filter(None, lines))

    def _in_cell(self, block: Element) -> str:
        if block.tag == "pre":
            return "<br>".join(code_span(line) for line in block.text.split("\n") if line.strip())
        if block.tag in ("ul", "ol"):
            items = (f"<li>{self._cell(item.children)}</li>" for item in child_elements(block))
            return f"<{block.tag}>{''.join(items)}</{block.tag}>"
        return self._cell(block.children)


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
