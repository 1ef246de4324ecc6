"""The tags that the model tells apart, each as one bit above those of the names' concepts."""

from functools import cache

FIRST_TAG_BIT = 32
LANDMARKS = ("main", "article", "section", "header", "footer", "nav", "aside")
# Those in one string count as one.
TAGS = (
    *("other", "div", "span", "p", "a", "h1", "h2", "h3", "h4 h5 h6", "ul ol", "li", "dl dt dd"),
    *("table tr tbody thead", "td th", "blockquote", "pre", "code", "figure figcaption"),
    *("form label", "button summary details", "time address small", "strong b", "em i"),
    *("img", "br", *LANDMARKS),
)
TAG_NUMBERS = {tag: number for number, line in enumerate(TAGS) for tag in line.split()}


@cache
def tag_bits(tags: str) -> int:
    return sum({1 << FIRST_TAG_BIT + TAG_NUMBERS[tag] for tag in tags.split()})
