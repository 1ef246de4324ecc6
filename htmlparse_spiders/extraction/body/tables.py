"""Telling tables of data from tables that only lay a page out."""

from bisect import bisect_left

from htmlparse_spiders.extraction.body.outline import Outline, places_of

_LONGEST_CELL = 1200
_MOST_BLOCKS_A_CELL = 8
_MOST_CELLS_READ = 2000
_LAYOUT_SIGNS = frozenset({"h1", "h2", "form", "article", "nav", "pre"})


def data_tables(outline: Outline) -> dict[int, int]:
    """For each node inside a table of data, that table's node."""
    tags = outline.tags
    if not (tables := places_of(tags, ["table"])):
        return {}
    positions = [block.start for block in outline.blocks]

    def is_small(cell: int) -> bool:
        first = bisect_left(positions, outline.starts[cell])
        blocks = outline.blocks[first : bisect_left(positions, outline.stops[cell], first)]
        chars = sum(len(block.text) for block in blocks)
        return len(blocks) <= _MOST_BLOCKS_A_CELL and chars <= _LONGEST_CELL

    found: dict[int, int] = {}
    for table, following in zip(tables, [*tables[1:], len(tags)], strict=True):
        nodes = outline.inside(table)
        if following in nodes or outline.elements[table].attr("role") in ("presentation", "none"):
            continue
        inside = tags[nodes.start : nodes.stop]
        cells = [node for node in nodes if tags[node] in ("td", "th")]
        if "pre" in inside and inside.count("th") < 2 and inside.count("td") < 3:
            continue  # one listing, with its title or its line numbers
        if len(cells) == 3 and outline.elements[cells[0]].attr("rowspan") and "img" in inside:
            continue  # a note under its label, beside an icon
        if "th" in inside or "caption" in inside:
            is_data = len(cells) > 1
        else:
            is_grid = 1 < inside.count("tr") < len(cells)
            is_data = (
                is_grid
                and _LAYOUT_SIGNS.isdisjoint(inside)
                and all(map(is_small, cells[:_MOST_CELLS_READ]))
            )
        if is_data:
            found.update(dict.fromkeys(nodes, table))
    return found
