"""Finding the page's figures and captions, whether or not they are marked up as such."""

from bisect import bisect_left
from dataclasses import dataclass, field

from htmlparse_spiders.extraction.body.outline import TITLE_TAGS, Block, Outline, places_of

_NAMES = b"""caption credit bildunter legende didascalia bijschrift imagedesc imagesource imagecopy
    imageinfo photodesc photosource mediadesc bildquelle""".split()
_LOWER = bytes(range(256)).lower()
_LONGEST_FIGURE = 600
_LONGEST_CREDIT = 30
_MOST_BLOCKS = 5
_DEEPEST = 5


@dataclass(slots=True)
class Captions:
    roles: dict[int, str] = field(default_factory=dict)
    """The nodes that act as a `figure` or a `figcaption`."""
    figure_of: dict[int, int] = field(default_factory=dict)
    """For each block that is a caption, by its `start`: the figure's node."""


def find_captions(outline: Outline) -> Captions:
    captions = Captions()
    tags, starts, stops, images = outline.tags, outline.starts, outline.stops, outline.images
    if not images:
        return captions
    candidates = _candidates(outline)
    positions = [block.start for block in outline.blocks] if candidates else []

    def has_image(node: int) -> bool:
        return bisect_left(images, starts[node]) < bisect_left(images, stops[node])

    def block_numbers(node: int) -> range:
        return range(bisect_left(positions, starts[node]), bisect_left(positions, stops[node]))

    done = 0
    for node in candidates:
        is_declared = tags[node] == "figcaption"
        own = block_numbers(node)
        if starts[node] < done or not 0 < len(own) <= _MOST_BLOCKS:
            continue
        figure = outline.parents[node]
        for _ in range(_DEEPEST):
            if has_image(figure) or tags[figure] == "figure":
                break
            figure = outline.parents[figure]
        if not has_image(figure):
            continue
        if not is_declared:
            around = [
                outline.blocks[number] for number in block_numbers(figure)[: _MOST_BLOCKS + 1]
            ]
            if (
                has_image(node)
                or outline.blocks[own[-1]].stop > stops[node]
                or len(around) > _MOST_BLOCKS
                or sum(len(block.text) for block in around) > _LONGEST_FIGURE
                or _is_card(around)
            ):
                continue
        done = stops[node]
        captions.roles[figure], captions.roles[node] = "figure", "figcaption"
        captions.figure_of.update({positions[number]: figure for number in own})
    return captions


def _is_card(blocks: list[Block]) -> bool:
    """Shops and indexes call an entry's text its caption. It has a heading, or a linked title."""
    return len(blocks) > 1 and any(
        block.element.tag in TITLE_TAGS or block.link_chars == len(block.text) > _LONGEST_CREDIT
        for block in blocks
    )


def _candidates(outline: Outline) -> list[int]:
    """The nodes that are tagged or named as a caption."""
    # Searching all the names at once for each word is much faster than a pattern on each name.
    # The parser leaves no NUL in an attribute.
    everything = "\0".join(outline.distinct_classes).encode(errors="replace")
    everything = everything.translate(_LOWER, b"-_")
    named = set()
    for word in _NAMES:
        number = 0
        for before in everything.split(word)[:-1]:
            named.add(number := number + before.count(b"\0"))
    by_name = places_of(outline.class_numbers, named) if named else []
    return sorted({*places_of(outline.tags, ["figcaption"]), *by_name})
