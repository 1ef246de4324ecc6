"""Pieces that React streams to the end of a page, moved to where its script would put them."""

import re
from itertools import islice

from htmlparse_spiders.extraction.page.tree import Comment, Element, Node, Tree

_CALL = re.compile(r"""\$R([CRS])\(\s*["']([^"']{1,80})["']\s*,\s*["']([^"']{1,80})["']""")
_PLACE = re.compile(r"[BP](?=:[0-9a-f]+$)")
_DEEPEST = 400


def place_streamed_pieces(tree: Tree) -> None:
    place_of: dict[str, str] = {}
    for script in tree.select("script:not([src])"):
        for kind, first, second in _CALL.findall(script.text):
            piece, place = (first, second) if kind == "S" else (second, first)
            place_of[piece] = place
    named = set(place_of.values())
    places: dict[str | None, Element] = {}
    for element in tree.select('template[id], [id*="S:"]'):
        name = element.attr("id") or ""
        if element.tag == "template":
            places[name] = element
            # Where the scripts were stripped, a piece has the number of its place.
            if name not in named and _PLACE.search(name):
                place_of.setdefault(_PLACE.sub("S", name), name)
        elif (template := places.pop(place_of.get(name), None)) is not None:
            _move(element, template)


def _move(piece: Element, place: Element) -> None:
    around = list(islice(place.ancestors, _DEEPEST))
    if not around or len(around) == _DEEPEST or piece in around:
        return
    if place in piece.ancestors:
        return
    fallback = _fallback(place) if "B:" in (place.attr("id") or "") else []
    place.replace_with(*piece.children)
    for node in (*fallback, piece):
        node.extract()


def _fallback(place: Element) -> list[Node]:
    """What is shown while the piece loads: all up to the comment that closes the boundary."""
    opening = place.previous_sibling
    if not (isinstance(opening, Comment) and opening.data.startswith("$")):
        return []
    nodes: list[Node] = []
    depth = 0
    for node in place.next_siblings:
        if isinstance(node, Comment):
            depth += node.data.startswith("$") - (node.data == "/$")
            # A boundary that is never closed must not take the rest of the page with it.
            if depth < 0:
                return nodes
            if depth > 8:
                break
        nodes.append(node)
    return []
