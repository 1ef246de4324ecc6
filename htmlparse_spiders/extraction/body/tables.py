"""Telling tables of data from tables that only lay a page out."""

from htmlparse_spiders.extraction.body.outline import Outline

_LONGEST_CELL = 1200
_MOST_BLOCKS_A_CELL = 8
_LAYOUT_SIGNS = frozenset({"h1", "h2", "form", "article", "nav", "pre"})


def data_tables(outline: Outline) -> dict[int, int]:
    """For each node inside a table of data, that table's node."""
    tags, ends = outline.tags, outline.ends
    tables = [node for node, tag in enumerate(tags) if tag == "table"]
    if not tables:
        return {}
    chars, blocks = [0] * len(tags), [0] * len(tags)
    for block in outline.blocks:
        chars[block.box] += len(block.text)
        blocks[block.box] += 1
    found: dict[int, int] = {}
    for table, following in zip(tables, [*tables[1:], len(tags)], strict=True):
        nodes = range(table, ends[table])
        if following in nodes or outline.elements[table].attr("role") in ("presentation", "none"):
            continue
        inside = tags[table : ends[table]]
        cells = [node for node in nodes if tags[node] in ("td", "th")]
        if "th" in inside or "caption" in inside:
            is_data = len(cells) > 1
        else:
            is_data = (
                1 < inside.count("tr") < len(cells)
                and _LAYOUT_SIGNS.isdisjoint(inside)
                and all(sum(chars[cell : ends[cell]]) <= _LONGEST_CELL for cell in cells)
                and all(sum(blocks[cell : ends[cell]]) <= _MOST_BLOCKS_A_CELL for cell in cells)
            )
        if is_data:
            found.update(dict.fromkeys(nodes, table))
    return found
