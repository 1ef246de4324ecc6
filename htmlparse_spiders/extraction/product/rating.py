"""A product's rating, out of five, and its number of reviews."""

import re
from collections.abc import Iterator

from htmlparse_spiders.extraction.product.declared import Facts
from htmlparse_spiders.extraction.product.shop_page import ShopPage
from htmlparse_spiders.extraction.product.storefront import DIGIT, WORDS

_NUMBER = re.compile(r"\d{1,3}(?:[.,]\d{1,20})?")
_OUT_OF = re.compile(
    r"(?<![\d.,/])(\d(?:[.,]\d\d?)?) ?(/|[^\W\d]{1,3}(?: of| af)?) ?5(?:[.,]0)?(?![\d/.,]\d|\d)"
)
_COUNT = r"\d{1,3}(?:[., ]\d{3})+|\d{1,7}"
_COUNT_BEFORE = re.compile(rf"(?<![\d.,/])({_COUNT})\)? ?$")
_COUNT_AFTER = re.compile(rf" ?[(:] ?({_COUNT})(?![\d.,])")
_REACH = 25


def rating_of(shop: ShopPage, facts: list[Facts]) -> float | None:
    for each in facts:
        value, best = _number(each.get("rating", "")), _number(each.get("best_rating", "")) or 5
        if 0 < value <= best:
            return round(5 * value / best, 2)
    for text, is_named in _lines(shop):
        found = _OUT_OF.search(text)
        is_rating = found and (is_named if found[2] == "/" else WORDS.is_all("out_of", found[2]))
        if found and is_rating and 0 < (value := _number(found[1])) <= 5:
            return value
    return None


def review_count_of(shop: ShopPage, facts: list[Facts]) -> int | None:
    def candidates() -> Iterator[str]:
        yield from (each["review_count"] for each in facts if "review_count" in each)
        for text, is_named in _lines(shop):
            if label := WORDS.search("reviews", text):
                before = _COUNT_BEFORE.search(text[: label.start()])
                if found := before or _COUNT_AFTER.match(text, label.end()):
                    yield found[1]
            elif is_named and (found := re.search(rf"\(({_COUNT})\)$", text)):
                yield found[1]

    counts = (re.search(_COUNT, text) for text in candidates())
    return next((int(re.sub(r"\D", "", count[0])[:9]) for count in counts if count), None)


def _number(text: str) -> float:
    found = _NUMBER.search(text)
    return float(found[0].replace(",", ".")) if found else 0.0


def _lines(shop: ShopPage) -> Iterator[tuple[str, bool]]:
    """The texts and labels near the name, each with whether its class is a rating's."""
    front, name = shop.front, shop.name
    blocks = front.blocks[max(name.position - 3, 0) : name.position + _REACH]
    boxes = {block.box: block.text for block in reversed(blocks)}
    for node in range(min(boxes), max(boxes) + 10)[:600] if boxes else ():
        if node >= len(front.outline.elements):
            break
        element = front.outline.elements[node]
        for text in (*map(element.attr, ("aria-label", "title", "alt")), boxes.get(node)):
            is_likely = text and len(text) < 80 and DIGIT.search(text) and node != name.node
            if text and is_likely and not front.is_anothers(node, name.node):
                yield text, "review" in front.concepts(*front.around(node, 3))
